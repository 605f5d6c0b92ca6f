"""The paper's heuristic MATCH: the atom nearest to the two most telling words of a definition."""

import numpy as np

from polyseme.atoms.space import Space
from polyseme.entries import Floats
from polyseme.text.words import content_words


def distances(atoms: Floats, words: Floats) -> Floats:
    """[atom]: the sum of its cosine distances to the closest and second closest word."""
    nearest = np.sort(1 - atoms @ words.T, axis=1)[:, :2]
    return 2 * nearest.mean(axis=1, dtype=np.float32)  # a lone word counts twice


def match_atom(space: Space, row: int, text: str) -> int | None:
    """The place in `space.sense_atoms(row)` of the atom that a definition matches."""
    atoms, _ = space.sense_atoms(row)
    words = space.lookup(content_words(text))
    if not len(atoms) or not len(words):
        return None
    return int(distances(space.atoms[atoms], words).argmin())
