"""From a tree of HTML elements to blocks. The readers of most other formats build such a tree."""

from collections.abc import Iterator

from lxml import etree

from polyseme.corpus.blocks import GLOSSARY_LINE, MAX_TERM_WORDS, Block, Mark
from polyseme.corpus.readers.roles import Element as Element
from polyseme.corpus.readers.roles import Role, is_inline, role_of

LINE = "data-sourcepos"
"""The attribute that says where an element stood in another format's file, as in `12:1-14:8`."""

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_MIN_CELL_WORDS = 3
_MAX_LINKED = 0.8
"""A paragraph with a greater share of links is navigation."""


def tree_blocks(root: Element, converted: bool = False) -> Iterator[Block]:
    """The blocks of a page. One that was `converted` from another format has `LINE` attributes."""
    page = _Page(converted)
    roles: list[Role] = []
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        tag = element.tag
        if event == "start":
            roles.append(role := role_of(element, tag))
            if role == "skipped":
                walk.skip_subtree()
                if not is_inline(tag):
                    page.end_paragraph()
                continue
            if role == "block":
                page.open_block(element, tag)
            elif role != "inline":
                page.starts.append(len(page.parts))
            text = element.text
        else:
            role = roles.pop()
            if role == "block":
                page.close_block(element, tag)
            elif role != "inline" and role != "skipped":
                page.close_mark(role, tag)
            text = element.tail
        if text:
            page.parts.append(text)
    page.end_paragraph()
    return iter(page.blocks)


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
        self._heading = 0
        self._label: str | None = None
        self._naming: Element = None
        """The open element whose text is a label."""
        self._rows: list[tuple[Element, str | None]] = []
        """For each open row, the cell that names it, and that name."""
        self._cells: list[int] = []
        """How many blocks there were when each open cell began."""

    def open_block(self, element: Element, tag: str) -> None:
        if tag == "br" and not _ends_entry(element):
            self.parts.append(" ")
            return
        self.end_paragraph()
        if not self._converted:
            self._line = element.sourceline or self._line
        elif position := element.get(LINE, "").partition(":")[0]:
            self._line = int(position) if position.isdecimal() else self._line
        if tag in _HEADINGS:
            self._heading, self._label = _HEADINGS[tag], self._label if self._cells else None
        elif tag == "dt":
            before = element.getprevious()
            if before is None or before.tag != "dt":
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
        self.end_paragraph()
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
            self._end_cell(self._cells.pop())

    def close_mark(self, role: Role, tag: str) -> None:
        text = "".join(self.parts[self.starts.pop() :])
        if tag == "a":
            self._linked += len(text)
        words = text.split(maxsplit=MAX_TERM_WORDS)
        if len(words) <= MAX_TERM_WORDS and (term := " ".join(words).strip(",:; ")):
            mark = Mark(term, role)  # type: ignore[arg-type]
            if mark not in self._marks[-3:]:
                self._marks.append(mark)

    def end_paragraph(self) -> None:
        if not self.parts:
            return
        raw = "".join(self.parts)
        if text := raw.strip():
            line = self._line + raw.count("\n", 0, raw.index(text[0]))
            self._line = line + text.count("\n")
            linked = self._linked > _MAX_LINKED * len(text)
            if self._naming is not None:
                name = " ".join(text.split()).rstrip(": ")
                if "sig" in self._naming.get("class", "").split():  # Sphinx's `class a.B(c)`
                    name = name.partition("(")[0].partition(" =")[0].rpartition(" ")[2]
                self._label = f"{self._label}, {name}" if self._label else name
            elif self._heading:
                self.blocks.append(Block(text, line, self._heading, tuple(self._marks)))
            elif not linked:
                self.blocks.append(Block(text, line, 0, tuple(self._marks), self._label))
                self._label = None
            self._marks.clear()
            self._linked = 0
        self.parts.clear()
        self.starts[:] = [0] * len(self.starts)

    def _end_cell(self, start: int) -> None:
        """A cell of a word or two is data, or the name of a column."""
        if len(self.blocks) == start + 1 and not (block := self.blocks[-1]).heading:
            words = sum(any(map(str.isalpha, word)) for word in block.text.split()[:20])
            if words < _MIN_CELL_WORDS:
                self.blocks.pop()


def _ends_entry(line_break: Element) -> bool:
    """Whether a line break stands between two lines of a glossary, or before other markup."""
    tail = (line_break.tail or "").strip()
    return not tail or bool(GLOSSARY_LINE.match(tail))


def _naming_cell(row: Element) -> Element:
    """The first cell that has letters, if it is as short as a term and others follow it."""
    for cell in row[:-1]:
        if next(cell.iterdescendants("table", "ul", "br", *_HEADINGS), None) is not None:
            return None
        text = "".join(cell.itertext())
        if any(map(str.isalpha, text)):
            words = text.split(maxsplit=MAX_TERM_WORDS)
            is_sentence = len(words) > 3 and words[-1][-1] in ".!?"
            return None if is_sentence or len(words) > MAX_TERM_WORDS else cell
    return None
