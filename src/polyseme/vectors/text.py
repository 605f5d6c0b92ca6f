"""Vectors as text: a word and its numbers on each line (word2vec, GloVe, fastText's .vec)."""

import re
from collections.abc import Iterator
from typing import IO

import numpy as np
import pyarrow as pa
from pyarrow import csv

from polyseme.entries import Floats
from polyseme.errors import InputError
from polyseme.progress import log
from polyseme.vectors.collect import Block, decode

BLOCK_BYTES = 1 << 21
"""Larger than other blocks, because pyarrow sets up every column again for each."""
MAX_LINE_BYTES = 1 << 20
MAX_WORD_PARTS = 32
"""A line whose word would have more parts than this is two rows run together."""


def text_blocks(stream: IO[bytes], dimensions: int, first_line: int, name: str) -> Iterator[Block]:
    """The rows from the stream's position on, which is the start of line `first_line`."""
    phrases: list[str] = []
    try:
        for lines in _line_blocks(stream):
            for words, values in _parse_block(lines, dimensions, first_line, name):
                phrases += [word for word in words if " " in word]
                yield words, values
            first_line += len(lines)
    finally:  # also when the caller stops early
        if numbered := [word for word in phrases if re.search(r" -?\d", word)]:
            log.warning(
                f"{name}: spare numbers were read as part of the word on {len(numbered):,} of "
                f"the lines, as in {numbered[0]!r}"
            )


def is_number(field: bytes) -> bool:
    """Whether a field of a line could be a value."""
    try:
        float(field)
    except ValueError:
        return False
    return True


def _line_blocks(stream: IO[bytes]) -> Iterator[list[bytes]]:
    lines, size = [], 0
    while line := stream.readline(MAX_LINE_BYTES + 1):
        lines.append(line)
        size += len(line) + 64  # an empty line takes memory too
        if size >= BLOCK_BYTES:
            yield lines
            lines, size = [], 0
    yield lines


def _parse_block(
    lines: list[bytes], dimensions: int, first_line: int, name: str
) -> Iterator[Block]:
    """Parse a block. On an error, parse its halves, so that earlier rows are still yielded."""
    try:
        block = _parse(lines, dimensions)
    except ValueError as fault:
        if len(lines) == 1:
            raise InputError(f"{name}, line {first_line}: {fault}") from None
    else:
        yield block
        return
    half = len(lines) // 2
    yield from _parse_block(lines[:half], dimensions, first_line, name)
    yield from _parse_block(lines[half:], dimensions, first_line + half, name)


def _parse(lines: list[bytes], dimensions: int) -> Block:
    words, rows = [], []
    for line in lines:
        if len(line) > MAX_LINE_BYTES:
            raise ValueError(f"over {MAX_LINE_BYTES:,} bytes long; put each word on its own line")
        if line := line.rstrip().replace(b"\t", b" "):
            word, _, numbers = line.partition(b" ")
            words.append(word)
            rows.append(numbers)
    try:
        values = _numbers(rows, dimensions)
    except pa.ArrowInvalid:
        values = _parse_loose_rows(words, rows, dimensions)
    return list(map(decode, words)), values


def _parse_loose_rows(words: list[bytes], rows: list[bytes], dimensions: int) -> Floats:
    """Like `_numbers`, but runs of spaces are allowed, and spare fields are moved to `words`."""
    for index, numbers in enumerate(rows):
        if numbers.count(b" ") != dimensions - 1:
            words[index], rows[index] = _split(words[index], numbers.split(), dimensions)
    try:
        return _numbers(rows, dimensions)
    except pa.ArrowInvalid:
        field = next((field for field in rows[0].split(b" ") if not is_number(field)), rows[0])
        raise ValueError(
            f"{decode(field)[:30]!r} is not a number; write each as -0.25 or 2.5e-1"
        ) from None


def _split(start: bytes, fields: list[bytes], dimensions: int) -> tuple[bytes, bytes]:
    if len(fields) < dimensions:
        raise ValueError(
            f"only {len(fields)} of {dimensions} numbers; delete the line if it is no vector, "
            "or fetch the file again if it is cut"
        )
    if len(fields) - dimensions >= MAX_WORD_PARTS:
        raise ValueError(f"{len(fields)} values, not {dimensions}; put each word on its own line")
    return b" ".join([start, *fields[:-dimensions]]).strip(), b" ".join(fields[-dimensions:])


def _numbers(rows: list[bytes], dimensions: int) -> Floats:
    """[row, dimension] from rows of exactly that many numbers between single spaces."""
    if not rows:
        return np.empty((0, dimensions), np.float32)
    names = [str(column) for column in range(dimensions)]
    data = b"\n".join([*rows, b""])
    table = csv.read_csv(
        pa.py_buffer(data),
        csv.ReadOptions(column_names=names, use_threads=False, block_size=len(data) + 1),
        csv.ParseOptions(delimiter=" ", quote_char=False, ignore_empty_lines=False),
        csv.ConvertOptions(column_types=dict.fromkeys(names, pa.float32()), null_values=[]),
    )
    if table.num_rows != len(rows):
        raise pa.ArrowInvalid("a carriage return inside a line")
    return np.asarray(table.combine_chunks().to_batches()[0].to_tensor(row_major=True))
