"""The prose of plain text and reStructuredText, told from the rest by its layout.

Plain text has no library, and reStructuredText shares its layout. Parsing with docutils would
take about as long as training the vectors, and would drop what Sphinx's directives hold.
"""

import re
from collections.abc import Iterator
from functools import partial
from typing import TextIO

from polyseme.corpus.blocks import GLOSSARY_LINE, MAX_TERM_WORDS, Block, is_prose_cell
from polyseme.corpus.readers import ruled
from polyseme.corpus.readers.directives import OPENS_WITH_PROSE, holds_prose
from polyseme.corpus.readers.hyphens import count_spellings, mend
from polyseme.corpus.readers.inline import without_markup
from polyseme.corpus.readers.source import Source

_MAX_LINE = 1 << 16
_MAX_LINES = 500
_MAX_LABEL_WORDS = 5

_RULE = re.compile(r"([=\-~^\"'`#*+_.:])\1{2,}$")
_TABLE = re.compile(r"\| |[=-]{2,} +[=-]{2,}|>>> |\$ ")
_COLUMNS = re.compile(r"[^\s.:] {3,}\S|[;{}]$")
_BULLET = re.compile(r"(?:\* +-|[-*+•]|\(?(?:\d{1,3}|[a-z#])[.)]|\d+(?:\.\d+)+\.?)\s+")
_FIELD = re.compile(r":([\w -]+):(?:\s+|$)")
_DIRECTIVE = re.compile(r"\.\.(?:\s+|$)(?:([\w:-]+)::\s*|(\[[\w#*-]+\])\s*)?")
_LAID_OUT = re.compile(r"\n(?:[^\w\n]|[\d_]|\w[.)]|(?:\S++ ){0,5}?(?:[^\s:]*+:\s|[-–—]))")
_TITLE = re.compile(
    r"(?P<hashes>#{1,6}) +(?=\w)"
    r"|(?P<number>\d{1,2}(?:\.\d+)*)\.? +(?=(?:(?:[A-Z]\S*|[a-z]{1,4})(?: +|$)){1,8}$)(?=[A-Z])"
    r"|(?=[A-Z][A-Z ,&/-]{2,60}$)"
)
"""The start of a heading that stands alone with no rule."""


def read(source: Source) -> Iterator[Block]:
    with source.open_text() as file:  # decoded once beforehand: it is read whole or not at all
        while file.read(1 << 20):
            pass
    with source.open_text() as file:
        for block in _Layout().blocks(file):
            if "-\n" in block.text and ".rst" not in source.path.suffixes:  # which breaks no words
                yield block._replace(text=mend(block.text, count_spellings(block.text)))
            elif block.text:
                yield block


class _Layout:
    def __init__(self) -> None:
        self._levels: dict[tuple[str, bool], int] = {}
        """Of each kind of rule, in the order that they first appear."""
        self._rule = ""
        """That of the open simple table."""
        self._cell = ""
        """The first cell of the current row in a `list-table`."""

    def blocks(self, file: TextIO) -> Iterator[Block]:
        hidden_below = None  # whatever is indented further is code, a comment or the like
        for number, lines in _paragraphs(file):
            while lines:
                indent = _indent(lines[0])
                if hidden_below is not None and indent > hidden_below:
                    break
                hidden_below = None
                if directive := _DIRECTIVE.match(lines[0], indent):
                    name, note = directive.groups()
                    if not (note or name in OPENS_WITH_PROSE):
                        hidden_below = None if name and holds_prose(name) else indent
                        if name and not name.startswith(("version", "deprecated")):
                            # Its arguments and options reach to the blank line.
                            lines = [line if _indent(line) <= indent else "" for line in lines]
                        start = next((n for n, line in enumerate(lines) if n and line), len(lines))
                        number, lines = number + start, lines[start:]
                        continue
                    lines[0] = " " * directive.end() + lines[0][directive.end() :]
                if lines[-1].endswith("::"):
                    hidden_below = _indent(lines[-1])
                    lines[-1] = lines[-1][:-1]
                yield from self._paragraph(number, lines)
                break

    def _paragraph(self, first: int, lines: list[str]) -> Iterator[Block]:
        opening = lines[0].lstrip()
        if opening[:1] == "=" and not self._rule and ruled.SIMPLE_RULE.match(lines[0]):
            self._rule = lines[0]
        if self._rule and (ruled.SIMPLE_RULE.match(lines[0]) or _fits(lines[0], self._rule)):
            yield from _rows(ruled.simple_rows(first, lines, self._rule))
            self._rule = "" if ruled.SIMPLE_RULE.match(lines[-1]) else self._rule
            return
        self._rule = ""
        if ruled.GRID_RULE.match(opening):
            yield from _rows(ruled.grid_rows(first, lines))
        elif len(lines) == 1 and (title := _TITLE.match(opening)):
            level = len(title["hashes"] or "") or (title["number"] or "").count(".") + 1
            yield _block(opening[title.end() :], first, level + bool(title["number"]))
        elif _is_running_text(text := "\n".join(map(str.lstrip, lines))):
            yield _block(text, first)
        elif not _is_table_or_code(lines):
            yield from self._items(first, lines)

    def _items(self, first: int, lines: list[str]) -> Iterator[Block]:
        """The headings, list items and glossary lines of a paragraph, or else the whole of it."""
        item: list[str] = []
        start, indent, label = first, 0, ""
        for number, line in enumerate(lines, first):
            if not (text := line.lstrip()):
                continue
            own = len(line) - len(text)
            is_word = text[:2].isalpha()
            bullet = None if is_word else _BULLET.match(text) or _FIELD.match(text)
            if not is_word and _RULE.match(text):
                yield from _item(item, start, label, self._level(text, lines) * (len(item) == 1))
                item, label = [], ""
                continue
            if bullet and text[0] == "-" and self._cell and own > 0:
                yield from _item(item, start, label) if item != [self._cell] else ()
                item, label = [], self._cell
            elif len(item) == 1 and not bullet and not label and _is_label(item[0]):
                if own > indent:  # a definition list
                    item, label = [], item[0]
                elif text[0].isupper() and not GLOSSARY_LINE.match(item[0]):
                    yield from _item(item, start, "", len(self._levels) + 1)
                    item = []
            if item and (bullet or (label and own < indent) or _opens_entry(text, item)):
                yield from _item(item, start, label)
                item, label = [], ""
            if not item:
                text = text[bullet.end() :] if bullet else text
                start, indent = number, len(line) - len(text)
                if bullet and bullet.re is _FIELD:  # `:param keel: ...`, or an option
                    label = bullet[1].rpartition(" ")[2]
                    text = text if is_prose_cell(text) else ""
                elif not label:
                    is_row = bullet and bullet[0].rstrip().endswith(" -") and _is_label(text or ".")
                    self._cell = text if is_row else ""
            if text:
                item.append(text)
        yield from _item(item, start, label)

    def _level(self, rule: str, lines: list[str]) -> int:
        kind = rule[0], lines[0].strip() == rule
        is_title = lines[0].strip() != rule or len(lines) > 2
        return self._levels.setdefault(kind, len(self._levels) + 1) if is_title else 0


