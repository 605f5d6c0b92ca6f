"""Reading CSV and TSV in their common dialects, and writing them with formulas escaped."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from polyseme.errors import InputError
from polyseme.files.writing import write_file

type Cell = str | int | float | None

MAX_TEXT_BYTES = 1 << 30
"""A table or a list is read whole."""
HEADER_DEPTH = 20
"""A header is looked for among this many of the first rows that are not empty."""

_SAMPLE_SIZE = 1 << 16
_SEP_LINE = re.compile(r'"?sep=([,;|\t])"?[,;\t]*(?=\n|$)', re.IGNORECASE)  # Excel's convention
# Text that already opens with apostrophes gets one more, so that reading always takes one off.
_FORMULA = re.compile(r"'*\s*[=+\-@]")


@dataclass(frozen=True)
class Row:
    line: int
    """The line of the file on which the row starts, from 1."""
    cells: tuple[str, ...]
    """Without surrounding space."""

    @property
    def filled(self) -> int:
        """How many cells are not empty."""
        return sum(map(bool, self.cells))


@dataclass(frozen=True)
class Record:
    """A row below a header. `record[name]` is empty where the cell or its column is missing."""

    line: int
    cells: Mapping[str, str]
    """A cell for each wanted column that the header has."""
    extra_cells: tuple[str, ...] = ()
    """Filled cells to the right of the header, the mark of a separator that was not quoted."""

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")


def read_text(path: Path) -> str:
    """The text of a UTF-8 file, with or without a byte order mark."""
    try:
        _check_size(path.stat().st_size, str(path))
        with path.open("rb") as file:
            return stream_text(file, str(path))
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}; check the path") from None


def stream_text(stream: IO[bytes], name: str) -> str:
    """Like `read_text`, for a stream that might never end."""
    remedy = 'is not UTF-8 text; save it as UTF-8 (in a spreadsheet, as "CSV UTF-8")'
    data = bytearray()
    while chunk := stream.read(1 << 20):
        data += chunk
        _check_size(len(data), name)
        if b"\0" in chunk:
            raise InputError(f"{name} {remedy}")
    try:
        return data.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError:
        raise InputError(f"{name} {remedy}") from None


def read_rows(path: Path) -> list[Row]:
    """The filled rows, titles and header included, of a comma, semicolon or tab file."""
    return parse_table(read_text(path), path)[0]


def parse_table(text: str, path: Path) -> tuple[list[Row], str]:
    """The rows in a file's text, and its separator."""
    if stated := _SEP_LINE.match(text):
        separator, text = stated[1], text[stated.end() :]  # its line end stays, for the numbering
    else:
        separator = _separator(text[:_SAMPLE_SIZE])
    quoted = separator != "\t" or quotes_are_syntax(text)
    return list(_parse(text, separator, path, quoted=quoted)), separator


def column_name(header: str) -> str:
    """`senses_total` for `Senses total`."""
    return re.sub(r"[\s_-]+", "_", header.casefold())


def header_cells(row: Row, name: str, aliases: Mapping[str, str] | None = None) -> list[str]:
    """The cells of a row that could head a column. Its own name outranks its `aliases`."""
    exact = [cell for cell in row.cells if column_name(cell) == name]
    return exact or [c for c in row.cells if aliases and aliases.get(column_name(c)) == name]


def find_header(
    rows: Sequence[Row], required: Collection[str], aliases: Mapping[str, str] | None = None
) -> int | None:
    """The index of the first row that names every required column.

    Names are given in lower case with underscores, and match headers such as `Senses total`.
    `aliases` maps further headers to names.
    """
    for index, row in enumerate(rows[:HEADER_DEPTH]):
        if all(header_cells(row, name, aliases) for name in required):
            return index
    return None


def find_records(
    rows: Sequence[Row],
    required: Collection[str],
    optional: Collection[str] = (),
    aliases: Mapping[str, str] | None = None,
) -> list[Record] | None:
    """The rows below the header, without its repeats; None if there is no header."""
    if (index := find_header(rows, required, aliases)) is None:
        return None
    header = rows[index]
    places = {
        name: header.cells.index(cells[0])
        for name in (*required, *optional)
        if (cells := header_cells(header, name, aliases))
    }
    body = (row for row in rows[index + 1 :] if row.cells != header.cells)
    return [_record(row, places, len(header.cells)) for row in body]


def read_records(
    path: Path, required: Collection[str], optional: Collection[str] = ()
) -> list[Record]:
    """The records of a table that must have a header."""
    records = find_records(read_rows(path), required, optional)
    if records is None:
        raise InputError(f"{path} has no header; it needs the columns {', '.join(required)}")
    return records


def format_table(rows: Iterable[Sequence[Cell]], separator: str = ",") -> str:
    """Rows as text. Text that a spreadsheet would take for a formula gets a leading apostrophe."""
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator).writerows(
        ["'" + cell if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row]
        for row in rows
    )
    return buffer.getvalue()


def write_table(path: Path, rows: Iterable[Sequence[Cell]], *, overwrite: bool = True) -> None:
    """Write rows as CSV, or with tabs if the name ends in `.tsv`."""
    text = format_table(rows, "\t" if path.suffix.lower() == ".tsv" else ",")
    write_table_text(path, text, overwrite=overwrite)


def write_table_text(path: Path, text: str, *, overwrite: bool = True) -> None:
    """Write what `format_table` gave."""
    # Excel reads a CSV file as UTF-8 only if it has the byte order mark.
    data = text.encode("utf-8" if path.suffix.lower() == ".tsv" else "utf-8-sig")
    write_file(path, data, overwrite=overwrite)


def _check_size(size: int, name: str) -> None:
    if size > MAX_TEXT_BYTES:
        raise InputError(f"{name} is over {MAX_TEXT_BYTES:,} bytes long; split it")


def _separator(sample: str) -> str:
    """The mark that divides the most lines. One that a space follows is more likely prose."""
    lines = re.sub(r'"[^"\t\n]*"', '""', sample).split("\n")

    def support(mark: str) -> tuple[int, int]:
        tight = re.compile(mark if mark == "\t" else mark + "(?! )")
        return sum(bool(tight.search(x)) for x in lines), sum(mark in x for x in lines)

    return max("\t;,", key=support) if any(mark in sample for mark in ";,") else "\t"


def quotes_are_syntax(text: str) -> bool:
    """Spreadsheets quote the cells of a tab file, whereas scripts write quotes as they come."""
    try:
        rows = csv.reader(io.StringIO(text), delimiter="\t", strict=True)
        return not any("\t" in cell and "\n" in cell for row in rows for cell in row)
    except csv.Error:
        return False


def _parse(text: str, separator: str, path: Path, *, quoted: bool) -> Iterator[Row]:
    reader = csv.reader(
        io.StringIO(text),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    line = 1
    try:
        for raw in reader:
            cells = tuple(_unescape_formula(cell.strip()) for cell in raw)
            if any(cells):
                yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{path}, line {line}: a cell is wrongly quoted or too long ({error}); "
            "put the whole cell in quotes and double the quotes inside it"
        ) from None


def _unescape_formula(cell: str) -> str:
    return cell[1:].lstrip() if cell.startswith("'") and _FORMULA.match(cell) else cell


def _record(row: Row, places: Mapping[str, int], width: int) -> Record:
    cells = row.cells
    named = {name: cells[place] if place < len(cells) else "" for name, place in places.items()}
    return Record(row.line, named, tuple(filter(None, cells[width:])))
