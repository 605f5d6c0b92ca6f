"""Building and writing the XML formats."""

import re
from collections.abc import Iterable
from itertools import islice
from typing import Any, BinaryIO

XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_AT_ONCE = 100


def element_maker(namespace: str | None = None, **prefixes: str) -> Any:
    """lxml's builder: `xml.term("bat", id="t1")`. A list of children is taken as its items."""
    from lxml.builder import ElementMaker

    return ElementMaker(
        namespace=namespace,
        nsmap={None: namespace} if namespace else prefixes,
        typemap={list: lambda parent, children: parent.extend(children)},
    )


def write_xml(
    root: Any, parent: Any, children: Iterable[Any], file: BinaryIO, doctype: str | None = None
) -> None:
    """Write a document whose empty element `parent` gets the children, a few at a time."""
    from lxml import etree

    def document(some: list[Any]) -> bytes:
        # Within the document, children get their indentation and repeat no namespace.
        parent[:] = some
        return bytes(etree.tostring(root, encoding="utf-8", pretty_print=True, doctype=doctype))

    head, tail = re.split(rb" *<!---->\n", document([etree.Comment("")]))
    file.write(b'<?xml version="1.0" encoding="UTF-8"?>\n' + head)
    rest = iter(children)
    while some := list(islice(rest, _AT_ONCE)):
        file.write(document(some)[len(head) : -len(tail)])
    file.write(tail)
