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
    if len(left) < 2 or not right or left[-1][0].y < right[0][0].y - right[0][0].size:
        return False
    words = (median(len(text_of(row).split()) for row in side) for side in (left, right))
    if min(words) < _MIN_WORDS:
        return False
    start, end = min(row[0].left for row in left), max(row[-1].right for row in left)
    gap = min(row[0].left for row in right) - end
    if len(left) < 4 and gap < 1.5 * left[0][0].size:  # wide spaces may line up by chance
        return False
    # A column's lines reach its edge and run on. A table's terms end where they will.
    width = end - start
    full = sum(row[-1].right - start > 0.75 * width for row in left)
    runs_on = width > 15 * left[0][0].size or any(row[0].text[0].islower() for row in left)
    is_wide = width > 0.4 * (max(row[-1].right for row in right) - start)
    return 3 * full >= len(left) and runs_on and (is_wide or len(left) > 0.7 * len(right))
