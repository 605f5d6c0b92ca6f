"""The evidence for a sense: the words that lie near both a vector and one of its atoms."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice

import numpy as np

from polyseme.atoms.parts_of_speech import pos_name
from polyseme.atoms.screen import Filter
from polyseme.atoms.space import Space
from polyseme.entries import Floats, Ints, Sense
from polyseme.text.words import FUNCTION_WORDS, stem

NEIGHBORS = 6
ATOM_PULL = 0.8
_REACH = 3000  # words
_SHORTLIST, _FIRST = 64, 20  # the first few are nearly always enough
_AVOIDANCE, _UNRELATED = 0.5, 0.3  # a penalty, for each unit of cosine above that of strangers


def largest(scores: Floats, count: int) -> Ints:
    """The places of the largest scores, largest first."""
    places = np.argpartition(scores, -min(count, len(scores)))[-count:]
    return places[np.argsort(-scores[places], kind="stable")]


class Neighborhood:
    """The words around a headword, from which the evidence for its senses is drawn."""

    def __init__(self, space: Space, word: str | None, centres: Floats, allowed: Filter) -> None:
        """`centres` [form, dimension] has the vector, and maybe those of the word's inflections."""
        self.space, self._allowed, self._centres = space, allowed, centres
        self._penalties: Floats | np.float32 = np.float32(0)
        self._stems: set[str] = set()
        self._spelling = word.lower() if word and len(word) > 2 else None
        if word is not None:
            row = space.find(word)
            self._stems = {stem(word), stem(word if row is None else space.base_form(row))}

    @cached_property
    def rows(self) -> Ints:
        # vecdot keeps to one thread. Those of `@` spin, which is very slow on busy cores.
        return largest(np.vecdot(self.space.common[:, None], self._centres).max(axis=1), _REACH)

    @cached_property
    def vectors(self) -> Floats:
        return self.space.common[self.rows]

    def shortlist(self, direction: Floats) -> Iterator[int]:
        """The rows that lie farthest in a direction, farthest first."""
        scores = np.vecdot(self.vectors, direction) - self._penalties
        return iter(self.rows[largest(scores, _SHORTLIST)].tolist())

    def telling(self, near: str) -> bool:
        """Whether a word says something, and does not spell out the headword."""
        return not (
            near.lower() in FUNCTION_WORDS
            or stem(near) in self._stems
            or (self._spelling and self._spelling in near.lower())
        )

    def avoid(self, direction: Floats) -> None:
        """Hold back the words that lie in a direction, so that later senses show something new."""
        closeness = np.vecdot(self.vectors, direction) - _UNRELATED
        self._penalties = np.maximum(self._penalties, _AVOIDANCE * closeness)

    def near(self, direction: Floats, atom: int) -> tuple[str, ...]:
        """The distinct base forms that lie farthest in a direction, for the sense of an atom."""
        found: dict[str, str] = {}
        space, allows = self.space, self._allowed.allows_word
        for row in self.shortlist(self._allowed.steered(direction)):
            near = space.words[base := space.bases.item(row)]
            if (key := stem(near)) in found or not self.telling(near):
                continue
            if allows(row, atom) and (base == row or allows(base, atom)):
                found[key] = near
                if len(found) == NEIGHBORS:
                    break
        return tuple(found.values())

    def sense(self, atom: int, weight: float, direction: Floats) -> Sense:
        pos = pos_name(self.space.atom_pos[atom])
        return Sense(int(atom), round(float(weight), 4), pos, self.near(direction, atom))


class _RoughNeighborhood(Neighborhood):
    """The same words with few exact products, for one centre and nothing to avoid."""

    def __init__(self, space: Space, word: str | None, vector: Floats, allowed: Filter) -> None:
        super().__init__(space, word, vector[None], allowed)
        self._rough = space.rough_common()
        self._reach = self._rough.nearest(vector, _REACH) if self._rough else None

    def shortlist(self, direction: Floats) -> Iterator[int]:
        rough, reach = self._rough, self._reach
        for start, stop in (0, _FIRST), (_FIRST, _SHORTLIST):
            rows = rough.ranked(direction, stop, reach) if rough and reach is not None else None
            if rows is None:
                yield from islice(super().shortlist(direction), start, None)
                return
            yield from rows[start:].tolist()


def describe(
    space: Space, word: str | None, vector: Floats, atoms: Ints, weights: Floats, allowed: Filter
) -> tuple[Sense, ...]:
    """The senses that some atoms stand for in a vector."""
    around = _RoughNeighborhood(space, word, vector, allowed)
    # A near word's score is cos(near word, vector) + pull · cos(near word, atom).
    return tuple(
        around.sense(atom, weight, vector + ATOM_PULL * space.atoms[atom])
        for atom, weight in zip(atoms, weights, strict=True)
        if allowed.allows_atom(atom)
    )
