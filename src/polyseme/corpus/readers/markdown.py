"""The prose of Markdown."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any, TextIO

from polyseme.corpus.blocks import GLOSSARY_LINE, Block
from polyseme.files.unpacking import TooLargeError

MAX_MARKDOWN_DEPTH = 100
"""A list within a list takes two levels."""

_FRONT_MATTER = re.compile(r"\A---[ \t]*\n.*?\n(?:---|\.\.\.)[ \t]*\n", re.DOTALL)


def markdown_blocks(file: TextIO) -> Iterator[Block]:
    text = _FRONT_MATTER.sub(lambda matter: "\n" * matter[0].count("\n"), file.read())
    opener = ""
    tokens = _markdown().parse(text)
    if any(token.level + 1 >= MAX_MARKDOWN_DEPTH for token in tokens):  # the rest was dropped
        raise TooLargeError("nested too deeply")
    for token in tokens:
        if token.type == "inline" and opener in ("paragraph_open", "heading_open"):
            yield from _entries(_inline_text(token), token.map[0] + 1, opener == "heading_open")
        opener = token.type


@cache
def _markdown() -> Any:
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"maxNesting": MAX_MARKDOWN_DEPTH})
    return parser.enable(["table", "strikethrough"])


def _inline_text(token: Any) -> str:
    parts, linked, in_link = [], 0, False
    for child in token.children:
        if child.type in ("text", "code_inline"):
            parts.append(child.content)
            linked += in_link * len(child.content)
        elif child.type in ("softbreak", "hardbreak"):
            parts.append("\n")
        elif child.type in ("link_open", "link_close"):
            in_link = child.type == "link_open"
    return _unless_navigation("".join(parts), linked).replace("\n: ", ":\n")  # a definition list


def _entries(text: str, line: int, heading: bool) -> Iterator[Block]:
    """A paragraph, or each of its lines if they are all lines of a glossary."""
    lines = text.split("\n")
    for offset, part in enumerate(lines if all(map(GLOSSARY_LINE.match, lines)) else [text]):
        yield Block(part, line + offset, heading)


def _unless_navigation(text: str, linked: int) -> str:
    return "" if linked > 0.8 * len(text.strip()) else text
