"""Vectors that are already in memory, as gensim holds them."""

from collections.abc import Iterator, Sequence
from typing import Any, Protocol, runtime_checkable

import numpy as np

from polyseme.errors import InputError
from polyseme.vectors.collect import Block, block_rows, check_dimensions


@runtime_checkable
class KeyedVectorsLike(Protocol):
    """Words and their [word, dimension] array, as in gensim's KeyedVectors."""

    @property
    def index_to_key(self) -> Sequence[Any]: ...

    @property
    def vectors(self) -> Any: ...


def memory_blocks(source: KeyedVectorsLike, name: str) -> Iterator[Block]:
    """The object's rows. The object itself is left as it is."""
    try:
        keys, values = list(source.index_to_key), np.asarray(source.vectors)
    except (TypeError, ValueError, RuntimeError) as error:
        raise InputError(f"{name} ({error}); give it a list of words and a NumPy array") from None
    if values.ndim != 2 or len(values) != len(keys) or values.dtype.kind not in "fiu":
        raise InputError(
            f"{name} has {len(keys):,} words and {values.dtype} vectors of shape {values.shape}; "
            "give it one row of numbers for each word"
        )
    check_dimensions(values.shape[1], name)
    size = block_rows(values.shape[1])
    for start in range(0, len(keys), size):
        with np.errstate(over="ignore"):  # such rows become infinite, and are counted
            block = values[start : start + size].astype(np.float32, copy=False)
        yield [str(key) for key in keys[start : start + size]], block
