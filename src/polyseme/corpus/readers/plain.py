"""The prose of plain text and reStructuredText, told from the rest by its layout.

Plain text has no library, and reStructuredText shares its layout. Parsing with docutils would
take about as long as training the vectors, and would drop what Sphinx's directives hold.
"""

import re
from collections.abc import Iterator
from functools import partial
from typing import TextIO

from polyseme.corpus.blocks import GLOSSARY_LINE, Block

_MAX_LINE = 1 << 16
_MAX_LINES = 500
_MAX_LABEL_WORDS = 5

_RULE = re.compile(r"([=\-~^\"'`#*+_.:])\1{2,}$")
_TABLE = re.compile(r"\+[-=]{2}|\| |[=-]{2,} +[=-]{2,}|>>> |\$ ")
_COLUMNS = re.compile(r"[^\s.:] {3,}\S|[;{}]$")
_BULLET = re.compile(r"(?:[-*+•]|\(?(?:\d{1,3}|[a-z#])[.)]|\d+(?:\.\d+)+\.?)\s+")
_FIELD = re.compile(r":[\w -]+:(?:\s|$)")
_DIRECTIVE = re.compile(r"\.\.(?:\s+|$)(?:([\w:-]+)::\s*)?")
_ADMONITIONS = frozenset(
    ["attention", "caution", "danger", "hint", "important", "note", "seealso", "tip", "warning"]
)
_HOLDS_PROSE = re.compile(
    r"admonition|container|glossary|only|sidebar|topic|version\w+|deprecated|describe|option"
    r"|attribute|class|data|exception|function|method|module|\w+:\w+"
)
_INLINE = re.compile(
    r"(?=[`:*\[])(?:``(.+?)``"
    r"|(?::[\w:+-]{1,30}:)?`[~!]?([^`<]*[^`<\s])(?:\s*<[^`>]*>)?`_{0,2}"
    r"|(?<![\w*])\*{1,2}([^\s*](?:[^*]*[^\s*])?)\*{1,2}(?![\w*])"
    r"|\[[\w#*-]+\]_)",
    re.DOTALL,
)


def plain_blocks(file: TextIO) -> Iterator[Block]:
    hidden_below = None  # whatever is indented further than this is code, a comment or the like
    for number, lines in _paragraphs(file):
        indent = _indent(lines[0])
        if hidden_below is not None and indent > hidden_below:
            continue
        hidden_below = None
        if directive := _DIRECTIVE.match(lines[0], indent):
            name = directive[1] or ""
            if name not in _ADMONITIONS:
                hidden_below = None if _HOLDS_PROSE.fullmatch(name) else indent
                continue
            lines[0] = lines[0][directive.end() :]
        if lines[-1].endswith("::"):
            hidden_below = _indent(lines[-1])
            lines[-1] = lines[-1][:-1]
        if not _is_table_or_code(lines):
            yield from _items(number, lines)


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


def _is_table_or_code(lines: list[str]) -> bool:
    if _TABLE.match(lines[0].lstrip()) or _TABLE.match(lines[-1].lstrip()):
        return True
    # The search skips the start of a line, where a bullet may stand apart from its text.
    odd = (len(line) < 200 and _COLUMNS.search(line.lstrip(), 2) for line in lines)
    return 2 * sum(map(bool, odd)) > len(lines) and not _BULLET.match(lines[0].lstrip())


def _items(first: int, lines: list[str]) -> Iterator[Block]:
    """The headings, list items and glossary lines of a paragraph, or else the whole of it."""
    item: list[str] = []
    start, indent = first, 0
    for number, line in enumerate(lines, first):
        text = line.lstrip()
        if _RULE.match(text):
            yield from _block(item, start, heading=len(item) == 1)
            item = []
            continue
        bullet = _BULLET.match(text)
        if len(item) == 1 and not bullet and _is_label(item[0]):
            if len(line) - len(text) > indent:  # a definition list
                item[0] = item[0].rstrip(":") + ":"
            elif text[0].isupper() and not GLOSSARY_LINE.match(item[0]):
                yield from _block(item, start, heading=True)
                item = []
        if item and (bullet or _FIELD.match(text) or _opens_entry(text, item)):
            yield from _block(item, start)
            item = []
        if not item:
            text = text[bullet.end() :] if bullet else text
            start, indent = number, len(line) - len(text)
        if text:
            item.append(text)
    yield from _block(item, start)


def _is_label(text: str) -> bool:
    return text.count(" ") < _MAX_LABEL_WORDS and text[-1] not in ".,;!?"


def _opens_entry(text: str, item: list[str]) -> bool:
    """Whether a line is the next of a glossary that has no blank lines."""
    follows = item[-1][-1] == "." or (len(item) == 1 and GLOSSARY_LINE.match(item[0]))
    return bool(follows and GLOSSARY_LINE.match(text))


def _block(item: list[str], line: int, heading: bool = False) -> Iterator[Block]:
    if item and not _FIELD.match(item[0]):
        text = "\n".join(item)
        if "`" in text or "*" in text or "]_" in text:
            text = _INLINE.sub(lambda markup: markup[1] or markup[2] or markup[3] or "", text)
        yield Block(text, line, heading)
