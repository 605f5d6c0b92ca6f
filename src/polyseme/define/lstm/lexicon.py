"""A network's output vocabulary, and the alphabet of its character CNN."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Self

import numpy as np

from polyseme.atoms.space import Space
from polyseme.engine.linalg import unit
from polyseme.entries import Floats
from polyseme.text.words import content_words, stem, tokenize

END, UNKNOWN = 0, 1
PAD, WORD_BOUNDARY, UNKNOWN_LETTER = 0, 1, 2
MAX_LETTERS = 16
"""The places that the character CNN reads, with a mark at each end of the word."""

_ALPHABET = 125
_COMMONEST = 16
_PARENTHESIS = re.compile(r"\([^()]*\)")
_SPACE_AT_MARK = re.compile(r" (?=[,.;:!?%)\]])|(?<=[(\[]) ")


def definition_tokens(text: str) -> list[str]:
    """The tokens that a network learns from. Text in brackets is dropped: it teaches little."""
    return tokenize(_PARENTHESIS.sub(" ", text)) or tokenize(text)


@dataclass(frozen=True)
class Lexicon:
    tokens: Sequence[str]
    """The end mark, the unknown token, then the others, most frequent first."""
    letters: str

    @classmethod
    def collect(cls, definitions: Iterable[list[str]], headwords: Iterable[str], size: int) -> Self:
        tokens = Counter(chain.from_iterable(definitions)).most_common(size)
        letters = Counter(chain.from_iterable(map(str.lower, headwords))).most_common(_ALPHABET)
        return cls(["</s>", "UNKNOWN", *dict(tokens)], "".join(dict(letters)))

    @cached_property
    def _token_ids(self) -> dict[str, int]:
        return {token: index for index, token in enumerate(self.tokens)}

    @cached_property
    def _letter_ids(self) -> dict[str, int]:
        return {letter: index for index, letter in enumerate(self.letters, UNKNOWN_LETTER + 1)}

    @cached_property
    def _stems(self) -> dict[str, list[int]]:
        stems: dict[str, list[int]] = {}
        for index in range(UNKNOWN + 1, len(self.tokens)):
            stems.setdefault(stem(self.tokens[index]), []).append(index)
        return stems

    @cached_property
    def is_content(self) -> list[bool]:
        """[token]: whether it is neither punctuation nor a function word.

        In any language, function words are the commonest, so those pass for function words too.
        """
        return [i >= _COMMONEST and bool(content_words(t)) for i, t in enumerate(self.tokens)]

    def encode(self, tokens: Iterable[str]) -> list[int]:
        return [self._token_ids.get(token, UNKNOWN) for token in tokens]

    def decode(self, ids: Iterable[int]) -> str:
        return _SPACE_AT_MARK.sub("", " ".join(self.tokens[index] for index in ids))

    def spell(self, word: str | None) -> list[int]:
        """A word's letters, or blanks for no word. A long word keeps its ends, for the affixes."""
        if word is None:
            return [PAD] * MAX_LETTERS
        ids = [
            WORD_BOUNDARY,
            *(self._letter_ids.get(letter, UNKNOWN_LETTER) for letter in word.lower()),
            WORD_BOUNDARY,
        ]
        if len(ids) > MAX_LETTERS:
            return ids[: MAX_LETTERS // 2] + ids[-MAX_LETTERS // 2 :]
        return ids + [PAD] * (MAX_LETTERS - len(ids))

    def forms(self, word: str) -> list[int]:
        """The tokens that would make a definition of `word` circular."""
        return self._stems.get(stem(word), [])

    def vectors(self, space: Space) -> Floats:
        """[token, dimension]: each token's word vector, or a random one if it has none."""
        shape = len(self.tokens), space.atoms.shape[1]
        vectors = unit(np.random.default_rng(0).standard_normal(shape, dtype=np.float32))
        for index in range(UNKNOWN + 1, len(self.tokens)):
            if (row := space.find(self.tokens[index])) is not None:
                vectors[index] = space.vectors[row]
        return vectors
