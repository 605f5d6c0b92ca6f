"""The evidence for a sense: the words that lie near both a vector and one of its atoms."""

import numpy as np

from polyseme.atoms.parts_of_speech import pos_name
from polyseme.atoms.screen import Filter
from polyseme.atoms.space import Space
from polyseme.entries import Floats, Ints, Sense
from polyseme.text.words import FUNCTION_WORDS, stem

NEIGHBORS = 6
ATOM_PULL = 0.8
_REACH = 3000  # words
_SHORTLIST = 64
_AVOIDANCE, _UNRELATED = 0.5, 0.3  # a penalty, for each unit of cosine above that of strangers


def largest(scores: Floats, count: int) -> Ints:
    """The places of the largest scores, largest first."""
    places = np.argpartition(scores, -min(count, len(scores)))[-count:]
    return places[np.argsort(-scores[places], kind="stable")]


class Neighborhood:
    """The words around a headword, from which the evidence for its senses is drawn."""

    def __init__(self, space: Space, word: str | None, centres: Floats, allowed: Filter) -> None:
        """`centres` [form, dimension] has the vector, and maybe those of the word's inflections."""
        self.space, self._allowed = space, allowed
        # vecdot keeps to one thread. Those of `@` spin, which is very slow on busy cores.
        self.rows = largest(np.vecdot(space.common[:, None], centres).max(axis=1), _REACH)
        self.vectors = space.common[self.rows]
        self._penalties = np.zeros(len(self.rows), np.float32)
        self._stems: set[str] = set()
        self._spelling = word.lower() if word and len(word) > 2 else None
        if word is not None:
            row = space.find(word)
            self._stems = {stem(word), stem(word if row is None else space.base_form(row))}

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
        scores = np.vecdot(self.vectors, self._allowed.steered(direction)) - self._penalties
        for row in self.rows[largest(scores, _SHORTLIST)].tolist():
            forms = {row, int(self.space.bases[row])}
            near = self.space.base_form(row)
            if self.telling(near) and all(self._allowed.allows_word(r, atom) for r in forms):
                found.setdefault(stem(near), near)
                if len(found) == NEIGHBORS:
                    break
        return tuple(found.values())

    def sense(self, atom: int, weight: float, direction: Floats) -> Sense:
        pos = pos_name(self.space.atom_pos[atom])
        return Sense(int(atom), round(float(weight), 4), pos, self.near(direction, atom))


def describe(
    space: Space, word: str | None, vector: Floats, atoms: Ints, weights: Floats, allowed: Filter
) -> tuple[Sense, ...]:
    """The senses that some atoms stand for in a vector."""
    around = Neighborhood(space, word, vector[None], allowed)
    # A near word's score is cos(near word, vector) + pull · cos(near word, atom).
    return tuple(
        around.sense(atom, weight, vector + ATOM_PULL * space.atoms[atom])
        for atom, weight in zip(atoms, weights, strict=True)
        if allowed.allows_atom(atom)
    )
