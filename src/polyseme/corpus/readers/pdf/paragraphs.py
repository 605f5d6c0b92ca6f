"""Lines joined as a reader joins them: into paragraphs, over the ends of columns and pages."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from operator import itemgetter

from polyseme.corpus.blocks import GLOSSARY_LINE, MAX_TERM_WORDS, Block, Mark, mark
from polyseme.corpus.readers.hyphens import count_spellings, mend
from polyseme.corpus.readers.pdf.rows import Row, longest, text_of

_DOTS = "•◦▪‣●■·\uf0a7\uf0b7"
_BULLET = re.compile(rf"[{_DOTS}]\s*|(?:[*–-]|\(?(?:\d\d?|[a-z])[.)])\s+")
_LEADERS = re.compile(r"(?:\. ?){5}\W*[\divx, ]+$")  # in a table of contents or an index
_ENDED = re.compile(r"[.!?:][\"'”’)\]]*$")
_INTERRUPTIONS = 8
"""Footnotes, captions and the like that may stand between the two parts of a paragraph."""


@dataclass
class _Line:
    text: str
    runs: list[tuple[str, str]]
    page: int
    left: float
    y: float
    size: float
    fill: float
    """How much of its column's width it reaches."""
    room: float
    """What it leaves of that width, in ems."""
    cell: str
    """A short first cell that stands to its left."""
    look: str
    """The look of the whole of it, if it has only one."""


@dataclass
class _Paragraph:
    column: int
    label: str
    lines: list[_Line] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)

    def is_all(self, look: str) -> bool:
        return all(line.look == look for line in self.lines)


def column_blocks(columns: list[tuple[int, list[Row]]]) -> list[Block]:
    """The blocks of some columns, which come in their order and with their pages' numbers."""
    lines = [list(_lines(rows, page)) for page, rows in columns]
    sizes, looks = Counter[float](), Counter[str]()
    for line in (line for column in lines for line in column):
        sizes[line.size] += len(line.text)
        looks[line.look] += len(line.text)
    if not sizes:
        return []
    steps = Counter(round((b.y - a.y) / a.size, 1) for c in lines for a, b in pairwise(c))
    # The least step that is common: in a text of short paragraphs, most steps are between two.
    leading = min((s for s, n in steps.items() if s > 0.9 and 5 * n >= steps.total()), default=1.2)
    paragraphs: list[_Paragraph] = []
    for number, column in enumerate(lines):
        for place, paragraph in enumerate(_paragraphs(column, number, leading)):
            if begun := _begun(paragraph, place, paragraphs):
                begun.lines += paragraph.lines
                begun.column = number
            else:
                paragraphs.append(paragraph)
    if looks["code"] < 0.9 * looks.total():  # or else it is a typescript
        paragraphs = [paragraph for paragraph in paragraphs if not paragraph.is_all("code")]
    return list(_blocks(paragraphs, body=sizes.most_common(1)[0][0]))


