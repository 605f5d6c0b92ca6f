"""Word's documents, as shown with all changes accepted. A block's line is its paragraph.

The libraries for this format all give hidden text as if it were shown.
"""

import re
from collections.abc import Iterator
from functools import cache

from polyseme.corpus.blocks import Block
from polyseme.corpus.readers import office
from polyseme.corpus.readers.html import decoded, page_blocks
from polyseme.corpus.readers.office import Run, attribute, local_name
from polyseme.corpus.readers.pptx import diagram_paragraphs
from polyseme.corpus.readers.roles import Element
from polyseme.corpus.readers.source import Source

type Properties = dict[str, str]

_SIGNS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_PASSED_OVER = frozenset(["del", "moveFrom", "rt", "pPr", "rPr", "sdtPr", "tcPr", "tblPr", "trPr"])
_TABLE_TAGS = {"tbl": "table", "tr": "tr", "tc": "td"}
_SENTENCE = re.compile(r"(?:\S+ ){5}.*[.!?]</p>$")


def read(source: Source) -> list[Block]:
    return page_blocks(_Document(source).html(), source, converted=True)


class _Document:
    def __init__(self, source: Source) -> None:
        self._source, self._archive = source, source.archive()
        self._main = office.main_part(self._archive)
        self._related = office.relationships(self._archive, self._main)
        styles = [style for part in self._parts("styles") for style in part.iter("{*}style")]
        self._styles = {attribute(style, "styleId"): style for style in styles}
        self._style = cache(self._inherit)
        self._notes = {
            (f"{kind}Reference", attribute(note, "id")): note
            for kind in ("footnote", "endnote")
            for part in self._parts(f"{kind}s")
            for note in part
        }
        self._line = 0
        self._runs: list[Run] = []
        self._fields: list[bool] = []
        """For each open field, whether its code has ended and its result begun."""
        self._boxes: list[Element] = []
        self._cited: list[tuple[int, Element]] = []

    def html(self) -> str:
        parts = [*self._blocks(office.parse_part(self._archive, self._main)), self._flush()]
        for line, note in self._cited[:]:
            self._line = line
            parts += self._blocks(note, step=0)
        self._line = 1
        # A page's head or foot is mostly a title and a number, but it may hold a sentence.
        margins = [*self._parts("header"), *self._parts("footer")]
        found = (html for part in margins for html in self._blocks(part, step=0))
        sentences = (html for html in found if _SENTENCE.match(html.partition(">")[2]))
        return "".join([*parts, *dict.fromkeys(sentences)])

    def _parts(self, wanted: str) -> list[Element]:
        names = {name: None for kind, name in self._related.values() if kind == wanted}
        present = (name for name in names if name in self._archive.NameToInfo)
        return [office.parse_part(self._archive, name) for name in present]

    def _inherit(self, style_id: str) -> Properties:
        chain: list[Element] = []
        while (style := self._styles.get(style_id)) is not None and style not in chain:
            chain.append(style)
            style_id = attribute(style.find("{*}basedOn"), "val")
        found: Properties = {}
        for style in reversed(chain):
            name = attribute(style.find("{*}name"), "val").lower()
            if level := re.fullmatch(r"heading ([1-9])|title", name):
                found["outlineLvl"] = str(int(level[1] or 1) - 1)
            found |= _properties(style.find("{*}pPr")) | _properties(style.find("{*}rPr"))
            found["name"] = name
        return found

    def _blocks(self, parent: Element, step: int = 1) -> Iterator[str]:
        for name, child in _children(parent):
            if name == "p":
                self._line += step
                yield from self._paragraph(child)
            elif name == "altChunk":  # a page that Word imports when it opens the file
                part = self._related[attribute(child, "id")][1]
                if part.endswith(("html", "htm")):
                    yield decoded(self._archive.read(part))
            elif tag := _TABLE_TAGS.get(name):
                row = _properties(child.find("{*}trPr"))
                if not _is_on(row, "del") and not self._is_hidden(row, "hidden", child):
                    yield f"{self._flush()}<{tag}>"
                    yield from self._blocks(child, step)
                    yield f"{self._flush()}</{tag}>"
            else:
                yield from self._blocks(child, step)

    def _paragraph(self, element: Element) -> Iterator[str]:
        own = _properties(element.find("{*}pPr"))
        style = self._style(own.get("pStyle", "Normal"))
        if office.NOT_PROSE.search(style.get("name", "")):
            return
        self._gather(element, {"vanish": style.get("vanish", "0")})
        # Where the mark that ends a paragraph is deleted or hidden, the next one runs on.
        end = _properties(element.find("{*}pPr/{*}rPr"))
        runs_on = "del" in end or "moveFrom" in end or _is_on(end, "vanish")
        level = (style | own).get("outlineLvl", "9")
        heading = int(level) + 1 if level in tuple("012345678") else 0
        if heading or not runs_on:
            yield self._flush(heading)
        boxes, self._boxes = self._boxes, []
        for box in boxes:
            if local_name(box) == "relIds":
                part = self._related[attribute(box, "dm")][1]
                yield from diagram_paragraphs(self._archive, part, self._line)
            else:
                yield from self._blocks(box, step=0)

    def _flush(self, heading: int = 0) -> str:
        runs, self._runs = self._runs, []
        return office.paragraph(runs, self._line, heading) if runs else ""

    def _gather(self, parent: Element, around: Properties, look: str = "") -> None:
        """Take the text of a paragraph or of a part of one, and note what is anchored in it."""
        for name, child in _children(parent):
            if name == "r":
                own = _properties(child.find("{*}rPr"))
                run = around | self._style(own.get("rStyle", "")) | own
                struck = _is_on(run, "strike") or _is_on(run, "dstrike")
                if struck or self._is_hidden(run, "vanish", child):
                    for sign in child.iter("{*}fldChar"):
                        self._follow_field(sign)
                else:
                    self._gather(child, around, _look(run))
            elif name == "t" or name in _SIGNS:
                if all(self._fields):
                    self._runs.append((_SIGNS.get(name) or _one_line(child.text), look))
            elif name == "fldChar":
                self._follow_field(child)
            elif name in ("txbxContent", "relIds"):
                self._boxes.append(child)
            elif name in ("footnoteReference", "endnoteReference"):
                if (note := self._notes.pop((name, attribute(child, "id")), None)) is not None:
                    self._cited.append((self._line, note))
            elif not (_is_hidden_shape(child) and self._source.hides("".join(child.itertext()))):
                self._gather(child, around, look)

    def _follow_field(self, sign: Element) -> None:
        kind = attribute(sign, "fldCharType")
        if kind != "begin":
            del self._fields[-1:]
        if kind != "end":
            self._fields.append(kind == "separate")

    def _is_hidden(self, properties: Properties, name: str, element: Element) -> bool:
        return _is_on(properties, name) and self._source.hides("".join(element.itertext()))


