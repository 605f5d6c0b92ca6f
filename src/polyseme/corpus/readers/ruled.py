"""Tables drawn with characters, as in reStructuredText."""

import re
from collections.abc import Iterator
from itertools import pairwise, zip_longest

type Row = tuple[int, list[str]]
"""The number of its first line, and its cells."""

GRID_RULE = re.compile(r"\+[-=]{2}")
SIMPLE_RULE = re.compile(r"\s*={2,}(?: +=+)+$")


def grid_rows(first: int, lines: list[str]) -> Iterator[Row]:
    """The rows of a table with `|` between its cells and a rule under each row."""
    pieces: list[list[str]] = []
    for number, line in enumerate([*lines, "+--"], first):
        if not GRID_RULE.match(line := line.strip()):
            pieces.append(line.strip("|").split("|"))
        elif pieces:
            if not line.startswith("+="):  # which is under the names of the columns
                yield number - len(pieces), _cells(pieces)
            pieces = []


def simple_rows(first: int, lines: list[str], rule: str) -> Iterator[Row]:
    """The rows of a table whose columns are those of a rule. An empty first cell continues one."""
    starts = [0, *[column.start() for column in re.finditer("=+", rule)][1:]]
    pieces: list[list[str]] = []
    for number, line in enumerate([*lines, rule], first):
        cells = [line[start:end] for start, end in pairwise([*starts, len(line)])]
        if pieces and cells[0].strip():
            yield number - len(pieces), _cells(pieces)
            pieces = []
        if line.strip("=- "):
            pieces.append(cells)


def _cells(pieces: list[list[str]]) -> list[str]:
    columns = zip_longest(*pieces, fillvalue="")
    return ["\n".join(map(str.strip, column)).strip() for column in columns]
