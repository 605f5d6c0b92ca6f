"""Web pages."""

import re
from collections.abc import Iterator

from lxml import etree

from polyseme.corpus.blocks import Block
from polyseme.corpus.readers.tree import Element, tree_blocks
from polyseme.files.unpacking import TooLargeError

_PAGE_END = re.compile(rb"</(?:html|body) *>", re.IGNORECASE)


def html_blocks(data: bytes) -> Iterator[Block]:
    from w3lib.encoding import html_to_unicode

    _, text = html_to_unicode(None, data)
    return tree_blocks(parse_html(text))


def parse_html(text: str) -> Element:
    # Without huge_tree, libxml2 stops in silence at a large inline image or at 256 open tags.
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True, collect_ids=False
    )
    # A browser shows what follows the end of the page, and libxml2 would drop it.
    root = etree.fromstring(_PAGE_END.sub(b"", text.encode()), parser)
    if parser.error_log.filter_from_fatals():
        raise TooLargeError("nested too deeply")
    return etree.Element("html") if root is None else root
