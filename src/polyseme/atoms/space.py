"""A vocabulary, its vectors and their decomposition into atoms."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from polyseme.atoms.packing import PackedVectors
from polyseme.atoms.screen import Screen
from polyseme.atoms.spelling import suggestions
from polyseme.entries import Floats, Ints
from polyseme.errors import UnknownWordError
from polyseme.text.words import clean

if TYPE_CHECKING:
    from polyseme.atoms.rough import RoughVectors

COMMON_WORDS = 40_000
"""Near words come from this many of the first words: rarer ones are poor evidence."""
PLAIN_SEARCHES = 32
"""So many searches are made with no compiled code, whose loading a few words would not repay."""
_ROUGH_FROM, _ROUGH_DIMENSIONS = 10_000, 4096  # the fewest words, and the most dimensions


@dataclass(frozen=True, eq=False)
class Space:
    words: Sequence[str]
    """The most frequent come first."""
    vectors: Floats | PackedVectors
    """[word, dimension]: normalised, centred and normalised again. Index it to get float32."""
    norms: Floats
    """[word]: the length of each vector as it was given."""
    mean: Floats
    """[dimension]: what centring subtracted."""
    atoms: Floats
    """[atom, dimension], of length 1."""
    code_atoms: Ints
    """[word, sparsity]: each word's atoms. An unused place has weight 0."""
    code_weights: Floats
    """[word, sparsity]"""
    coherent: NDArray[np.bool_]
    """[atom]: whether it may become a sense."""
    word_pos: Ints
    """[word]: an index into PARTS_OF_SPEECH, or -1 for unknown."""
    atom_pos: Ints
    """[atom]: the vote of its nearest words, coded like `word_pos`."""
    bases: Ints
    """[word]: the row of the word's base form, which may be its own."""
    fingerprint: str
    """A hash of the words, the vectors and the atoms."""

    @cached_property
    def rows(self) -> dict[str, int]:
        return dict(zip(self.words, range(len(self.words)), strict=True))

    @cached_property
    def common(self) -> Floats:
        """[word, dimension]: the vectors of the words that can be near words."""
        return np.asarray(self.vectors[:COMMON_WORDS])

    def vector(self, row: int) -> Floats:
        """`vectors[row]`, without unpacking again what `common` has unpacked."""
        unpacked = row < COMMON_WORDS and "common" in vars(self)
        return self.common[row] if unpacked else self.vectors[row]

    def rough_common(self) -> RoughVectors | None:
        """For one search of `common`: a quicker way, if there have been enough to repay it."""
        return self._rough if next(self._searches) >= PLAIN_SEARCHES else None

    @cached_property
    def _searches(self) -> Iterator[int]:
        return iter(range(1 << 62))  # unlike `count`, it can be pickled

    @cached_property
    def _rough(self) -> RoughVectors | None:
        if len(self.common) < _ROUGH_FROM or self.common.shape[1] > _ROUGH_DIMENSIONS:
            return None
        from polyseme.atoms.rough import RoughVectors

        return RoughVectors(self.common)

    @cached_property
    def screen(self) -> Screen:
        """Which words and atoms are offensive, if the words are English."""
        return Screen(self)

    def sample_vectors(self) -> Floats:
        """About 64 evenly spaced vectors, which stand for all in a quick hash."""
        return self.vectors[:: max(1, len(self.words) // 64)]

    def checksum(self) -> str:
        """The fingerprint and, in case a file was swapped, a quick hash of the arrays."""
        signs = np.signbit(np.vstack([self.sample_vectors(), self.atoms]))  # safe from rounding
        return f"{self.fingerprint}-{zlib.crc32(signs.tobytes()):08x}"

    def find(self, word: str) -> int | None:
        """The row of a word as a person typed it. An exact match wins."""
        if word in self.rows:
            return self.rows[word]
        word = clean(word)
        for spelling in (word, "_".join(word.split())):
            for form in (spelling, spelling.lower(), spelling.title(), spelling.upper()):
                if form in self.rows:
                    return self.rows[form]
        return self._folded_rows.get(word.casefold())

    @cached_property
    def _folded_rows(self) -> dict[str, int]:
        return {clean(word).casefold(): row for word, row in reversed(self.rows.items())}

    def row(self, word: str) -> int:
        """Like `find`, but an unknown word is an error that carries near spellings."""
        if (row := self.find(word)) is not None:
            return row
        raise UnknownWordError(word, suggestions(self, word))

    def lookup(self, words: Iterable[str]) -> Floats:
        """[word, dimension]: the vectors of those distinct words that have one."""
        rows = {row for word in set(words) if (row := self.find(word)) is not None}
        return self.vectors[sorted(rows)]

    def base_form(self, row: int) -> str:
        """The word that a row's word is an inflection of, or that word itself."""
        return self.words[self.bases[row]]

    def sense_atoms(self, row: int) -> tuple[Ints, Floats]:
        """The atoms that are a word's senses, and their weights, heaviest first."""
        return self.positive(self.code_atoms[row], self.code_weights[row])

    def positive(self, atoms: Ints, weights: Floats) -> tuple[Ints, Floats]:
        """The coherent atoms of positive weight in a code, heaviest first."""
        order = np.argsort(-weights, kind="stable")
        order = order[(weights[order] > 0) & self.coherent[atoms[order]]]
        return atoms[order], weights[order]
