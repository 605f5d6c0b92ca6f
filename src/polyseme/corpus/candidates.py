"""Counting every noun phrase of a corpus, and the signs around it that it is a term."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polyseme.corpus.cues import cue_phrases
from polyseme.corpus.encoding import MAX_ENTRIES, Batch, EncodedText
from polyseme.corpus.keys import Hashes, Keys
from polyseme.corpus.lexicon import CONTENT, DETERMINER, MARK, OTHER, TAGS, VERB_CUE, Lexicon
from polyseme.corpus.tokens import QUOTE, split_tokens
from polyseme.entries import Floats, Ints

MAX_TOKENS = 6
COUNTS = (
    "count",
    "whole",  # about how often it was a whole phrase, and no piece of one
    "files",
    "stretches",
    "indefinite",  # after `a`
    "determined",  # after any determiner
    "quoted",
    "named",  # after `is called`
    "defined",  # before `is a`
    "in heading",
)
# These read the tags of lexicon.py.
_HEAD_LAST = re.compile(r"[vagi]|n9|(?:ns)?[nuagi]{0,3}[nui]|[nuagi]?[nui]p[nuagi]?[nui]")
_HEAD_FIRST = re.compile(r"[vg]|n9|[nu][nug]{0,2}(?:pd?[nu][nug]{0,2}){0,2}")
_OPENS = dict.fromkeys("agis", 0.5) | {"c": 0.1, "n": 0.15, "p": 0.8, "u": 0.8, "x": 0.09}
_CLOSES = {"d": 0.1, "n": 0.1, "a": 0.3, "g": 0.6, "i": 0.5, "p": 0.8, "u": 0.8, "x": 0.09}
"""The chance that a phrase begins after a word of each tag, and ends before one. Otherwise 1."""
_HISTORY = 0.2
"""What a use in a change log counts for."""
_MIX = np.random.default_rng(0).integers(1 << 63, size=MAX_TOKENS, dtype=np.uint64) | 1

type Mask = NDArray[np.bool_]


class Spellings(NamedTuple):
    """Each array is [spelling, ...]."""

    tokens: Ints
    """Ids, then zeros up to `MAX_TOKENS`."""
    keys: Hashes
    counts: Floats
    """One for each of `COUNTS`. The spellings of a key add up to that key's counts."""


