"""One file of a judge's sheet: its rows, and writing a label into one of them."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from polyseme.errors import InputError
from polyseme.evaluate.study.columns import parse_verdict
from polyseme.files.cells import replace_cells
from polyseme.files.tables import (
    Record,
    Row,
    column_name,
    find_records,
    parse_table,
    write_table_text,
)
from polyseme.review.errors import SaveError
from polyseme.text.words import clean

_ANSWERS = ("label", "sense", "errors")
_COLUMNS = ("id", "word", "definition", *_ANSWERS)


@dataclass(frozen=True)
class SheetRow:
    """A row as its judge sees it."""

    id: str
    word: str
    definition: str
    references: str
    """A dictionary's definitions of the word, where the sheet has them."""
    label: int | None
    sense: str
    errors: tuple[str, ...]
    revision: int
    """Names this state of the row. A label must give the revision that it was made on."""


@dataclass(frozen=True)
class SheetFile:
    """It is parsed once, so that a label costs only the work on its row."""

    path: Path
    text: str
    """As `read_text` gives it."""
    separator: str
    header: Sequence[str]
    rows: dict[int, SheetRow]
    """By the line on which each starts."""

    @classmethod
    def of(cls, path: Path, text: str) -> Self:
        table, separator = parse_table(text, path)
        records = _records(path, table)
        headers = ([column_name(cell) for cell in row.cells] for row in table)
        header = next(names for names in headers if set(_COLUMNS) <= set(names))
        references = {clean(r["word"]): r["references"] for r in records if r["references"]}
        rows = {record.line: _row(path, record, references) for record in records}
        return cls(path, text, separator, header, rows)

    def labelled(self, line: int, answers: dict[str, str]) -> Self:
        """Fill a row in the file, and leave the rest of it as it is."""
        cells = {self.header.index(column): answer for column, answer in answers.items()}
        as_saved = self.path.read_bytes().decode("utf-8-sig")
        written = replace_cells(as_saved, self.separator, line, cells)
        try:
            write_table_text(self.path, written)
        except InputError as error:
            raise SaveError(
                f"cannot write {self.path}; check that it is writable and that its disk has room"
            ) from error
        text, old = written.replace("\r\n", "\n").replace("\r", "\n"), self.rows[line]
        if text.count("\n") != self.text.count("\n"):  # an old answer took several lines
            return self.of(self.path, text)
        given = {"id": old.id, "word": old.word, "definition": old.definition}
        new = _row(self.path, Record(line, given | answers), {old.word: old.references})
        return replace(self, text=text, rows=self.rows | {line: new})


def _records(path: Path, rows: Sequence[Row]) -> list[Record]:
    records = find_records(rows, _COLUMNS, ("references", "system")) or []
    records = [record for record in records if record["id"] and record["definition"]]
    if not records or "system" in records[0].cells:
        raise InputError(
            f"{path} is not a blind sheet with the columns {', '.join(_COLUMNS)}; "
            "pass one that study new wrote"
        )
    return records


def _row(path: Path, record: Record, references: dict[str, str]) -> SheetRow:
    word, verdict = clean(record["word"]), parse_verdict(path, record)
    return SheetRow(
        id=record["id"],
        word=word,
        definition=record["definition"],
        references=references.get(word, ""),
        label=verdict.label if verdict else None,
        sense=", ".join(sorted(verdict.senses)) if verdict else "",
        errors=tuple(sorted(verdict.errors)) if verdict else (),
        revision=revision_of(record.cells),
    )


def revision_of(answers: Mapping[str, str]) -> int:
    return zlib.crc32("\n".join(answers[column] for column in _ANSWERS).encode())
