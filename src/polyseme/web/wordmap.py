"""Laying out the map of near words so that no label covers another."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from polyseme.web.views import Point

WIDTH, LINE, MIN_LINES = 360, 20, 14
_LETTER, _MARK, _MARGIN, _STEP = 7.2, 26, 8, 6
_MAX_LETTERS = 30


@dataclass(frozen=True)
class Label:
    point: Point
    text: str
    x: int
    y: int


@dataclass(frozen=True)
class WordMap:
    width: int
    height: int
    labels: list[Label]


def layout_labels(points: Sequence[Point]) -> WordMap:
    """Put each word, in turn, at the free place that is nearest to its point."""
    lines = max(MIN_LINES, len(points) * 3 // 5)
    taken = np.zeros((lines, (WIDTH - 2 * _MARGIN) // _STEP), bool)  # [line, column]
    labels = []
    for point in points:
        text = point.word if len(point.word) <= _MAX_LETTERS else f"{point.word[:_MAX_LETTERS]}…"
        span = int((_MARK + _LETTER * len(text)) / _STEP) + 1
        blocked = np.lib.stride_tricks.sliding_window_view(taken, span, axis=1).any(axis=2)
        free = np.argwhere(~blocked)
        if not len(free):  # the list of senses beside the map still has the word
            continue
        wanted = np.array([point.y, point.x]) * (np.array(blocked.shape) - 1)
        line, column = free[(((free - wanted) * (LINE, _STEP)) ** 2).sum(axis=1).argmin()].tolist()
        taken[line, column : column + span] = True
        labels.append(Label(point, text, _MARGIN + column * _STEP, _MARGIN + line * LINE))
    return WordMap(WIDTH, lines * LINE + 2 * _MARGIN, labels)