def count_phrases(text: EncodedText, lexicon: Lexicon, keys: Keys) -> Spellings:
    """The noun phrases of a text, with the spellings of each key together, the commonest first."""
    finder = _Finder(lexicon, keys)
    table = Spellings(
        np.zeros((0, MAX_TOKENS), np.int32),
        np.zeros(0, np.uint64),
        np.zeros((0, len(COUNTS)), np.float32),
    )
    pending = [table]
    for batch in text.batches():
        pending.append(_merged([finder.phrases(batch)]))
        if sum(len(part.keys) for part in pending) > MAX_ENTRIES:
            table = _merged(pending)
            pending = [
                _taken(table, np.argsort(-table.counts[:, 0], kind="stable")[: MAX_ENTRIES // 2])
            ]
    table = _merged(pending)
    return _taken(table, np.lexsort((-table.counts[:, 0], table.keys)))


def _merged(parts: Sequence[Spellings]) -> Spellings:
    tokens, keys, counts = map(np.concatenate, zip(*parts, strict=True))
    _, first, places = np.unique(
        tokens.astype(np.uint64) @ _MIX, return_index=True, return_inverse=True
    )
    sums = np.stack([np.bincount(places, column) for column in counts.T], axis=1, dtype=np.float32)
    return Spellings(tokens[first], keys[first], sums)


def _taken(table: Spellings, rows: Ints) -> Spellings:
    return Spellings(table.tokens[rows], table.keys[rows], table.counts[rows])


class _Finder:
    def __init__(self, lexicon: Lexicon, keys: Keys) -> None:
        self._lexicon, self._keys = lexicon, keys
        self._shape = _HEAD_FIRST if lexicon.grammar.head_first else _HEAD_LAST
        words: dict[str, int] = {}
        self._word = np.array([words.setdefault(t.lower(), len(words)) for t in lexicon.tokens])
        self._words, language = words, lexicon.language
        self._called = cue_phrases(language.tag, "called", "the_term")
        copulas = cue_phrases(language.tag, "is")
        self._means = cue_phrases(language.tag, "means")
        self._means += [f"{verb} {article}" for verb in copulas for article in language.articles]
        self._last_file, self._in_last_file = -1, np.zeros(0, np.uint64)

    def phrases(self, batch: Batch) -> Spellings:
        """A row for each occurrence."""
        ids = np.where(batch.free | batch.opens, self._lexicon.respelled[batch.ids], batch.ids)
        tags, words = self._lexicon.tags[ids], self._word[ids]
        start, end = map(np.concatenate, zip(*self._spans(tags), strict=True))
        order = np.argsort(start, kind="stable")
        start, end = start[order], end[order]
        places = start[:, None] + np.arange(MAX_TOKENS)
        tokens = ids[places] * (places < end[:, None])
        keys = self._keys.hashes(tokens)

        opens, closes = (np.array([t.get(tag, 1) for tag in TAGS]) for t in (_OPENS, _CLOSES))
        opening, closing = opens[tags], closes[tags]
        # A word after `must` or before `the` is a verb, which is no part of the phrase beside it.
        opening = np.where(
            np.roll(tags, 1) == TAGS.index(VERB_CUE), np.maximum(opening, 0.8), opening
        )
        determiner = tags == TAGS.index(DETERMINER)
        closing = np.where(np.roll(determiner, -1), np.maximum(closing, 0.8), closing)
        whole = opening[start - 1] * closing[end] * np.where(batch.history[start], _HISTORY, 1)

        quote = words == self._words[QUOTE]
        quoted = quote[start - 1] & quote[end]
        before = start - 1 - quoted
        indefinite = self._starts(words, self._lexicon.language.indefinite)[before]
        determined = determiner[before]
        before -= determined
        named = self._starts(words[::-1], self._called, reversed)[::-1][before]
        defined = (tags[before] == TAGS.index(MARK)) & self._starts(words, self._means)[
            end + quoted
        ]
        signs = np.stack([indefinite, determined, quoted, named, defined, batch.heading[start]]) & (
            whole > 0.5
        )
        firsts = self._first_in_file(keys, batch.file[start]), _first(keys, batch.stretch[start])
        counts = np.stack([np.ones(len(keys)), whole, *firsts, *signs], axis=1, dtype=np.float32)
        return Spellings(tokens, keys, counts)

    def _spans(self, tags: Ints) -> Iterator[tuple[Ints, Ints]]:
        """The start and end of each run of tags that has the shape of a noun phrase."""
        starts = np.flatnonzero(np.isin(tags, [TAGS.index(tag) for tag in CONTENT]))
        inside = np.array([tag not in (MARK, OTHER, VERB_CUE) for tag in TAGS])[tags]
        codes = np.zeros(len(starts), np.int64)
        for size in range(1, MAX_TOKENS + 1):
            codes = codes * 16 + tags[starts + size - 1] + 1
            going = inside[starts + size - 1]
            starts, codes = starts[going], codes[going]
            shapes, places = np.unique(codes, return_inverse=True)
            fits = np.array([_fits(self._shape, code) for code in shapes.tolist()], bool)[places]
            yield starts[fits], starts[fits] + size

    def _starts(
        self,
        words: Ints,
        phrases: Iterable[str],
        order: Callable[[list[str]], Iterable[str]] = iter,
    ) -> Mask:
        """[token]: whether one of the phrases starts here."""
        found = np.zeros(len(words), bool)
        for phrase in phrases:
            first, *rest = (self._words.get(word, -1) for word in order(split_tokens(phrase)))
            places = np.flatnonzero(words == first)
            for offset, word in enumerate(rest, 1):
                places = places[words[places + offset] == word]
            found[places] = True
        return found

    def _first_in_file(self, keys: Hashes, files: Ints) -> Mask:
        """Like `_first`, for files, one of which may have begun in an earlier batch."""
        continued = files == self._last_file
        first = _first(keys, files) & ~(continued & np.isin(keys, self._in_last_file))
        if len(files):
            earlier = self._in_last_file[: MAX_ENTRIES * bool(continued[-1])]
            self._last_file = files[-1]
            self._in_last_file = np.append(earlier, keys[first & (files == files[-1])])
        return first


def _first(keys: Hashes, groups: Ints) -> Mask:
    """Whether each key occurs for the first time in its group."""
    first = np.zeros(len(keys), bool)
    first[np.unique(keys + groups.astype(np.uint64) * _MIX[0], return_index=True)[1]] = True
    return first


@cache
def _fits(shape: re.Pattern[str], code: int) -> bool:
    """`code` has a hexadecimal digit for each tag, from 1."""
    return bool(shape.fullmatch("".join(TAGS[int(digit, 16) - 1] for digit in f"{code:x}")))
