"""Keeping slurs, obscenities and pornography out of the evidence for ordinary words.

Seed words are found by spelling, and their like by a nearest-neighbour vote against the commonest
words. An atom is judged by the seeds among its nearest words. Nothing is stored, so any English
vectors can be screened.
"""

import re
import tomllib
from collections.abc import Iterable
from enum import IntEnum
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from polyseme.engine.linalg import unit
from polyseme.entries import Floats

if TYPE_CHECKING:
    from polyseme.atoms.space import Space

SEEDS = {
    name: frozenset(words.split())
    for name, words in tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8")).items()
}
CRUDE = ("slurs", "vulgar", "explicit")
TWO_SIDED = ("also_slurs", "also_vulgar")
_IN_PHRASE = {"slurs": "also_slurs", "vulgar": "also_vulgar", "explicit": "explicit"}
"""A phrase with a seed in it may have a plain sense, as "doo-wop" has."""
_KINDS = {word: name for name, words in SEEDS.items() for word in words}
_ES, _IES = re.compile("(?<=ss|ch)es$"), re.compile("ies$")
_JOINT = re.compile("[-_ ]")
_ROOTS = re.compile("|".join(sorted(w for name in CRUDE for w in SEEDS[name] if len(w) > 3)))

VOTERS, ORDINARY_WORDS = 3, 4000
# Cosines differ between sets of vectors, so these are shares of the seeds' likeness to each other.
MIN_LIKENESS, SURE_MARGIN, ON_TOPIC = 0.6, 0.17, 0.62
MIN_SEEDS = 20
"""With fewer seeds in the vocabulary, only spelling counts."""
NEAREST, MEMBERS = 20, 40
# How many seeds among an atom's nearest words leave it a sense only of those near words, only of
# the words about sex among them, and of none.
MIXED_SEEDS, CRUDE_SEEDS, OFFENSIVE_SEEDS = 4, 8, 12
EXPLICIT_SEEDS = 3
"""So many words of pornography count as `CRUDE_SEEDS`."""


class Rating(IntEnum):
    PLAIN = 0
    GUARDED = 1
    """It is fit to show only where it is near both the headword and the atom."""
    OFFENSIVE = 2


def seed_kind(word: str) -> str | None:
    """The list of seeds that has a word, or the word that it is the plural of."""
    word = word.lower()
    if word in _KINDS or not word.endswith("s"):
        return _KINDS.get(word)
    singulars = (word[:-1], _ES.sub("", word), _IES.sub("y", word))
    return next((_KINDS[form] for form in singulars if form in _KINDS), None)


def is_crude(text: str) -> bool:
    """Whether a text has a word that is a slur or vulgar in every common sense."""
    return any(seed_kind(word) in ("slurs", "vulgar") for word in re.findall(r"\w+", text))


