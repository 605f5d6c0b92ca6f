"""The formats for spreadsheets, with a row for each definition: CSV, TSV and xlsx."""

import codecs
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import Any, BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

from polyseme.dictionary.table import BREAK
from polyseme.entries import Definition, Entry, Usage
from polyseme.export.glossary import Glossary, confidence, headword, write_and_flush
from polyseme.files.tables import Cell, format_table
from polyseme.progress import log

MAX_CELL_LENGTH, MAX_ROWS = 32_767, 1_048_576
"""Excel's limits."""

_WIDTHS = {
    "word": 20,
    "pos": 10,
    "definition": 60,
    "status": 16,
    "confidence": 11,
    "neighbors": 36,
    "usages": 60,
    "usage_sources": 28,
    "field": 16,
    "base_form": 14,
    "variants": 24,
    "abbreviations": 14,
    "basis": 18,
    "note": 30,
    "usage_headings": 28,
    "language": 10,
    "usage_label": 12,
}
_COLUMNS = tuple(_WIDTHS)


def write_csv(glossary: Glossary, file: BinaryIO) -> None:
    file.write(codecs.BOM_UTF8)  # without which Excel does not read the file as UTF-8
    write_and_flush([format_table([_COLUMNS])], file)
    write_and_flush((format_table(_rows(entry, glossary)) for entry in glossary.entries), file)


def write_tsv(glossary: Glossary, file: BinaryIO) -> None:
    """Each row is one line, for the tools that split a file at tabs and line ends."""
    write_and_flush([format_table([_COLUMNS], "\t")], file)
    tables = (_rows(entry, glossary, f" {BREAK} ") for entry in glossary.entries)
    write_and_flush((format_table(rows, "\t") for rows in tables), file)


def write_xlsx(glossary: Glossary, file: BinaryIO) -> None:
    rows = (row for entry in glossary.entries for row in _rows(entry, glossary))
    write_workbook(rows, _WIDTHS, "Glossary", glossary.title, file)


def write_workbook(
    rows: Iterator[list[Cell]], widths: Mapping[str, int], name: str, title: str, file: BinaryIO
) -> None:
    """`widths` has the columns, and `name` is the sheet's."""
    from lxml.etree import SerialisationError
    from openpyxl import Workbook
    from openpyxl.writer.excel import ExcelWriter

    book = Workbook(write_only=True)  # which keeps the rows in a temporary file
    book.properties.creator, book.properties.title = "polyseme", title
    try:
        _fill(book.create_sheet(name), rows, widths)
        for number, first in enumerate(rows, 2):  # those that did not fit
            _fill(book.create_sheet(f"{name} {number}"), chain([first], rows), widths)
        with ZipFile(file, "w", ZIP_DEFLATED) as archive:  # `book.save` would not close it on error
            ExcelWriter(book, archive).write_data()
    except SerialisationError as error:
        raise OSError(f"{error} in the folder for temporary files (TMPDIR)") from error
    finally:
        for sheet in book.worksheets:
            with suppress(Exception):  # one that is left open prints a traceback at exit
                sheet.close()


def _fill(sheet: Any, rows: Iterator[list[Cell]], widths: Mapping[str, int]) -> None:
    """Take as many of the rows as a sheet can hold."""
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter

    sheet.freeze_panes = "B2"
    for number, width in enumerate(widths.values(), 1):
        sheet.column_dimensions[get_column_letter(number)].width = width
    sheet.append(_cells(sheet, widths, font=Font(bold=True)))
    wrapped, height = Alignment(wrap_text=True, vertical="top"), 1
    for row in islice(rows, MAX_ROWS - 1):
        if any(len(str(value)) > MAX_CELL_LENGTH for value in row):
            log.warning(f"{row[0]!r:.40}: a cell was cut at {MAX_CELL_LENGTH:,} characters")
        sheet.append(_cells(sheet, row, alignment=wrapped))
        height += 1
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(widths))}{height}"


def _rows(entry: Entry, glossary: Glossary, between: str = "\n") -> list[list[Cell]]:
    """An entry with no definition keeps a row, with its note and its best passages."""
    shared: dict[str, Cell] = {
        "word": headword(entry),
        "field": glossary.field,
        "base_form": entry.base_form,
        "variants": "; ".join(entry.variants) or None,
        "abbreviations": "; ".join(entry.abbreviations) or None,
        "note": entry.note,
        "language": glossary.language,
    }
    records = [_definition_cells(d) | _usage_cells(d.usages, between) for d in entry.definitions]
    records = records or [_usage_cells(entry.usages, between)]
    return [list(map((shared | record).get, _COLUMNS)) for record in records]


def _definition_cells(definition: Definition) -> dict[str, Cell]:
    return {
        "pos": definition.pos,
        "definition": definition.text,
        "status": definition.status,
        "confidence": float(confidence(definition)),
        "neighbors": ", ".join(definition.neighbors) or None,
        "basis": definition.basis,
        "usage_label": definition.usage_label,
    }


def _usage_cells(usages: Sequence[Usage], between: str) -> dict[str, Cell]:
    """Three cells whose lines correspond."""
    columns = {
        "usages": [usage.text for usage in usages],
        "usage_sources": [usage.location for usage in usages],
        "usage_headings": [usage.heading or "" for usage in usages],
    }
    return {name: between.join(lines) if any(lines) else None for name, lines in columns.items()}


def _cells(sheet: Any, values: Iterable[Cell], **style: Any) -> list[Any]:
    from openpyxl.cell import WriteOnlyCell

    cells = [WriteOnlyCell(sheet, value) for value in values]
    for cell in cells:
        for name, setting in style.items():
            setattr(cell, name, setting)
        if isinstance(cell.value, str):
            cell.data_type = "s"  # openpyxl takes `=1+1` for a formula, and `#N/A` for an error
            cell.quotePrefix = True  # so that it is still text after the cell has been edited
    return cells
