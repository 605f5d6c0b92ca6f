"""One reader for each format of document. Each takes a `Source` and gives `Block`s."""

import os
from collections.abc import Iterator
from pathlib import PurePath
from pkgutil import resolve_name

from polyseme.corpus.blocks import Block
from polyseme.corpus.omissions import Cause, SkipError
from polyseme.corpus.readers.source import Source
from polyseme.files.unpacking import TooLargeError
from polyseme.progress import log

__all__ = ["Source", "format_of", "read_blocks"]

_FORMATS = {
    **dict.fromkeys(("", ".txt", ".text", ".rst", ".rest"), "plain"),
    **dict.fromkeys((".md", ".markdown", ".mdx", ".qmd", ".rmd"), "markdown"),
    **dict.fromkeys((".adoc", ".asciidoc"), "asciidoc"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".docx", ".docm"), "docx"),
    **{f".{name}": name for name in ("epub", "odt", "pdf", "pptx")},
}
"""The module of each suffix. It is imported, with its libraries, when it is first needed."""


def read_blocks(source: Source, any_type: bool = False) -> Iterator[Block]:
    """The blocks of a file, or before the first of them a `SkipError`.

    With `any_type`, a file of unknown type is taken for plain text.
    """
    if not source.path.is_file() or not os.access(source.path, os.R_OK):
        raise SkipError(Cause.UNREADABLE)
    try:
        module = _format(source, any_type)
        yield from resolve_name(f"{__name__}.{module}:read")(source)
    except SkipError, ImportError, MemoryError:
        raise
    except TooLargeError:
        raise SkipError(Cause.TOO_LARGE) from None
    except UnicodeDecodeError:
        raise SkipError(Cause.ENCODING) from None
    except Exception as error:  # each library has its own errors for a damaged file
        log.debug("%r: %r", source.path, error)
        raise SkipError(Cause.BROKEN) from error


def format_of(source: Source) -> str | None:
    """The format that a file's name gives, if there is a reader for it."""
    name = source.unpacked_name.lower()
    if name.endswith(".md.txt"):  # as Sphinx names the sources that it publishes
        name = name.removesuffix(".txt")
    return _FORMATS.get(PurePath(name).suffix)


def _format(source: Source, any_type: bool) -> str:
    module = format_of(source)
    if module in (None, "plain", "markdown", "asciidoc", "html") and source.is_binary():
        raise SkipError(Cause.BINARY)
    if module is None and not any_type:
        raise SkipError(Cause.UNKNOWN)
    return module or "plain"
