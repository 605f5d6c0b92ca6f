"""Finding the documents of a corpus, and handing each to the reader of its format."""

import os
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from io import BytesIO, TextIOWrapper
from itertools import chain
from pathlib import Path
from typing import IO, Any

from polyseme.corpus.blocks import Block, Document
from polyseme.corpus.readers.html import html_blocks
from polyseme.corpus.readers.markdown import markdown_blocks
from polyseme.corpus.readers.office import docx_blocks, pdf_blocks
from polyseme.corpus.readers.plain import plain_blocks
from polyseme.corpus.repeats import Repeats
from polyseme.errors import InputError
from polyseme.files.unpacking import TooLargeError, check_zip, unpacked
from polyseme.progress import log, progress

MAX_MARKUP = 20_000_000
"""Characters of one Markdown or HTML file, which is parsed whole. Plain text has no limit."""
MAX_OFFICE = 200_000_000
"""Bytes of one PDF, or of one DOCX when it is unpacked."""

_READERS: dict[str, Callable[[Any], Iterator[Block]]] = {
    **dict.fromkeys(("", ".txt", ".text", ".rst", ".rest"), plain_blocks),
    **dict.fromkeys((".md", ".markdown", ".mdx"), markdown_blocks),
    **dict.fromkeys((".html", ".htm", ".xhtml"), html_blocks),
    ".pdf": pdf_blocks,
    ".docx": docx_blocks,
}
_REMEDY = "pass UTF-8 text, Markdown, reStructuredText, HTML, or PDF or DOCX files that hold text"


class _SkipError(Exception):
    """Carries the cause for which a file is not read."""


class _Skips:
    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.examples: dict[str, str] = {}

    def add(self, cause: str, name: str) -> None:
        self.counts[cause] += 1
        self.examples.setdefault(cause, name)

    def __str__(self) -> str:
        return ", ".join(
            f"{count:,} {cause} ({self.examples[cause]}{', ...' * (count > 1)})"
            for cause, count in self.counts.most_common()
        )


def read_documents(path: Path) -> Iterator[Document]:
    """Each document under a path. Skipped files are logged."""
    skips, read = _Skips(), 0
    files = _find(path, skips)
    with progress("Reading documents", len(files)) as advance, closing(Repeats()) as repeats:
        for file in files:
            name = _name(file, path)
            try:
                blocks = _blocks(file)
                if not (first := next(blocks, None)):
                    raise _SkipError("with no prose")
                title = " ".join(first.text.split()) if first.heading else None
                blocks = repeats.unseen(chain([first], blocks))
                if not (first := next(blocks, None)):
                    raise _SkipError("copied from others")
            except _SkipError as skip:
                skips.add(str(skip), name)
            else:
                read += 1
                yield Document(name, title, chain([first], blocks))
            advance(1)
    if not read:
        cause = f"no text that can be read (files skipped: {skips})" if skips.counts else "no files"
        raise InputError(f"the corpus {path} has {cause}; {_REMEDY}")
    if skips.counts:
        log.warning("%s: files read: %s; skipped: %s", path, f"{read:,}", skips)


def _find(path: Path, skips: _Skips) -> list[Path]:
    if path.is_file():
        return [path]
    if not path.is_dir():
        problem = "is not a file or a folder" if path.exists() else "does not exist"
        raise InputError(f"the corpus {path} {problem}; check the path")

    def unreadable(error: OSError) -> None:
        skips.add("unreadable", _name(Path(error.filename), path))

    files: dict[str, Path] = {}
    visited = set()
    for folder, folders, names in os.walk(path, onerror=unreadable, followlinks=True):
        if (real := os.path.realpath(folder)) in visited:
            folders.clear()
            continue
        visited.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for file in (Path(folder, name) for name in sorted(names) if not name.startswith(".")):
            files.setdefault(os.path.realpath(file), file)
    return list(files.values())


def _name(file: Path, corpus: Path) -> str:
    name = file.name if file == corpus else file.relative_to(corpus).as_posix()
    return os.fsencode(name).decode("utf-8", "replace")


def _blocks(file: Path) -> Iterator[Block]:
    name = file.name.lower().removesuffix(".gz")
    if name.endswith(".md.txt"):  # as Sphinx names the sources that it publishes
        name = name.removesuffix(".txt")
    reader = _READERS.get(Path(name).suffix)
    if not file.is_file() or not os.access(file, os.R_OK):
        raise _SkipError("unreadable")
    try:
        if reader in (pdf_blocks, docx_blocks):
            yield from reader(_whole(file, MAX_OFFICE, zipped=reader is docx_blocks))
            return
        _refuse_binary(file)
        if reader is None:
            raise _SkipError("of unknown type")
        if reader is html_blocks:
            yield from reader(_whole(file, MAX_MARKUP))
            return
        _check_text(file, None if reader is plain_blocks else MAX_MARKUP)
        with _open(file) as stream:
            yield from reader(TextIOWrapper(stream, "utf-8-sig"))
    except _SkipError, ImportError, MemoryError:
        raise
    except TooLargeError:
        raise _SkipError("too large") from None
    except UnicodeDecodeError:
        raise _SkipError("not UTF-8") from None
    except Exception as error:  # each library has its own errors for a damaged file
        log.debug("%s: %r", file, error)
        raise _SkipError("broken or locked") from error


@contextmanager
def _open(file: Path) -> Iterator[IO[bytes]]:
    with file.open("rb") as stream:
        yield unpacked(stream, str(file)) if file.suffix.lower() == ".gz" else stream


def _refuse_binary(file: Path) -> None:
    with _open(file) as stream:
        head = stream.read(4096)
    if b"\0" in head and not head.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        raise _SkipError("binary")


def _check_text(file: Path, limit: int | None) -> None:
    """Decode a file once beforehand, so that it is read whole or not at all."""
    size = 0
    with _open(file) as stream, TextIOWrapper(stream, "utf-8-sig") as text:
        while chunk := text.read(1 << 20):
            size += len(chunk)
            if limit and size > limit:
                raise _SkipError("too large")


def _whole(file: Path, limit: int, zipped: bool = False) -> bytes:
    with _open(file) as stream:
        data = stream.read(limit + 1)
    if len(data) > limit:
        raise _SkipError("too large")
    if zipped:
        check_zip(BytesIO(data), str(file), MAX_OFFICE)
    return data
