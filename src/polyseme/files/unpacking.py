"""Opening compressed files, with a guard against decompression bombs."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable
from compression import zstd
from typing import IO, Any

from polyseme.errors import InputError

MAX_RATIO = 200
"""Text and vectors unpack to 2 to 30 times their size; gzip can reach 1,000, and bzip2 millions."""
FREE_BYTES = 16 << 20
"""This much may be unpacked at any ratio."""

PACKED_SUFFIXES = frozenset({".gz", ".bz2", ".xz", ".zst"})

DECOMPRESSION_ERRORS = (
    OSError,
    EOFError,
    zlib.error,
    lzma.LZMAError,
    zstd.ZstdError,
    zipfile.BadZipFile,
)
"""What reading a damaged or cut file raises."""

_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d(?:1AY&SY|\x17rE8P)": bz2.open,
    rb"\xfd7zXZ\0": lzma.open,
    rb"\(\xb5\x2f\xfd|[\x50-\x5f]\*\x4d\x18": zstd.open,  # pzstd starts with a skippable frame
}


class TooLargeError(InputError):
    """An input is past one of the stated limits."""


def starts_with(stream: IO[bytes], magic: bytes) -> bool:
    """Whether a stream that can rewind opens with a pattern."""
    start = stream.read(16)
    stream.seek(0)
    return re.match(magic, start) is not None


def unpacked(file: IO[bytes], name: str, member: IO[bytes] | None = None) -> IO[bytes]:
    """The content of a file, or of a member of that zip, without its gzip, bzip2, xz or zstd."""
    stream = member or file
    for magic, decompress in _DECOMPRESSORS.items():
        if starts_with(stream, magic):
            stream = decompress(stream)
    return io.BufferedReader(_RatioLimitedReader(stream, file, name), 1 << 18)


def check_zip(file: IO[bytes], name: str, most: int) -> None:
    """Refuse a zip that a library will unpack whole. No member can outgrow its stated size."""
    with zipfile.ZipFile(file) as archive:
        members = archive.infolist()
    size = sum(member.file_size for member in members)
    if size > most:
        raise TooLargeError(f"{name} unpacks to over {most:,} bytes; split it, or save it as text")
    _check_ratio(size, sum(member.compress_size for member in members), name)


def _check_ratio(size: int, packed: int, name: str) -> None:
    if size > FREE_BYTES + MAX_RATIO * packed:
        raise TooLargeError(
            f"{name} unpacks to over {MAX_RATIO} times its size; "
            "if that is right, pass its content as a plain file"
        )


class _RatioLimitedReader(io.RawIOBase):
    """A decompressing stream that fails once its compression ratio passes the limit."""

    def __init__(self, stream: Any, file: IO[bytes], name: str) -> None:
        self._stream, self._file, self._name = stream, file, name

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return self._stream.seek(offset, whence)

    def tell(self) -> int:
        return self._stream.tell()

    def readinto(self, buffer: Any) -> int:
        count = self._stream.readinto(buffer)
        _check_ratio(self._stream.tell(), self._file.tell(), self._name)
        return count
