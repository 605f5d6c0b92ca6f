"""View models for the pages of a word and of an atom. They need no definer."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from polyseme.atoms.parts_of_speech import pos_name
from polyseme.atoms.screen import UNFILTERED
from polyseme.atoms.space import Space
from polyseme.entries import Sense, Usage
from polyseme.model import Model
from polyseme.review.errors import MissingError
from polyseme.senses.neighbors import largest
from polyseme.senses.queries import Query, base_form

NEAREST, USERS, RELATED, USAGES = 20, 40, 5, 5


@dataclass(frozen=True)
class Share:
    """How much of a vector's squared length one sense accounts for."""

    atom: int
    share: float


@dataclass(frozen=True)
class Point:
    """A near word on the two axes along which the near words differ most, each from 0 to 1."""

    word: str
    atom: int
    x: float
    y: float


@dataclass(frozen=True)
class WordView:
    word: str
    base_form: str | None
    has_vector: bool
    senses: tuple[Sense, ...]
    split: tuple[Share, ...]
    map: tuple[Point, ...]
    usages: tuple[Usage, ...]
    variants: tuple[str, ...]
    abbreviations: tuple[str, ...]


@dataclass(frozen=True)
class Scored:
    word: str
    score: float


@dataclass(frozen=True)
class Related:
    atom: int
    cosine: float
    words: tuple[str, ...]


@dataclass(frozen=True)
class AtomView:
    atom: int
    pos: str | None
    coherent: bool
    """Whether it may become a sense."""
    nearest: tuple[Scored, ...]
    """With their cosines."""
    used_by: int
    users: tuple[Scored, ...]
    """The words that give it most weight, with that weight."""
    related: tuple[Related, ...]


def word_view(model: Model, query: Query) -> WordView:
    space, word, senses = model.space, query.headword or "", query.senses
    # v = Σ wₐ·a + r, so 1 = v·v = Σ wₐ(a·v) + r·v: a term for each atom, and one for the rest.
    shares = np.maximum([s.weight * (space.atoms[s.atom] @ query.vector) for s in senses], 0)
    shares /= max(1, shares.sum())
    split = tuple(Share(s.atom, _round(share)) for s, share in zip(senses, shares, strict=True))
    return WordView(
        word,
        base_form(space, query),
        query.word in space.rows,
        senses,
        split,
        _project(space, senses),
        query.usages[:USAGES],
        query.term.variants if query.term else (),
        query.term.abbreviations if query.term else (),
    )


def _project(space: Space, senses: Sequence[Sense]) -> tuple[Point, ...]:
    """Each near word once, under the sense that ranks it highest."""
    ranked = sorted(
        (rank, order, word, sense.atom)
        for order, sense in enumerate(senses)
        for rank, word in enumerate(sense.neighbors)
    )
    owners: dict[str, int] = {}
    for _, _, word, atom in ranked:
        owners.setdefault(word, atom)
    if len(owners) < 3:
        return ()
    vectors = space.vectors[[space.rows[word] for word in owners]]  # [word, dimension]
    vectors = vectors - vectors.mean(axis=0)
    places = np.linalg.eigh(vectors @ vectors.T)[1][:, :-3:-1]  # [word, 2]
    places = places * np.where(places[0] > 0, -1, 1)  # the main sense goes to the top left
    places = (places - places.min(axis=0)) / np.maximum(np.ptp(places, axis=0), 1e-9)
    pairs = zip(owners.items(), places, strict=True)
    return tuple(Point(word, atom, _round(x), _round(y)) for (word, atom), (x, y) in pairs)


def atom_view(space: Space, atom: int, filtered: bool) -> AtomView:
    if not 0 <= atom < len(space.atoms):
        raise MissingError(f"there is no atom {atom}; choose from 0 to {len(space.atoms) - 1}")
    cosines = space.common @ space.atoms[atom]
    allowed = space.screen.around(None) if filtered else UNFILTERED
    nearest = largest(cosines, 5 * NEAREST).tolist()  # with room for those that are not shown
    users = _users(space, atom)
    likeness = space.atoms @ space.atoms[atom]
    others = [
        o for o in largest(likeness, 5 * RELATED).tolist() if o != atom and allowed.allows_atom(o)
    ]

    def shown(atom: int, scores: Iterable[tuple[int, float]], limit: int) -> tuple[Scored, ...]:
        kept = (pair for pair in scores if allowed.allows_word(pair[0], atom))
        return tuple(Scored(space.words[row], _round(s)) for row, s in islice(kept, limit))

    return AtomView(
        atom,
        pos_name(space.atom_pos[atom]),
        bool(space.coherent[atom]),
        shown(atom, zip(nearest, cosines[nearest], strict=True), NEAREST),
        len(users),
        shown(atom, users, USERS),
        tuple(
            Related(o, _round(likeness[o]), tuple(s.word for s in shown(o, _users(space, o), 4)))
            for o in others[:RELATED]
        ),
    )


def _users(space: Space, atom: int) -> list[tuple[int, float]]:
    """The rows of the words that give an atom a positive weight, with it, heaviest first."""
    places = np.flatnonzero(space.code_atoms.ravel() == atom)
    weights = space.code_weights.ravel()[places]
    order = np.argsort(-weights, kind="stable")[: np.count_nonzero(weights > 0)]
    rows = places[order] // space.code_atoms.shape[1]
    return list(zip(rows.tolist(), weights[order].tolist(), strict=True))


def _round(number: float) -> float:
    return round(float(number), 3)
