"""The evidence for a sense: the words that lie near both a vector and one of its atoms."""

import numpy as np

from polyseme.atoms.parts_of_speech import pos_name
from polyseme.atoms.space import Space
from polyseme.entries import Floats, Ints, Sense
from polyseme.words import stem

NEIGHBORS = 8
ATOM_PULL = 0.8
_SHORTLIST = 48


def describe(
    space: Space, word: str | None, vector: Floats, atoms: Ints, weights: Floats
) -> tuple[Sense, ...]:
    """The senses that some atoms stand for in a vector."""
    # score = cos(near word, vector) + pull · cos(near word, atom)
    scores = (vector + ATOM_PULL * space.atoms[atoms]) @ space.common.T  # [sense, word]
    count = min(_SHORTLIST, scores.shape[1])
    senses = []
    for atom, weight, score in zip(atoms.tolist(), weights.tolist(), scores, strict=True):
        best = np.argpartition(score, -count)[-count:]
        neighbors = _distinct(space, word, best[np.argsort(-score[best], kind="stable")])
        senses.append(Sense(atom, round(weight, 4), pos_name(space.atom_pos[atom]), neighbors))
    return tuple(senses)


def _distinct(space: Space, word: str | None, rows: Ints) -> tuple[str, ...]:
    """The first base forms that differ from each other and do not spell out the headword."""
    seen, inside = set(), None
    if word is not None:
        row = space.find(word)
        base = word if row is None else space.words[space.bases[row]]
        seen = {stem(word), stem(base)}
        inside = word.lower() if len(word) > 2 else None
    neighbors: list[str] = []
    for base_row in space.bases[rows].tolist():
        near = space.words[base_row]
        if stem(near) in seen or (inside and inside in near.lower()):
            continue
        seen.add(stem(near))
        neighbors.append(near)
        if len(neighbors) == NEIGHBORS:
            break
    return tuple(neighbors)
