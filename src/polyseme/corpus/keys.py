"""The key that the forms of a term share, as text and as a hash that arrays can hold."""

from collections import Counter, defaultdict

import numpy as np
from numpy.typing import NDArray

from polyseme.corpus.lexicon import DETERMINER, LINK, MARK, VERB_CUE, Lexicon
from polyseme.corpus.tokens import spelled, split_tokens
from polyseme.entries import Ints

type Hashes = NDArray[np.uint64]

_BASE, _MODULUS = 0x9E3779B97F4A7C15, 1 << 64


def key_hash(key: str) -> int:
    """A polynomial hash, so that a phrase's comes from its words': h(ab) = h(a) Bᵇ + h(b)."""
    value = 0
    for character in key:
        value = (value * _BASE + ord(character)) % _MODULUS
    return value


class Keys:
    """An abbreviation has the key of what it stands for."""

    def __init__(self, lexicon: Lexicon, abbreviations: Counter[tuple[str, str]]) -> None:
        self._lexicon = lexicon
        self.long_forms: dict[str, str] = {}
        """The key that stands in for each abbreviation's own."""
        self.spelled_out: dict[str, tuple[str, int]] = {}
        """Each long form's spelling where it is abbreviated, and how often that is."""
        self._link(abbreviations)
        own = ["", *map(lexicon.key, lexicon.tokens[1:])]
        powers = {size: pow(_BASE, size, _MODULUS) for size in set(map(len, own))}
        self._hash = np.fromiter(map(key_hash, own), np.uint64)
        self._shift = np.fromiter((powers[len(key)] for key in own), np.uint64)
        self._alone = self._hash.copy()
        for place, token in enumerate(lexicon.tokens):
            if (key := self.key([token])) != own[place]:
                self._alone[place] = key_hash(key)

    def _link(self, abbreviations: Counter[tuple[str, str]]) -> None:
        """An abbreviation that stands for several things, or is mostly a word, keeps its key."""
        lexicon = self._lexicon
        meanings: defaultdict[str, Counter[str]] = defaultdict(Counter)
        spellings: dict[str, str] = {}
        for (short, long), count in abbreviations.most_common():
            tokens = split_tokens(long)
            if long[1:].islower():  # it may have opened its sentence
                tokens[0] = lexicon.in_running_text(tokens[0])
            key, long_key = self.own(split_tokens(short)), self.own(tokens)
            fragment = lexicon.tag(tokens[0]) in (DETERMINER, LINK, MARK, VERB_CUE)
            a_word = lexicon.counts[lexicon.fold(short)] > 3 * lexicon.tally.tokens[short]
            if key != long_key and not fragment and not a_word:
                meanings[key][long_key] += count
                spellings.setdefault(long_key, spelled(tokens))
        for key, counts in meanings.items():
            long_key, count = counts.most_common(1)[0]
            if 2 * count > counts.total():
                self.long_forms[key] = long_key
                self.spelled_out[long_key] = spellings[long_key], count

    def key(self, tokens: list[str]) -> str:
        key = self.own(tokens)
        return self.long_forms.get(key, key) if len(tokens) == 1 else key

    def own(self, tokens: list[str]) -> str:
        """A phrase's key if it were no abbreviation."""
        lexicon = self._lexicon
        if len(tokens) == 1 and (folded := lexicon.fold(tokens[0])) in lexicon.acronyms:
            return folded
        return "".join(map(lexicon.key, tokens))

    def hashes(self, tokens: Ints) -> Hashes:
        """[phrase]: the hash of the key of each of [phrase, token], which end in zeros."""
        hashes = np.zeros(len(tokens), np.uint64)
        for column in tokens.T:
            hashes = hashes * self._shift[column] + self._hash[column]
        return np.where(tokens[:, 1] == 0, self._alone[tokens[:, 0]], hashes)