def _lines(rows: list[Row], page: int) -> Iterator[_Line]:
    margin = min(row[0].left for row in rows)
    edge = sorted(row[-1].right for row in rows)[len(rows) * 7 // 8]
    for number, row in enumerate(rows):
        cell, around = "", rows[max(0, number - 1) : number] + rows[number + 1 : number + 2]
        if len(row) > 1 and _is_term(row[0].text) and _is_aligned(row[1].left, around):
            cell, row = row[0].text, row[1:]
        if not _LEADERS.search((text := text_of(row))[-100:]):
            runs = [run for fragment in row for run in fragment.runs]
            looks = {look for text, look in runs if any(map(str.isalpha, text))}
            look = looks.pop() if len(looks) == 1 else ""
            fill = (row[-1].right - margin) / max(edge - margin, 1)
            main = longest(row)
            room = (edge - row[-1].right) / main.size
            yield _Line(text, runs, page, row[0].left, main.y, main.size, fill, room, cell, look)


def _is_aligned(left: float, rows: list[Row]) -> bool:
    return any(abs(fragment.left - left) < 0.5 for row in rows for fragment in row)


def _is_term(text: str) -> bool:
    short = text.count(" ") < MAX_TERM_WORDS // 2 + 1 and text[-1] not in ".,;!?"
    return short and sum(map(str.isalpha, text)) > 1 and not _BULLET.match(text + " ")


def _paragraphs(lines: list[_Line], column: int, leading: float) -> list[_Paragraph]:
    found: list[_Paragraph] = []
    for line in lines:
        if not found or not _goes_on(found[-1], line, leading):
            found.append(_Paragraph(column, line.cell))
            if found[1:] and not line.cell and _names(found[-2], line, leading):
                found[-1].label = found.pop(-2).text
        elif line.cell and found[-1].label:
            found[-1].label += f" {line.cell}"
        elif line.cell:
            line.text = f"{line.cell} {line.text}"
        found[-1].lines.append(line)
    return found


def _goes_on(paragraph: _Paragraph, line: _Line, leading: float) -> bool:
    first, last = paragraph.lines[0], paragraph.lines[-1]
    step = (line.y - last.y) / last.size
    if not _same_size(last, line) or step > 1.25 * leading:
        return False
    ended, lower = _ENDED.search(last.text), line.text[0].islower()
    if _BULLET.match(line.text):  # or a sentence that goes on with "(2)" or a dash
        wraps = last.fill > 0.85 and not ended and abs(line.left - last.left) < 1
        return wraps and line.text[0] not in _DOTS and not _BULLET.match(first.text)
    if line.cell:  # a long term's second line, or two words far apart in a justified one
        continues = lower and not ended and line.cell[0].islower()
        return continues and (paragraph.label[0].isupper() if paragraph.label else last.room < 0.2)
    if _names(paragraph, line, leading) or (last.look != line.look and last.fill < 0.7):
        return False
    if GLOSSARY_LINE.match(line.text) and GLOSSARY_LINE.match(first.text) and (ended or not lower):
        return False
    shifted = abs(line.left - last.left) > 0.8 * line.size and last is not first
    short = last.fill < 0.7 and last.room > 0.6 * len(line.text.split()[0])  # it would have fitted
    return (lower and not ended) or not (short or (ended and shifted))


def _names(paragraph: _Paragraph, line: _Line, leading: float) -> bool:
    """Whether a paragraph is a term, with its definition indented below it."""
    term = paragraph.lines[0]
    alone = len(paragraph.lines) == 1 and not paragraph.label and term.fill < 0.6
    below = line.y - term.y < 1.6 * leading * term.size and _same_size(term, line)
    indented = line.left - term.left > line.size and not _BULLET.match(line.text)
    return alone and below and indented and line.look != "code" and _is_term(term.text)


def _begun(paragraph: _Paragraph, place: int, before: list[_Paragraph]) -> _Paragraph | None:
    """The paragraph of an earlier column that this one is the rest of."""
    first = paragraph.lines[0]
    lower = first.text[0].islower()
    if paragraph.label or _BULLET.match(first.text) or (place and not lower):
        return None
    for earlier in reversed(before[-_INTERRUPTIONS - min(place, 30) :][:_INTERRUPTIONS]):
        last = earlier.lines[-1]
        if earlier.column < paragraph.column and _same_size(last, first):
            alike = earlier.is_all("code") == paragraph.is_all("code") and (
                lower or first.look == last.look or len(paragraph.lines) > 1
            )
            if alike and last.fill > 0.7 and not _ENDED.search(last.text):
                return earlier
            if not lower:
                break
    return None


def _same_size(one: _Line, other: _Line) -> bool:
    tolerance = 0.15 if "code" in (one.look, other.look) else 0.07
    return abs(one.size - other.size) <= tolerance * one.size


def _blocks(paragraphs: list[_Paragraph], body: float) -> Iterator[Block]:
    spellings = count_spellings(" ".join(paragraph.text for paragraph in paragraphs))
    is_heading = _stands_out if any(_stands_out(p, body) for p in paragraphs[1:]) else _stands_alone
    sizes = {round(p.lines[0].size) for p in paragraphs if is_heading(p, body)}
    levels = {size: level for level, size in enumerate(sorted(sizes, reverse=True), 1)}
    for paragraph in paragraphs:
        first = paragraph.lines[0]
        level = levels[round(first.size)] if is_heading(paragraph, body) else 0
        lines = mend(paragraph.text, spellings).split("\n")
        if not level and (bullet := _BULLET.match(lines[0])):
            lines[0] = lines[0][bullet.end() :]
        breaks = ["\n" * (b.page - a.page) or " " for a, b in pairwise(paragraph.lines)]
        text = "".join(map(str.__add__, lines, [*breaks, ""], strict=True)).strip()
        if any(map(str.isalpha, text)):
            marks = () if level else tuple(_marks(paragraph))
            yield Block(text, first.page, level, marks, paragraph.label.rstrip(":") or None)


def _stands_out(paragraph: _Paragraph, body: float) -> bool:
    """Whether its font makes a paragraph a heading."""
    size, text = paragraph.lines[0].size, paragraph.text
    if len(paragraph.lines) > 3 or paragraph.label or text[-1] in ".,;" or len(text) > 200:
        return False
    return size > 1.12 * body or (paragraph.is_all("bold") and size > 0.95 * body)


def _stands_alone(paragraph: _Paragraph, body: float) -> bool:
    """Whether it is a heading in a document whose headings have no font of their own."""
    first, text = paragraph.lines[0], paragraph.text
    short = first.fill < 0.6 and _is_term(text) and not paragraph.label
    worded = text[0].isupper() and text[-1].isalpha() and not GLOSSARY_LINE.match(text)
    return (short and worded and first.size >= body) or _stands_out(paragraph, body)


def _marks(paragraph: _Paragraph) -> Iterator[Mark]:
    runs = (run for line in paragraph.lines for run in line.runs)
    for look, group in groupby(runs, itemgetter(1)):
        words = " ".join(text for text, _ in group).strip("().“”")
        if look and (found := mark(words, "code" if look == "code" else "emphasis")):
            yield found