class Screen:
    """What is offensive in one space. Each word and atom is rated when it is first asked about."""

    def __init__(self, space: Space) -> None:
        self.space = space
        self.kind, self.rating = cache(self._kind), cache(self._rating)
        self.serves = cache(self._serves)
        self._seeds = space.lookup(word for name in CRUDE for word in SEEDS[name])
        self.scale = np.inf
        """How like each other the seeds are."""
        if len(self._seeds) >= MIN_SEEDS:
            cosines = self._seeds @ self._seeds.T
            np.fill_diagonal(cosines, -1)
            self.scale = float(np.median(_likeness(cosines)))

    def _kind(self, row: int) -> str | None:
        """The list of seeds that a word belongs to, as an inflection or in a phrase too."""
        word = self.space.words[row]
        if kind := seed_kind(word):
            return kind
        base = seed_kind(self.space.base_form(row))
        for part in () if word.isalpha() else _JOINT.split(word):
            if (kind := seed_kind(part)) in _IN_PHRASE:
                return _IN_PHRASE[kind]
        return None if base in TWO_SIDED else base

    def _rating(self, row: int) -> Rating:
        kind = self.kind(row)
        if kind in (*CRUDE, *TWO_SIDED):
            return Rating.OFFENSIVE
        if kind or not self._is_near_seeds(vector := self.space.vector(row)):
            return Rating.GUARDED if kind == "sexual" else Rating.PLAIN
        rows, ordinary = self._ordinary
        against = _likeness(np.vecdot(ordinary, vector)[rows != row])
        margin = _likeness(np.vecdot(self._seeds, vector)) - against
        if margin > SURE_MARGIN * self.scale or (margin > 0 and self._has_root(row)):
            return Rating.OFFENSIVE
        return Rating.GUARDED if margin > 0 else Rating.PLAIN

    def _has_root(self, row: int) -> bool:
        return bool(_ROOTS.search(self.space.words[row].lower()))

    def is_itself(self, row: int) -> bool:
        """Whether a headword is offensive, and so keeps all its evidence. In doubt it is not."""
        if self.kind(row):
            return self.kind(row) in (*CRUDE, *TWO_SIDED)
        return self._has_root(row) and self.rating(row) is Rating.OFFENSIVE

    @cached_property
    def _ordinary(self) -> tuple[np.ndarray, Floats]:
        """The rows and vectors of the words that vote against the seeds."""
        space = self.space
        listed = self._rows(SEEDS["sexual"] | SEEDS["people"] | SEEDS["plain"])
        common = set(range(min(ORDINARY_WORDS, len(space.words))))
        offensive = self._rows(word for name in (*CRUDE, *TWO_SIDED) for word in SEEDS[name])
        rows = np.array(sorted((common | listed) - offensive), int)
        rows = rows[~np.isin(space.bases[rows], list(offensive))]
        return rows, space.vectors[rows]

    def _rows(self, words: Iterable[str]) -> set[int]:
        return {row for row in map(self.space.rows.get, words) if row is not None}

    def _serves(self, atom: int) -> frozenset[int] | None:
        """The only words that an atom near many seeds may be a sense of. None for a clean atom."""
        space, vector = self.space, self.space.atoms[atom]
        if not self._is_near_seeds(vector):
            return None
        rough = space.rough_common()
        if (ranked := rough.ranked(vector, MEMBERS) if rough else None) is None:
            ranked = np.argsort(-np.vecdot(space.common, vector))[:MEMBERS]
        members = ranked.tolist()
        kinds = list(map(self.kind, members[:NEAREST]))
        seeds = sum(kind in (*CRUDE, *TWO_SIDED) for kind in kinds)
        if seeds >= OFFENSIVE_SEEDS:
            return frozenset()
        if seeds >= CRUDE_SEEDS or kinds.count("explicit") >= EXPLICIT_SEEDS:
            return frozenset(row for row in members if self.kind(row) == "sexual")
        if seeds >= MIXED_SEEDS:  # such as one of insults, which "imbecile" needs
            return frozenset(row for row in members if self.kind(row) != "people")
        return None

    def _is_near_seeds(self, vector: Floats) -> bool:
        if self.scale == np.inf:
            return False
        cosines, bar = np.vecdot(self._seeds, vector), MIN_LIKENESS * self.scale
        return bool(cosines[cosines.argmax()] >= bar and _likeness(cosines) >= bar)

    def around(self, word: str | None) -> Filter:
        """The filter for the evidence of a headword, or of a bare vector."""
        row = None if word is None else self.space.find(word)
        if row is None:
            itself = word is not None and seed_kind(word) in (*CRUDE, *TWO_SIDED)
        else:
            itself = self.is_itself(row)
        return UNFILTERED if itself else _Screened(self, row)


class Filter:
    """Which evidence a headword may have. This one lets everything through."""

    def allows_atom(self, atom: int) -> bool:
        return True

    def allows_word(self, row: int, atom: int | None = None) -> bool:
        """Whether a word may be evidence, for the sense of an atom if one is given."""
        return True

    def steered(self, direction: Floats) -> Floats:
        """A direction from the headword's vector, as if that had none of the barred atoms."""
        return direction


UNFILTERED = Filter()


class _Screened(Filter):
    def __init__(self, screen: Screen, row: int | None) -> None:
        self._screen, self._row = screen, row
        self._kind = None if row is None else screen.kind(row)
        self._shift = np.zeros_like(screen.space.mean)
        if row is not None:
            # Without this, a barred atom's plain words would still come first: "blonde, amateur".
            space = screen.space
            atoms, weights = space.sense_atoms(row)
            if barred := [at for at, atom in enumerate(atoms) if not self.allows_atom(atom)]:
                vector = space.vectors[row]
                self._shift = unit(vector - weights[barred] @ space.atoms[atoms[barred]]) - vector

    def allows_atom(self, atom: int) -> bool:
        served = self._screen.serves(int(atom))
        return served is None or self._row in served

    def allows_word(self, row: int, atom: int | None = None) -> bool:
        screen = self._screen
        if (rating := screen.rating(row)) is not Rating.GUARDED:
            return rating is Rating.PLAIN
        if self._kind == "people":
            return False
        if self._kind == "sexual" == screen.kind(row) or screen.scale == np.inf:
            return True
        space = screen.space
        topics = [] if atom is None else [space.atoms[atom]]
        if self._row is not None:
            topics.append(self.steered(space.vectors[self._row]))
        return all(space.vectors[row] @ topic > ON_TOPIC * screen.scale for topic in topics)

    def steered(self, direction: Floats) -> Floats:
        return direction + self._shift


def _likeness(cosines: Floats) -> Floats:
    """The mean of the largest few, along the last axis."""
    return np.partition(cosines, -VOTERS, axis=-1)[..., -VOTERS:].mean(axis=-1)
