"""Building and writing the XML formats."""

from typing import Any, BinaryIO

XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"


def element_maker(namespace: str | None = None, **prefixes: str) -> Any:
    """lxml's builder: `xml.term("bat", id="t1")`. A list of children is taken as its items."""
    from lxml.builder import ElementMaker

    return ElementMaker(
        namespace=namespace,
        nsmap={None: namespace} if namespace else prefixes,
        typemap={list: lambda parent, children: parent.extend(children)},
    )


def write_xml(root: Any, file: BinaryIO, doctype: str | None = None) -> None:
    from lxml import etree

    file.write(b'<?xml version="1.0" encoding="UTF-8"?>\n')
    file.write(etree.tostring(root, encoding="utf-8", pretty_print=True, doctype=doctype))
