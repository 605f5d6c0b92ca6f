"""Text as a page holds it: fragments, side by side in rows."""

from collections.abc import Iterable
from typing import NamedTuple


class Fragment(NamedTuple):
    """Words that follow one another with no wide gap. Lengths are in points."""

    text: str
    runs: list[tuple[str, str]]
    """Its parts, each with its look: "bold", "italic", "code" or none."""
    left: float
    right: float
    y: float
    """Of its baseline, downwards."""
    size: float
    order: int
    """In which the page draws it."""


type Row = list[Fragment]


def rows_of(fragments: Iterable[Fragment]) -> list[Row]:
    rows: list[Row] = []
    for fragment in sorted(fragments, key=lambda fragment: fragment.y):
        if rows and fragment.y - rows[-1][0].y < 0.5 * max(fragment.size, rows[-1][0].size):
            rows[-1].append(fragment)
        else:
            rows.append([fragment])
    return [sorted(row, key=lambda fragment: fragment.left) for row in rows]


def text_of(row: Row) -> str:
    return " ".join(fragment.text for fragment in row)


def longest(row: Row) -> Fragment:
    """The fragment whose size and baseline stand for the row's."""
    return max(row, key=lambda fragment: len(fragment.text))
