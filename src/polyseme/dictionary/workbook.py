"""Excel workbooks, whose sheets are read as tables."""

import warnings
from collections.abc import Iterator
from typing import IO, Any

from polyseme.dictionary.columns import ALIASES, REQUIRED
from polyseme.dictionary.table import to_glosses, to_records
from polyseme.entries import Gloss
from polyseme.errors import InputError
from polyseme.files.tables import MAX_TEXT_BYTES, Row, find_header
from polyseme.files.unpacking import check_zip
from polyseme.progress import log

SUFFIXES = {".xlsx", ".xlsm"}
MAX_ROWS = 1 << 20  # Excel's own limit
MAX_COLUMNS = 256
"""Further columns are not read: formatting alone can stretch every row to 16,384 cells."""


def read_workbook(file: IO[bytes], source: str) -> list[Gloss]:
    """The glosses on every visible sheet with a header, or else on the first that is filled."""
    sheets = read_sheets(file, source)
    if not sheets:
        raise InputError(f"{source} has no filled sheet; give each row a word and a definition")
    chosen = [title for title, rows in sheets.items() if _has_body(rows)] or [*sheets][:1]
    if others := [title for title in sheets if title not in chosen]:
        log.warning(
            f"{source}: sheets skipped for having no rows under the headers word and definition: "
            + ", ".join(map(repr, others))
        )
    glosses = []
    for title in chosen:
        place = f"{source}, sheet {title!r}"
        glosses += to_glosses(to_records(sheets[title], place), place)
    return glosses


def read_sheets(file: IO[bytes], source: str) -> dict[str, list[Row]]:
    """The rows of each sheet that is visible and not empty."""
    import openpyxl

    try:
        check_zip(file, source, MAX_TEXT_BYTES)
        with warnings.catch_warnings(action="ignore"):  # about styles and rules that it drops
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
            visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            return {sheet.title: rows for sheet in visible if (rows := list(_rows(sheet)))}
    except InputError, MemoryError:
        raise
    except Exception as error:  # the zip, the XML parser and openpyxl's own checks share no base
        raise InputError(
            f"{source} is not a whole .xlsx workbook, or has a password; "
            "open it and save it again as .xlsx or CSV"
        ) from error


def _has_body(rows: list[Row]) -> bool:
    header = find_header(rows, REQUIRED, ALIASES)
    return header is not None and header + 1 < len(rows)


def _rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs state a size of one cell, which would end the reading
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        if number > MAX_ROWS:  # openpyxl would count its way up to any row number
            raise ValueError("more rows than a sheet can have")
        if any(cells := tuple(map(_text, values[:MAX_COLUMNS]))):
            yield Row(number, cells)


def _text(value: object) -> str:
    if isinstance(value, bool):  # a spreadsheet makes one of the typed word `true`
        return str(value).lower()
    # openpyxl leaves a carriage return as the file spells it.
    return "" if value is None else str(value).replace("_x000D_", "").strip()
