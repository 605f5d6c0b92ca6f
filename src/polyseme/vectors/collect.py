"""Gathering the usable rows of any source into one array."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from polyseme.entries import Floats
from polyseme.errors import InputError
from polyseme.progress import log

MAX_DIMENSIONS = 16_384
MAX_WORDS = 20_000_000
BLOCK_BYTES = 1 << 18
"""About how much of a source is handled at a time: it fits the processor's cache."""

type Block = tuple[list[str], Floats]
"""Some words and their [word, dimension] values, not yet checked."""

_UNREADABLE = "whose word is blank or not UTF-8 text"
_NOT_TEXT = re.compile(r"[\x00-\x1f\ud800-\udfff]")  # `decode` turns bad bytes into surrogates


@dataclass(frozen=True, eq=False)
class Vectors:
    """Distinct words and their vectors, the most frequent first."""

    words: list[str]
    values: Floats
    """[word, dimension]: finite and non-zero. The array is the caller's own to change."""


def decode(word: bytes) -> str:
    """A word of a file. One that is not UTF-8 stays marked, for `collect` to drop."""
    return word.decode("utf-8", "surrogateescape")


def check_dimensions(dimensions: int, name: str) -> None:
    """Refuse a width before any memory is spent on it."""
    if not 2 <= dimensions <= MAX_DIMENSIONS:
        raise InputError(
            f"{name}: the vectors' length is {dimensions:,}; "
            f"pass word vectors of 2 to {MAX_DIMENSIONS:,} dimensions"
        )


def block_rows(dimensions: int) -> int:
    """How many float32 rows make a block."""
    return max(1, BLOCK_BYTES // (4 * dimensions))


def collect(blocks: Iterable[Block], name: str, limit: int | None) -> Vectors:
    """The first `limit` usable rows. No block is asked for after the limit is met."""
    words: dict[str, None] = {}
    dropped: Counter[str] = Counter()
    data = bytearray()  # grows in place, where joining blocks would need twice the memory
    for block_words, values in blocks:
        rows = _add_valid_rows(block_words, values, words, dropped, limit)
        data += np.ascontiguousarray(values if len(rows) == len(values) else values[rows]).data
        if len(words) > MAX_WORDS:
            raise InputError(f"{name} has over {MAX_WORDS:,} words; keep the first with --limit")
        if len(words) == limit:
            break
    losses = ", ".join(f"{count:,} {reason}" for reason, count in dropped.items())
    if not words:
        cause = f"no usable vectors (rows dropped: {losses})" if losses else "no vectors"
        raise InputError(f"{name} has {cause}; check how it was made, or fetch it again")
    if dropped[_UNREADABLE] > len(words):
        raise InputError(f"{name}: most words are not UTF-8 text; save the vectors again as UTF-8")
    if losses:
        log.warning("%s: rows dropped: %s", name, losses)
    return Vectors(list(words), np.frombuffer(data, np.float32).reshape(len(words), -1))


def _add_valid_rows(
    candidates: list[str],
    values: Floats,
    words: dict[str, None],
    dropped: Counter[str],
    limit: int | None,
) -> list[int]:
    """Add a block's usable words to `words`, count the rest, and give the usable rows."""
    with np.errstate(all="ignore"):  # testing the length also finds what cannot be normalised
        squares = np.einsum("wd,wd->w", values, values).tolist()
    rows = []
    for row, (word, square) in enumerate(zip(candidates, squares, strict=True)):
        if not word.strip() or _NOT_TEXT.search(word):
            dropped[_UNREADABLE] += 1
        elif square == 0:
            dropped["of all zeros"] += 1
        elif not square < np.inf:
            dropped["with NaN or infinite values"] += 1
        elif word in words:
            dropped["whose word came earlier"] += 1
        else:
            words[word] = None
            rows.append(row)
            if len(words) == limit:
                break
    return rows
