"""Web pages."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path
from stat import S_ISREG

from lxml import etree
from w3lib.encoding import html_to_unicode

from polyseme.corpus.blocks import Block
from polyseme.corpus.readers.hiding import Visibility
from polyseme.corpus.readers.roles import NO_TEXT, Element
from polyseme.corpus.readers.source import MAX_MARKUP, Source
from polyseme.corpus.readers.stylesheets import stylesheets_of
from polyseme.corpus.readers.tree import tree_blocks
from polyseme.files.unpacking import TooLargeError

_LITERAL_WORD = re.compile(r'<span class="pre">([^<]*)</span>')
_PAGE_END = re.compile(rb"</(?:html|body) *>", re.IGNORECASE)


def read(source: Source) -> list[Block]:
    return page_blocks(decoded(source.data(MAX_MARKUP)), source)


def decoded(page: bytes) -> str:
    """A page's text, in the encoding that a browser would take."""
    return html_to_unicode(None, page)[1]


def page_blocks(
    page: str,
    source: Source,
    converted: bool = False,
    load: Callable[[str], bytes] | None = None,
) -> list[Block]:
    """The blocks of a page. One that was `converted` from another format has `LINE` attributes.

    `load` gives the stylesheet at a path from the page. By default it looks beside the source.
    """
    page = _lightened(page)
    root = _parse(page)
    sheets = stylesheets_of(root, load or partial(_local_file, source))
    etree.strip_elements(root, *NO_TEXT, with_tail=False)
    return tree_blocks(root, Visibility(root, sheets, page, source), converted)


def _lightened(page: str) -> str:
    """Without the elements that are most of a page from Sphinx, and that mean nothing to us."""
    parts = "".join(_LITERAL_WORD.split(page)).split("<pre><span></span>")  # highlighted code
    for number, part in enumerate(parts[1:], 1):
        code, end, after = part.partition("</pre>")
        parts[number] = "\n" * code.count("\n") + end + after
    return "<pre>".join(parts)


def _parse(page: str) -> Element:
    # Without huge_tree, libxml2 stops in silence at a large inline image or at 256 open tags.
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True, collect_ids=False
    )
    # A browser shows what follows the end of the page, and libxml2 would drop it.
    root = etree.fromstring(_PAGE_END.sub(b"", page.encode()), parser)
    if parser.error_log.filter_from_fatals():
        raise TooLargeError("nested too deeply")
    return etree.Element("html") if root is None else root


def _local_file(source: Source, link: str) -> bytes:
    page = source.path
    # The root of the site, from which "/style.css" starts, may be any folder above the page.
    for folder in page.absolute().parents if link.startswith("/") else [page.parent]:
        file = os.path.normpath(f"{folder}/{link}")
        if source.boundary and not Path(file).resolve().is_relative_to(source.boundary):
            continue
        with suppress(FileNotFoundError):
            status = os.stat(file)  # noqa: PTH116 (a `Path` for each link of each page is slow)
            if S_ISREG(status.st_mode) and status.st_size <= MAX_MARKUP:
                return _content(file, status.st_mtime_ns, status.st_size)
    raise FileNotFoundError(link)


@lru_cache(maxsize=32)
def _content(file: str, *version: int) -> bytes:
    return Path(file).read_bytes()