def _paragraphs(file: TextIO) -> Iterator[tuple[int, list[str]]]:
    """Runs of filled lines, each with the number of its first line."""
    lines: list[str] = []
    first = number = 1
    for piece in iter(partial(file.readline, _MAX_LINE), ""):
        if line := piece.rstrip():
            if not lines:
                first = number
            lines.append(line.expandtabs())
        if lines and (not line or len(lines) == _MAX_LINES or len(piece) == _MAX_LINE):
            yield first, lines
            lines = []
        number += piece[-1] == "\n"
    if lines:
        yield first, lines


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _fits(line: str, rule: str) -> bool:
    """Whether a line has a space where a table's rule has its first gap."""
    return line[rule.index("= ") + 1 :].startswith(" ")


def _is_running_text(text: str) -> bool:
    """Whether a paragraph plainly has no layout, as most have. It saves a look at each line."""
    if "   " in text or ";\n" in text or text[-1:] in ";{}" or _LAID_OUT.search(f"\n{text}"):
        return False
    return text.partition("\n")[0].count(" ") >= _MAX_LABEL_WORDS


def _is_table_or_code(lines: list[str]) -> bool:
    if _TABLE.match(lines[0].lstrip()) or _TABLE.match(lines[-1].lstrip()):
        return True
    # The search skips the start of a line, where a bullet may stand apart from its text.
    odd = sum(
        1
        for line in map(str.lstrip, lines)
        if len(line) < 200 and ("   " in line or line[-1:] in ";{}") and _COLUMNS.search(line, 2)
    )
    return 2 * odd > len(lines) and not _BULLET.match(lines[0].lstrip())


def _is_label(text: str) -> bool:
    return text.count(" ") < _MAX_LABEL_WORDS and text[-1] not in ".,;!?"


def _opens_entry(text: str, item: list[str]) -> bool:
    """Whether a line is the next of a glossary that has no blank lines."""
    follows = item[-1][-1] == "." or (len(item) == 1 and GLOSSARY_LINE.match(item[0]))
    return bool(follows and GLOSSARY_LINE.match(text))


def _rows(rows: Iterator[ruled.Row]) -> Iterator[Block]:
    for line, cells in rows:
        is_named = len(cells) > 1 and len(cells[0].split()) <= MAX_TERM_WORDS
        for cell in filter(is_prose_cell, cells[is_named:]):
            yield _block(cell, line, label=cells[0] * is_named)


def _item(lines: list[str], line: int, label: str, heading: int = 0) -> tuple[Block, ...]:
    return (_block("\n".join(lines), line, heading, label),) if lines else ()


def _block(text: str, line: int, heading: int = 0, label: str = "") -> Block:
    text, marks = without_markup(text)
    if label:  # a classifier may follow it: `term : noun`
        label = " ".join(without_markup(label)[0].split()).partition(" : ")[0].rstrip(":")
    return Block(text, line, heading, marks, label or None)
