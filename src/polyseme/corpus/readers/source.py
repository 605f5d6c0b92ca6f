"""A document's file, in the form that its reader needs, and within the limits of size."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO, TextIOWrapper
from pathlib import Path
from typing import IO, TextIO
from zipfile import ZipFile

from w3lib.encoding import read_bom

from polyseme.files.unpacking import PACKED_SUFFIXES, TooLargeError, check_zip, unpacked

MAX_MARKUP = 20_000_000
"""Size of a Markdown, AsciiDoc or HTML file, which is parsed whole. Plain text has no limit."""
MAX_OFFICE = 200_000_000
"""Bytes of a PDF, or of an office file or EPUB when it is unpacked."""


@dataclass
class Source:
    path: Path
    keeps_hidden: bool = False
    """Whether to read the text that the author hid."""
    had_hidden: bool = False
    """Whether some was left out."""
    boundary: Path | None = None
    """A folder outside which nothing that the document links may be opened."""

    def hides(self, text: str) -> bool:
        """Whether to leave out some hidden text. Less than a phrase is not worth reporting."""
        self.had_hidden |= not self.keeps_hidden and len(text.split(maxsplit=3)) > 3
        return not self.keeps_hidden

    @property
    def unpacked_name(self) -> str:
        return self.path.stem if self.path.suffix.lower() in PACKED_SUFFIXES else self.path.name

    @property
    def is_paged(self) -> bool:
        """Whether a block's line is its page, slide or chapter."""
        return self.unpacked_name.lower().endswith((".pdf", ".pptx", ".epub"))

    def is_binary(self) -> bool:
        head = self._head()
        return head.startswith(b"%PDF-") or (b"\0" in head and not read_bom(head)[0])

    def data(self, limit: int) -> bytes:
        with self._open() as stream:
            data = stream.read(limit + 1)
        if len(data) > limit:
            raise TooLargeError(f"over {limit:,} bytes")
        return data

    def text(self) -> str:
        with self.open_text() as file:
            text = file.read(MAX_MARKUP + 1)
        if len(text) > MAX_MARKUP:
            raise TooLargeError(f"over {MAX_MARKUP:,} characters")
        return text

    def archive(self) -> ZipFile:
        data = BytesIO(self.data(MAX_OFFICE))
        check_zip(data, str(self.path), MAX_OFFICE)
        return ZipFile(data)

    @contextmanager
    def open_text(self) -> Iterator[TextIO]:
        encoding, mark = read_bom(self._head())
        with self._open() as stream:
            stream.read(len(mark or b""))
            with TextIOWrapper(stream, encoding or "utf-8") as file:
                yield file

    def _head(self) -> bytes:
        with self._open() as stream:
            return stream.read(4096)

    @contextmanager
    def _open(self) -> Iterator[IO[bytes]]:
        with self.path.open("rb") as stream:
            packed = self.unpacked_name != self.path.name
            yield unpacked(stream, str(self.path)) if packed else stream
