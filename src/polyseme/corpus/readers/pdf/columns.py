"""The order in which a page is read: down each column in turn."""

from collections import Counter
from itertools import groupby
from statistics import median

from polyseme.corpus.readers.pdf.rows import Row, text_of

_MAX_DEPTH = 8
_MIN_WORDS = 3
"""In the usual line of a column. With fewer it is a table's, and is read with its row."""


def columns(rows: list[Row], depth: int = 0) -> list[list[Row]]:
    """A page, cut at its best gutter, and each part cut again."""
    cuts = (_cut(rows, gutter) for gutter in _gutters(rows)) if depth < _MAX_DEPTH else ()
    divided, parts = max(cuts, key=lambda cut: cut[0], default=(0, []))
    if not divided:
        return [rows] if rows else []
    return [column for part in parts for column in columns(part, depth + 1)]


def _gutters(rows: list[Row]) -> list[float]:
    """Just left of the places where most lines begin, far from the margin."""
    margin = min((row[0].left for row in rows), default=0)
    fragments = (f for row in rows for f in row if f.left > margin + 7 * f.size)
    return [left - 3 for left, _ in Counter(round(f.left) for f in fragments).most_common(5)]


def _cut(rows: list[Row], gutter: float) -> tuple[int, list[list[Row]]]:
    """How many rows a gutter divides, and the parts in their order. A wide title interrupts it."""
    divided = 0
    parts: list[list[Row]] = [[]]
    for crosses, group in groupby(rows, lambda row: any(f.left < gutter < f.right for f in row)):
        band = list(group)
        left = [part for row in band if (part := [f for f in row if f.left < gutter])]
        right = [part for row in band if (part := [f for f in row if f.left >= gutter])]
        if not crosses and _are_columns(left, right):
            divided += len(band)
            parts += [left, right, []]
        else:
            parts[-1] += band
    return divided, [part for part in parts if part]


def _are_columns(left: list[Row], right: list[Row]) -> bool:
    """Whether the two sides of a gutter are running text, and not a table."""
    if len(left) < 2 or not right:
        return False
    size, top, bottom = right[0][0].size, right[0][0].y, right[-1][0].y
    beside = [row for row in left if top - size < row[0].y < bottom + size]
    words = (median(len(text_of(row).split()) for row in side) for side in (left, right))
    if not beside or min(words) < _MIN_WORDS:
        return False
    if len(beside) > 2 and max(row[-1].order for row in beside) < median(r[0].order for r in right):
        return True  # drawn one after the other
    start, end = min(row[0].left for row in left), max(row[-1].right for row in left)
    if len(left) < 4 and min(row[0].left for row in right) - end < 1.5 * size:
        return False  # wide spaces may line up by chance
    # A column's lines reach its edge, and run on. A table's terms end where they will.
    sample = beside if len(beside) > 2 else left
    full = sum(row[-1].right - start > 0.7 * (end - start) for row in sample)
    running = sum(row[0].text[0].islower() or text_of(row)[-1] == "." for row in sample)
    return 3 * min(full, running) >= len(sample)