def _children(parent: Element) -> Iterator[tuple[str, Element]]:
    # Word writes a shape twice over: for itself, and for older programs.
    for child in parent[:1] if local_name(parent) == "AlternateContent" else parent:
        name = local_name(child)
        if name not in _PASSED_OVER and not (name == "sdt" and _is_filler(child)):
            yield name, child


def _is_filler(control: Element) -> bool:
    """Whether a content control shows only its prompt, or a table of contents."""
    gallery = attribute(control.find("{*}sdtPr//{*}docPartGallery"), "val")
    properties = _properties(control.find("{*}sdtPr"))
    return gallery == "Table of Contents" or _is_on(properties, "showingPlcHdr")


def _is_hidden_shape(element: Element) -> bool:
    shape = element.find("{*}docPr")
    hidden = shape is not None and shape.get("hidden") in ("1", "true")
    return hidden or "visibility:hidden" in element.get("style", "")


def _properties(element: Element) -> Properties:
    children = () if element is None else element
    return {local_name(c): attribute(c, "val") or attribute(c, "ascii") for c in children}


def _is_on(properties: Properties, name: str) -> bool:
    return properties.get(name, "0") not in ("0", "false", "off", "none")


def _look(run: Properties) -> str:
    if office.MONOSPACED.search(run.get("rFonts", "")):
        return "code"
    return "em" if _is_on(run, "b") or _is_on(run, "i") else ""


def _one_line(text: str | None) -> str:
    return (text or "").replace("\n", " ")
