"""Telling a vector file's format from its first bytes, whatever its name."""

import codecs
import re
from collections import Counter
from collections.abc import Iterator
from itertools import takewhile
from typing import IO

from polyseme.errors import InputError
from polyseme.progress import log
from polyseme.vectors.binary import binary_blocks
from polyseme.vectors.collect import Block, check_dimensions, decode
from polyseme.vectors.text import MAX_LINE_BYTES, is_number, text_blocks

_SAMPLE_LINES = 15
_HEADER = re.compile(rb"\s*(\d{1,18})[ \t]+(\d{1,18})[ \t\r]*(?:\n|\Z)")
_RAW_BYTES = re.compile(r"[\x00-\x08\x0e-\x1f\udc80-\udcff]")
_EXPORT = "save the vectors in word2vec's text or binary format"
_OTHER_FILES = {
    rb"(?i)\s*<(?:!doctype|html|head|\?xml)[^\n]*>": (
        "a web page; download the vector file that it links to"
    ),
    rb"version https://git-lfs": "a Git LFS pointer; fetch the file itself with git lfs pull",
    rb"\xba\x16\x4f\x2f": "a fastText model; pass its .vec file",
    rb"\x80[\x02-\x05]|\(dp\d|c[\w.]+\n\w+\n(?:p\d|q)": (
        "a pickle, which is never loaded because it can run code; if you trust it, load it in "
        "gensim and call save_word2vec_format"
    ),
    rb"\x93NUMPY": f"a NumPy array, which has no words; {_EXPORT}",
    rb'(?s).{4}\0{4}\{"': f"a safetensors file, which has no words; {_EXPORT}",
    rb"SQLite format 3|PAR1.\x04|\x89HDF": f"a database; {_EXPORT}",
    rb"(?s).{257}ustar[\0 ](?:00| \0)": "a tar archive; unpack it and pass what it holds",
    rb"PK\x03\x04|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd": (
        "an archive; unpack it and pass what it holds"
    ),
    rb"\xff\xfe|\xfe\xff": "UTF-16 text; save it as UTF-8",
    rb"[^\n\r]*\r[^\n]+\Z": "text whose lines end in CR alone; save it with LF or CRLF line ends",
}


def stream_blocks(stream: IO[bytes], name: str) -> Iterator[Block]:
    """The rows of a file in any of the formats. The stream must be able to rewind."""
    start = stream.read(MAX_LINE_BYTES + 1)
    head = start.removeprefix(codecs.BOM_UTF8)
    header = _HEADER.match(head)
    stream.seek(len(start) - len(head) + (header.end() if header else 0))
    if header:
        blocks = _after_header(stream, header, name)
        return _counted(blocks, int(header[1]), name)
    return text_blocks(stream, _dimensions_without_header(head, name), 1, name)


def _after_header(stream: IO[bytes], header: re.Match[bytes], name: str) -> Iterator[Block]:
    dimensions, body = int(header[2]), header.string[header.end() :]
    check_dimensions(dimensions, name)
    width = _usual_width(body)
    # More is decoded than searched, because the cut may fall inside a character.
    if width < 2 and _RAW_BYTES.search(decode(body[: 1 << 16]), 0, 1 << 12):
        return binary_blocks(stream, dimensions, name)
    if width > dimensions:
        raise InputError(
            f"{name}: the header says {dimensions} dimensions, but the rows have {width}; "
            "correct or delete the first line"
        )
    return text_blocks(stream, dimensions, header[0].count(b"\n") + 1, name)


def _dimensions_without_header(head: bytes, name: str) -> int:
    for pattern, advice in _OTHER_FILES.items():
        if re.match(pattern, head):
            raise InputError(f"{name} is {advice}")
    if not head.strip():
        raise InputError(f"{name} is empty; fetch it again")
    if len(head) >= MAX_LINE_BYTES and b"\n" not in head:
        raise InputError(
            f"{name}, line 1: over {MAX_LINE_BYTES:,} bytes long; put each word on its own line"
        )
    if not (width := _usual_width(head)):
        raise InputError(
            f"{name} does not hold a word and its numbers on each line, with spaces or tabs "
            f"between them and a decimal point in each number; {_EXPORT}"
        )
    first_fields = [fields[0] for fields in _sample(head)]
    if all(b"." in field and is_number(field) for field in first_fields):
        raise InputError(f"{name} has numbers but no words; start each line with its word")
    check_dimensions(width, name)
    return width


def _sample(text: bytes) -> list[list[bytes]]:
    """The fields of the first lines that have any."""
    lines = re.finditer(rb"\S[^\n]*", text)
    return [line[0].split() for _, line in zip(range(_SAMPLE_LINES), lines, strict=False)]


def _usual_width(text: bytes) -> int:
    """How many numbers most of the first lines end with. The earlier line wins a tie."""
    widths = Counter(len([*takewhile(is_number, fields[:0:-1])]) for fields in _sample(text))
    return max(widths, key=widths.__getitem__, default=0)


def _counted(blocks: Iterator[Block], declared: int, name: str) -> Iterator[Block]:
    count = 0
    for block in blocks:
        count += len(block[0])
        yield block
    if count != declared:
        log.warning(f"{name}: the header says {declared:,} words, but the file holds {count:,}")
