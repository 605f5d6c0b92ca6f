"""PowerPoint's slides. A block's line is its slide. The speaker's notes count as hidden text."""

from collections.abc import Iterator
from zipfile import ZipFile

from polyseme.corpus.blocks import Block
from polyseme.corpus.readers import office
from polyseme.corpus.readers.html import page_blocks
from polyseme.corpus.readers.office import Run, attribute, local_name
from polyseme.corpus.readers.roles import Element
from polyseme.corpus.readers.source import Source

_TITLES = {"ctrTitle": 1, "title": 2}
_FURNITURE = ("dt", "ftr", "hdr", "sldNum")
_TABLE_TAGS = {"tbl": "table", "tr": "tr", "tc": "td"}


def read(source: Source) -> list[Block]:
    archive = source.archive()
    main = office.main_part(archive)
    slides = office.relationships(archive, main)
    parts: list[str] = []
    for number, entry in enumerate(office.parse_part(archive, main).iterfind("*/{*}sldId"), 1):
        name = slides[attribute(entry, "id")][1]
        slide = office.parse_part(archive, name)
        parts.append("<div hidden>" if slide.get("show") in ("0", "false") else "<div>")
        parts += _shapes(slide, number)
        for kind, part in office.relationships(archive, name).values():
            if kind == "diagramData":
                parts += diagram_paragraphs(archive, part, number)
            elif kind == "notesSlide":
                notes = _shapes(office.parse_part(archive, part), number)
                parts += ["<div hidden>", *notes, "</div>"]
        parts.append("</div>")
    return page_blocks("".join(parts), source, converted=True)


def diagram_paragraphs(archive: ZipFile, part: str, line: int) -> Iterator[str]:
    """The text of a SmartArt diagram, which Word keeps as PowerPoint does."""
    return _shapes(office.parse_part(archive, part), line)


def _shapes(parent: Element, line: int, heading: int = 0) -> Iterator[str]:
    for child in parent[:1] if local_name(parent) == "AlternateContent" else parent:
        name = local_name(child)
        if name == "p":
            yield office.paragraph(_runs(child), line, heading)
        elif name in ("sp", "grpSp", "graphicFrame"):
            placeholder, shape = child.find("*/{*}nvPr/{*}ph"), child.find("*/{*}cNvPr")
            kind = "" if placeholder is None else placeholder.get("type")
            if kind not in _FURNITURE:
                hidden = shape is not None and shape.get("hidden") in ("1", "true")
                yield "<div hidden>" if hidden else "<div>"
                yield from _shapes(child, line, _TITLES.get(kind, 0))
                yield "</div>"
        elif tag := _TABLE_TAGS.get(name):
            yield from (f"<{tag}>", *_shapes(child, line), f"</{tag}>")
        else:
            yield from _shapes(child, line, heading)


def _runs(paragraph: Element) -> Iterator[Run]:
    for run in paragraph.iterchildren("{*}r", "{*}fld", "{*}br"):
        look = {} if (properties := run.find("{*}rPr")) is None else properties.attrib
        if look.get("strike", "noStrike") == "noStrike":
            emphatic = {look.get("b"), look.get("i")} & {"1", "true"}
            yield run.findtext("{*}t", "\n"), "em" if emphatic else ""
