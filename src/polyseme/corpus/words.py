"""The single words that candidate terms are made of, and what is known of each."""

from collections import Counter, defaultdict
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from polyseme.corpus.forms import frequency
from polyseme.corpus.lexicon import CONTENT, TAGS, Lexicon
from polyseme.entries import Floats, Ints

_RARE = 1e-6
"""Below this, a word's frequency in the general language says little more."""
_ACRONYM_SHARE = 0.03
"""About how much of a word's general use is an acronym with the same letters."""


class Words:
    """Takes what is known by [word] to [candidate]. A word is singular, and has no hyphen."""

    def __init__(self, tokens: Ints, lexicon: Lexicon) -> None:
        """`tokens` is [candidate, token], and each row ends in zeros."""
        self._tokens, self._lexicon = tokens, lexicon
        self._tags = lexicon.tags[tokens]
        self._content = self.tagged(CONTENT)
        words: dict[str, int] = {}
        pairs = [
            (token, words.setdefault(lexicon.singular(part), len(words)))
            for token in np.flatnonzero(np.isin(lexicon.tags, _codes(CONTENT))).tolist()
            for part in lexicon.fold(lexicon.tokens[token]).split("-")
            if part
        ]
        self.words = list(words)
        self._token, self._word = np.array(pairs, int).reshape(-1, 2).T
        self._parts = np.bincount(self._token, minlength=len(lexicon.tokens))
        self.sizes = (self._parts[tokens] * self._content).sum(1)
        """[candidate]: how many words it has."""
        self.counts = np.maximum(self.total(lexicon.tally.tokens), 1)
        plurals: defaultdict[str, float] = defaultdict(float)
        for plural, singular in lexicon.singulars.items():
            plurals[singular] += frequency(plural, lexicon.language)
        self.general = np.array(
            [
                frequency(w.lower(), lexicon.language) * _ACRONYM_SHARE ** w.isupper() + plurals[w]
                for w in words
            ]
        )
        """[word]: its share of general text."""
        self.keyness = np.log(self.counts / lexicon.size / (self.general + _RARE))
        """[word]: the log of how many times as frequent it is in the corpus."""

    def tagged(self, tags: str) -> NDArray[np.bool_]:
        """[candidate, token]: whether it has one of these tags."""
        return np.isin(self._tags, _codes(tags))

    def any_token(self, test: Callable[[str], object]) -> NDArray[np.bool_]:
        """[candidate]: whether one of its content words passes a test, as it is written."""
        passes = np.fromiter(map(bool, map(test, self._lexicon.tokens)), bool)
        return (passes[self._tokens] & self._content).any(1)

    def total(self, counts: Counter[str]) -> Floats:
        """[word]: the sum of some counts by token."""
        by_token = np.fromiter(map(counts.__getitem__, self._lexicon.tokens), int)
        return np.bincount(self._word, by_token[self._token]).astype(np.float32)

    def uses(self, chosen: NDArray[np.bool_]) -> Floats:
        """[word]: how many of the chosen candidates have it."""
        by_token = np.bincount(self._tokens[chosen].ravel(), minlength=len(self._parts))
        return np.bincount(self._word, by_token[self._token]).astype(np.float32)

    def mean(self, values: ArrayLike) -> Floats:
        sums = (self._placed(values) * self._content).sum(1)
        return (sums / self._content.sum(1)).astype(np.float32)

    def most(self, values: ArrayLike) -> Floats:
        return self._placed(values).max(1, where=self._content, initial=-np.inf)

    def least(self, values: ArrayLike) -> Floats:
        return self._placed(values).min(1, where=self._content, initial=np.inf)

    def _placed(self, values: ArrayLike) -> Floats:
        """[candidate, token]: a hyphenated token has the mean of its parts."""
        sums = np.bincount(self._token, np.asarray(values)[self._word], len(self._parts))
        return (sums / np.maximum(self._parts, 1)).astype(np.float32)[self._tokens]


def _codes(tags: str) -> list[int]:
    return [TAGS.index(tag) for tag in tags]
