"""Changing some cells of a table's text, and no other character of it."""

import re
from collections.abc import Mapping

from polyseme.files.tables import format_table, quotes_are_syntax

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)")


def replace_cells(text: str, separator: str, line: int, cells: Mapping[int, str]) -> str:
    """Put new cells, given by their places, into the row that starts on a line (from 1)."""
    start = 0
    for _, earlier in zip(range(line - 1), _LINE.finditer(text), strict=False):
        start = earlier.end()
    quoted = separator != "\t" or quotes_are_syntax(text.replace("\r", "\n"))
    plain = f"[^{re.escape(separator)}\r\n]*"
    cell = re.compile(f' *"(?:[^"]|"")*"|{plain}' if quoted else plain)
    row, end = [], start - 1
    while end < start or text.startswith(separator, end):
        found = cell.match(text, end + 1)
        assert found, "a cell may be empty"
        row.append(found[0])
        end = found.end()
    row += [""] * (max(cells) + 1 - len(row))
    for place, value in cells.items():
        written = format_table([[value]], separator).removesuffix("\r\n") if value else ""
        needless = not quoted and written.startswith('"')
        row[place] = written[1:-1].replace('""', '"') if needless else written
    return text[:start] + separator.join(row) + text[end:]
