"""From a tree of HTML elements to blocks. The readers of most other formats build such a tree."""

from functools import lru_cache

from polyseme.corpus.blocks import (
    GLOSSARY_LINE,
    MAX_TERM_WORDS,
    Block,
    Mark,
    MarkKind,
    is_prose_cell,
    mark,
    visible,
)
from polyseme.corpus.readers.hiding import Suspects, Visibility
from polyseme.corpus.readers.roles import BLOCK_TAGS, Element, Role, role_of

LINE = "data-sourcepos"
"""The attribute that says where an element stood in another format's file, as in `12:1-14:8`."""

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_STRUCTURE = frozenset([*_HEADINGS, "dd", "dl", "dt", "td", "th", "tr"])
_MAX_LABEL = 200
_MAX_LINKED = 0.8
"""A paragraph with a greater share of links is navigation."""


def tree_blocks(root: Element, visibility: Visibility, converted: bool) -> list[Block]:
    page = _Page(converted)
    parts, suspects = page.parts, visibility.suspects
    # Not by recursion, for an old page may leave a thousand tags open.
    ancestors: list[tuple[Element, str, Role]] = []
    element = root
    while True:
        tag = element.tag
        role, may_be_hidden = _classify(tag, suspects, *element.items())
        is_note = tag == "sup" and element.find("a") is not None
        if role == "skipped" or is_note or (may_be_hidden and visibility.hides(element)):
            role = "skipped"
            if parts and tag in BLOCK_TAGS:
                page.end_paragraph()
        else:
            if role == "block":
                page.open_block(element, tag)
            elif role != "inline":
                page.starts.append(len(parts))
            if text := element.text:
                page.add(text)
            if len(element):
                ancestors.append((element, tag, role))
                element = element[0]
                continue
        while True:
            if role == "block":
                page.close_block(element, tag)
            elif role != "inline" and role != "skipped":
                page.close_mark(role, tag)
            if text := element.tail:
                page.add(text)
            if not ancestors:
                return page.blocks
            if (element := element.getnext()) is not None:
                break
            element, tag, role = ancestors.pop()


@lru_cache(maxsize=1 << 12)
def _classify(tag: str, suspects: Suspects, *attributes: tuple[str, str]) -> tuple[Role, bool]:
    role = role_of(tag, attributes)
    return role, role != "skipped" and suspects.include(tag, attributes)


