"""What every reader of documents gives: paragraphs without markup, and what the markup meant."""

from typing import Literal, NamedTuple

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
    """What the paragraph explains: its term in a definition list, or its row's first cell."""
