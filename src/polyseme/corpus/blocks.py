"""What every reader of documents gives: paragraphs without markup, and what the markup meant."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

MAX_TERM_WORDS = 8
"""A longer mark or first cell is no term."""
GLOSSARY_LINE = re.compile(r"[^\W\d_][^\s:,.]*(?: [^\s:,.]+){0,4}(?: ?:| [-–—]+)\s+(?=\S)")
"""Matches a start such as `Term: ` or `Term - `."""

_INVISIBLE = re.compile("[\xad\u200b\u2060\ufeff]")

type MarkKind = Literal["definition", "emphasis", "code", "link"]
"""`definition` is markup made for terms, such as `<dfn>`, DocBook's `firstterm` or `:term:`."""


class Mark(NamedTuple):
    """Some words that the author set apart."""

    text: str
    kind: MarkKind


class Block(NamedTuple):
    """A paragraph or a heading."""

    text: str
    """Each line end in it moves on to the next line of the file."""
    line: int
    heading: int = 0
    """The level of a heading, from 1 for the highest. It is 0 for a paragraph."""
    marks: tuple[Mark, ...] = ()
    label: str | None = None
    """What the paragraph explains: its term in a definition list, or its row's first cell.

    It is not part of the text. Only an entry's first paragraph has it. Synonyms are joined by ", ".
    """


class Document(NamedTuple):
    name: str
    """Its path within the corpus."""
    title: str | None
    """The heading that it opens with, if any."""
    blocks: Iterator[Block]
    """They are read as they are asked for, so take them before the next document."""


def visible(text: str) -> str:
    """Text without soft hyphens and other signs that only say where a line may break."""
    return text if text.isascii() else _INVISIBLE.sub("", text)


@lru_cache(maxsize=1 << 12)
def mark(text: str, kind: MarkKind) -> Mark | None:
    """The mark of some words, if they are few enough to be a term."""
    words = visible(text).split(maxsplit=MAX_TERM_WORDS)
    term = " ".join(words).strip(",:; ")
    return Mark(term, kind) if term and len(words) <= MAX_TERM_WORDS else None


def is_prose_cell(text: str) -> bool:
    """A table's cell of a word or two is data, or the name of a column."""
    return sum(any(map(str.isalpha, word)) for word in text.split(maxsplit=20)) > 2
