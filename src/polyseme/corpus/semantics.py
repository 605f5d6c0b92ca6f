"""What the English vectors say of a corpus's words: which belong to its field, and which to any.

A word of another language borrows the vector of an English word that is spelled much like it.
"""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from polyseme.atoms.space import COMMON_WORDS, Space
from polyseme.corpus.fields import centre, field_centres, field_votes
from polyseme.corpus.grammar import grammar_of, swap_endings
from polyseme.corpus.languages import Language
from polyseme.engine.linalg import unit
from polyseme.entries import Floats

KEY_WORDS = 60
_VAGUE = """relevant specific effective appropriate significant adequate suitable
particular considerable typical simple greater overall proper various certain"""
_PARTS_OF_DOCUMENTS = (
    "chapter section figure table paragraph page appendix document summary annex introduction"
)
_SHARED_PREFIX, _MIN_LETTERS, _MIN_LIKENESS = 3, 5, 0.8


class Meanings(NamedTuple):
    """Each is [word]: a cosine. A word with no vector has the mean of the others."""

    topic: Floats
    """To the corpus's key words."""
    field: Floats
    """To the two named fields that lie nearest to those."""
    vague: Floats
    document: Floats
    """To words such as `chapter`, with which any document speaks of itself."""


def meanings(
    words: Sequence[str], prominence: Floats, language: Language, english: Space
) -> Meanings:
    """The key words are those of most `prominence`, which is [word]."""
    find = english.rows.get if language.tag == "en" else _cognate_finder(language, english)
    rows = np.array([-1 if (row := find(word.lower())) is None else row for word in words], int)
    known = np.flatnonzero(rows >= 0)
    found = np.zeros((len(Meanings._fields), len(words)), np.float32)
    if len(known):
        key = english.vectors[
            rows[known[np.argsort(-prominence[known], kind="stable")[:KEY_WORDS]]]
        ]
        fields = field_centres(english)  # [field, dimension]
        nearest = np.argsort(-field_votes(key, fields))[:2]
        seeds = (centre(seed.split(), english) for seed in (_VAGUE, _PARTS_OF_DOCUMENTS))
        axes = unit(np.stack([key.sum(0), fields[nearest].sum(0), *seeds]))
        cosines = axes @ english.vectors[rows[known]].T
        found += cosines.mean(1, keepdims=True)
        found[:, known] = cosines
    return Meanings(*found)


def _cognate_finder(language: Language, english: Space) -> Callable[[str], int | None]:
    from rapidfuzz import distance, process

    by_prefix = defaultdict(list)
    for word in english.words[:COMMON_WORDS]:
        by_prefix[word[:_SHARED_PREFIX]].append(word)

    def find(word: str) -> int | None:
        word = unicodedata.normalize("NFD", word).encode("ascii", "ignore").decode()
        if len(word) < _MIN_LETTERS:
            return None
        word = next(iter(swap_endings(word, grammar_of(language).in_english)), word)
        near = process.extractOne(
            word,
            by_prefix[word[:_SHARED_PREFIX]],
            scorer=distance.Indel.normalized_similarity,
            score_cutoff=_MIN_LIKENESS,
        )
        return english.rows[near[0]] if near else None

    return find