class _Page:
    """Gathers the text between one block's tag and the next."""

    def __init__(self, converted: bool) -> None:
        self.blocks: list[Block] = []
        self.parts: list[str] = []
        self.starts: list[int] = []
        """Where in `parts` each open mark began."""
        self._converted = converted
        self._marks: list[Mark] = []
        self._linked = 0
        self._line = 1
        self._shift = 0
        """From a line of converted HTML to that of its source, for elements with no `LINE`."""
        self._heading = 0
        self._label: str | None = None
        self._naming: Element = None
        """The open element whose text is a label."""
        self._rows: list[tuple[Element, str | None]] = []
        """For each open row, the cell that names it, and that name."""
        self._cells: list[int] = []
        """How many blocks there were when each open cell began."""

    def add(self, text: str) -> None:
        if self.parts or not text.isspace():
            self.parts.append(text)
        else:
            self._line += text.count("\n")

    def open_block(self, element: Element, tag: str) -> None:
        if tag == "br" and not _ends_entry(element):
            self.parts.append(" ")
            return
        if self.parts:
            self.end_paragraph()
        line = element.sourceline or 1
        if self._converted and (position := element.get(LINE, "").partition(":")[0]).isdecimal():
            self._shift = int(position) - line
        self._line = max(1, line + self._shift) if self._converted else line
        if tag not in _STRUCTURE:
            return
        if tag in _HEADINGS:
            self._heading, self._label = _HEADINGS[tag], self._label if self._cells else None
        elif tag == "dt":
            before = element.getprevious()
            if self._naming is None and (before is None or before.tag != "dt"):
                self._label = None
            self._naming = element
        elif tag == "tr":
            self._rows.append((_naming_cell(element), None))
        elif tag in ("td", "th"):
            self._cells.append(len(self.blocks))
            if self._rows:
                cell, self._label = self._rows[-1]
                self._naming = element if element is cell else self._naming

    def close_block(self, element: Element, tag: str) -> None:
        if tag == "br":
            return
        if self.parts:
            self.end_paragraph()
        if tag not in _STRUCTURE:
            return
        if element is self._naming:
            self._naming = None
            if tag != "dt":
                self._rows[-1] = (element, self._label)
            elif "field-" in element.get("class", ""):  # "Parameters" or "Returns"
                self._label = None
        if tag in _HEADINGS:
            self._heading = 0
        elif tag in ("dd", "dl"):
            self._label = None
        elif tag == "tr":
            self._rows.pop()
            self._label = None
        elif tag in ("td", "th"):
            self._end_cell(self._cells.pop(), tag == "th")

    def close_mark(self, kind: MarkKind, tag: str) -> None:
        text = "".join(self.parts[self.starts.pop() :])
        if tag == "a":
            self._linked += len(text)
        if (found := mark(text, kind)) and found not in self._marks[-3:]:
            self._marks.append(found)

    def end_paragraph(self) -> None:
        raw = visible("".join(self.parts))
        if text := raw.strip():
            line = self._line + raw.count("\n", 0, raw.index(text[0]))
            self._line = line + text.count("\n")
            if self._naming is not None:
                self._add_label(" ".join(text.split()).rstrip(": "))
            elif self._heading:
                self.blocks.append(Block(text, line, self._heading, tuple(self._marks)))
            elif self._linked <= _MAX_LINKED * len(text):
                self._add_paragraph(text, line)
        self._marks.clear()
        self._linked = 0
        self.parts.clear()
        if self.starts:
            self.starts[:] = [0] * len(self.starts)

    def _add_label(self, name: str) -> None:
        if "sig" in self._naming.get("class", "").split():  # Sphinx's `class a.B(c)`
            name = name.partition("(")[0].partition(" =")[0].rpartition(" ")[2]
        if not self._label:
            self._label = name
        elif len(self._label) < _MAX_LABEL:
            self._label += f", {name}"

    def _add_paragraph(self, text: str, line: int) -> None:
        """A paragraph, or each of its lines if they are all lines of a glossary."""
        if "\n" in text and GLOSSARY_LINE.match(text):
            entries = [entry.strip() for entry in text.split("\n")]
            if all(map(GLOSSARY_LINE.match, entries)):
                marks = {found.text: found for found in self._marks}
                for number, entry in enumerate(entries, line):
                    term = marks.get(entry.partition(":")[0].partition(" - ")[0])
                    self.blocks.append(Block(entry, number, 0, (term,) if term else ()))
                return
        self.blocks.append(Block(text, line, 0, tuple(self._marks), self._label))
        self._label = None

    def _end_cell(self, start: int, is_header: bool) -> None:
        if len(self.blocks) == start + 1 and not (block := self.blocks[-1]).heading:
            is_title = is_header and block.text.count(" ") < MAX_TERM_WORDS
            if is_title or not is_prose_cell(block.text):
                self.blocks.pop()


def _ends_entry(line_break: Element) -> bool:
    """Whether a line break stands between two lines of a glossary, or before other markup."""
    tail = (line_break.tail or "").strip()
    return not tail or bool(GLOSSARY_LINE.match(tail))


def _naming_cell(row: Element) -> Element:
    """The first cell that has letters, if it is as short as a term and others follow it."""
    alone = row.getnext() is None and row.getprevious() is None
    if alone and len(row) and row[0].find(".//a[@href]") is not None:
        return None  # the layout of a page, with its menu at the side
    for cell in row[:-1]:
        if next(cell.iterdescendants("table", "ul", "br", *_HEADINGS), None) is not None:
            return None
        text = "".join(cell.itertext())
        if any(map(str.isalpha, text)):
            words = text.split(maxsplit=MAX_TERM_WORDS)
            is_sentence = len(words) > 3 and words[-1][-1] in ".!?"
            return None if is_sentence or len(words) > MAX_TERM_WORDS else cell
    return None
