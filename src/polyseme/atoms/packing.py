"""Unit vectors at four bits a value."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from polyseme.entries import Floats, Ints


@dataclass(frozen=True, eq=False)
class PackedVectors:
    codes: NDArray[np.uint8]
    """[word, dimension / 2]: two indices into `levels` in each byte."""
    levels: Floats
    """[16]"""

    @classmethod
    def pack(cls, vectors: Floats) -> Self:
        """Quantise vectors of an even dimension, with levels fitted by Lloyd's algorithm."""
        sample = vectors[:: max(1, len(vectors) // 2000)].ravel()
        levels = np.quantile(sample, (np.arange(16) + 0.5) / 16).astype(float)
        for _ in range(60):
            cells = np.searchsorted((levels[1:] + levels[:-1]) / 2, sample)
            # Each level counts as one more sample, so that an empty cell stays where it is.
            levels = (np.bincount(cells, sample, 16) + levels) / (np.bincount(cells, None, 16) + 1)
        nibbles = np.searchsorted((levels[1:] + levels[:-1]) / 2, vectors).astype(np.uint8)
        return cls(nibbles[:, ::2] * 16 + nibbles[:, 1::2], levels.astype(np.float32))

    @cached_property
    def _pairs(self) -> Floats:
        return np.stack([np.repeat(self.levels, 16), np.tile(self.levels, 16)], axis=1)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.codes), 2 * self.codes.shape[1]

    def __getitem__(self, rows: int | slice | list[int] | Ints) -> Floats:
        codes = self.codes[rows]
        values = self._pairs.take(codes, axis=0).reshape(*codes.shape[:-1], self.shape[1])
        values /= np.sqrt(np.einsum("...d,...d->...", values, values))[..., None]
        return values
