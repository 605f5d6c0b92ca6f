"""word2vec's binary records: a word, a space, float32 values, and perhaps a line end."""

from collections.abc import Iterator
from typing import IO

import numpy as np

from polyseme.errors import InputError
from polyseme.vectors.collect import BLOCK_BYTES, Block, decode

MAX_WORD_BYTES = 4096


def binary_blocks(stream: IO[bytes], dimensions: int, name: str) -> Iterator[Block]:
    """The records from the stream's position on, which is just after the header."""
    count, rest = 0, b""
    while more := stream.read(BLOCK_BYTES):
        words, rows, rest = _records(rest + more, 4 * dimensions)
        values = np.frombuffer(rows, "<f4").astype(np.float32, copy=False)
        yield words, values.reshape(-1, dimensions)
        count += len(words)
        if len(rest) > MAX_WORD_BYTES and b" " not in rest[: MAX_WORD_BYTES + 1]:
            raise InputError(
                f"{name}, record {count + 1}: a word of over {MAX_WORD_BYTES:,} bytes; "
                "the file is damaged, so fetch it again"
            )
    if rest.strip():
        raise InputError(
            f"{name} ends inside record {count + 1}; the file may be cut, so fetch it again"
        )


def _records(data: bytes, width: int) -> tuple[list[str], bytes, bytes]:
    """The words of the whole records, their values, and the bytes after them."""
    words, rows = [], []
    view, start, last = memoryview(data), 0, len(data) - width
    while 0 <= (space := data.find(b" ", start, start + MAX_WORD_BYTES + 1)) < last:
        words.append(decode(data[start:space].lstrip(b"\r\n")))
        start = space + 1 + width
        rows.append(view[space + 1 : start])
    return words, b"".join(rows), data[start:]
