"""The paper's heuristic MATCH: the atom nearest to the two most telling words of a definition."""

from collections.abc import Iterable

import numpy as np

from polyseme.atoms.space import Space
from polyseme.entries import Floats
from polyseme.words import content_words


def word_vectors(space: Space, words: Iterable[str]) -> Floats:
    """[word, dimension]: the vectors of those distinct words that have one."""
    rows = {row for word in set(words) if (row := space.find(word)) is not None}
    return space.vectors[sorted(rows)]


def distances(atoms: Floats, words: Floats) -> Floats:
    """[atom]: the sum of its cosine distances to the closest and second closest word."""
    nearest = np.sort(1 - atoms @ words.T, axis=1)[:, :2]
    return 2 * nearest.mean(axis=1)  # a lone word counts twice


def match_atom(space: Space, row: int, text: str) -> int | None:
    """The place in `space.sense_atoms(row)` of the atom that a definition matches."""
    atoms, _ = space.sense_atoms(row)
    words = word_vectors(space, content_words(text))
    if not len(atoms) or not len(words):
        return None
    return int(distances(space.atoms[atoms], words).argmin())
