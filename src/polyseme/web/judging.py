"""Labelling a study's sheets in place. The key is read only to score a finished judge."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from polyseme.errors import InputError
from polyseme.evaluate.study.columns import fold, parse_verdict
from polyseme.evaluate.study.labels import ERROR_TYPES, WRONG, grouped
from polyseme.evaluate.study.reading import read_labels
from polyseme.evaluate.study.scores import Scores, score
from polyseme.evaluate.study.sheets import INSTRUCTIONS_FILE, KEY_FILE, SHEETS_FOLDER
from polyseme.files.tables import (
    Record,
    Row,
    column_name,
    find_records,
    format_table,
    parse_table,
    read_text,
    write_table_text,
)
from polyseme.review.database import LOCK_TIMEOUT
from polyseme.review.errors import ConflictError, MissingError, SaveError
from polyseme.text.words import clean

MAX_TAG = 100  # characters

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
class Scheme:
    """When each label and each error type is given, in the words of the judges' instructions."""

    labels: dict[int, str]
    errors: dict[str, str]


@cache
def scheme() -> Scheme:
    text = files("polyseme.evaluate.study").joinpath(INSTRUCTIONS_FILE).read_text("utf-8")
    labels = re.findall(r"(?m)^\| (\d) \| (.+) \|$", text)
    errors = re.findall(r"(?m)^\| \w+ \| `(.+)` \| (.+) \|$", text)
    return Scheme({int(label): when for label, when in labels}, dict(errors))


@dataclass(frozen=True)
class _Sheet:
    """One file, parsed and formatted once, so that a label costs only the work on its row."""

    path: Path
    text: str
    separator: str
    header: Sequence[str]
    cells: dict[int, tuple[str, ...]]
    """Each row as it was read, under its line then. `lines` and `rows` have the same keys."""
    lines: dict[int, str]
    rows: dict[int, SheetRow]

    @classmethod
    def of(cls, path: Path, text: str) -> Self:
        table, separator = parse_table(text, path)
        records = _records(path, table)
        headers = ([column_name(cell) for cell in row.cells] for row in table)
        header = next(names for names in headers if set(_COLUMNS) <= set(names))
        references = {clean(r["word"]): r["references"] for r in records if r["references"]}
        cells = {row.line: row.cells for row in table}
        lines = {row.line: format_table([row.cells], separator) for row in table}
        rows = {record.line: _row(path, record, references) for record in records}
        return cls(path, text, separator, header, cells, lines, rows)

    def labelled(self, line: int, answers: dict[str, str]) -> Self:
        """Fill a row in the file, and keep every other cell."""
        own = [*self.cells[line], *[""] * (len(self.header) - len(self.cells[line]))]
        for column, answer in answers.items():
            own[self.header.index(column)] = answer
        lines = self.lines | {line: format_table([own], self.separator)}
        text, old = "".join(lines.values()), self.rows[line]
        record = Record(line, {column: own[self.header.index(column)] for column in _COLUMNS})
        rows = self.rows | {line: _row(self.path, record, {old.word: old.references})}
        try:
            write_table_text(self.path, text)
        except InputError as error:
            raise SaveError(
                f"cannot write {self.path}; check that it is writable and that its disk has room"
            ) from error
        return replace(self, text=text.replace("\r\n", "\n"), lines=lines, rows=rows)


class Study:
    """The sheets that people are to fill: those in a study's folder, or a single one."""

    def __init__(self, path: Path) -> None:
        sheets = _sheets(path) if path.is_dir() else [path]
        # Labels on a model's sheet would be reported as a model's.
        own = [sheet for sheet in sheets if not re.search(r"\bmodel-\d", sheet.name.lower())]
        if not own:
            raise InputError(f"{path} has no sheet for a person; run study new with --people 1")
        self.judges = grouped(own, lambda sheet: sheet.name.split(".")[0])
        self._read: dict[Path, _Sheet] = {}
        for judge in self.judges:
            self.rows(judge)

    def rows(self, judge: str) -> list[SheetRow]:
        """The rows of all the parts of a judge's sheet, as they are on the disk now."""
        return [row for path in self._parts(judge) for row in self._sheet(path).rows.values()]

    def label(
        self, judge: str, id: str, revision: int, label: int, sense: str, errors: Sequence[str]
    ) -> None:
        """Write a label into the sheet, unless the row has changed since `revision`."""
        answers = _answers(label, sense, errors)
        for path in self._parts(judge):
            try:
                with FileLock(path.with_name(f".{path.name}.lock"), timeout=LOCK_TIMEOUT):
                    if self._label(path, id, revision, answers):
                        return
            except OSError as error:
                cause = "it is locked" if isinstance(error, Timeout) else error.strerror
                raise SaveError(f"cannot write {path}: {cause}; mend that, and try again") from None
        raise MissingError(f"the sheet of {judge} has no row {id!r}; load the page again")

    def scores(self, judge: str) -> Scores:
        """The systems' scores by one judge, who must have finished: they name the systems."""
        if blank := sum(row.label is None for row in self.rows(judge)):
            raise ConflictError(f"{blank:,} rows have no label; the scores come once all have one")
        return score(read_labels(self._parts(judge), judge_kind="person"))

    def _sheet(self, path: Path) -> _Sheet:
        text, sheet = read_text(path), self._read.get(path)
        if sheet is None or sheet.text != text:
            self._read[path] = sheet = _Sheet.of(path, text)
        return sheet

    def _label(self, path: Path, id: str, revision: int, answers: dict[str, str]) -> bool:
        """Fill a row if this file has it."""
        sheet = self._sheet(path)
        line = next((line for line, row in sheet.rows.items() if row.id == id), None)
        if line is None:
            return False
        if sheet.rows[line].revision != revision:
            raise ConflictError(
                "this row was labelled elsewhere, perhaps in another tab; look again"
            )
        self._read[path] = sheet.labelled(line, answers)
        return True

    def _parts(self, judge: str) -> list[Path]:
        if judge not in self.judges:
            raise MissingError(f"no sheet is named {judge!r}; choose from {', '.join(self.judges)}")
        return self.judges[judge]


def _sheets(folder: Path) -> list[Path]:
    folder = folder / SHEETS_FOLDER if (folder / SHEETS_FOLDER).is_dir() else folder
    found = (p for p in folder.glob("[!.~]*") if p.suffix.lower() in (".csv", ".tsv"))
    return sorted((p for p in found if p.name != KEY_FILE), key=lambda p: (len(p.name), p.name))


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
        revision=_revision(record),
    )


def _revision(record: Record) -> int:
    return zlib.crc32("\n".join(record[column] for column in _ANSWERS).encode())


def _answers(label: int, sense: str, errors: Sequence[str]) -> dict[str, str]:
    sense = fold(sense)
    if not 1 <= label <= WRONG:
        raise InputError("choose a label from 1 to 4")
    if label != WRONG and not (re.search(r"\w", sense) and sense.isprintable()):
        raise InputError("labels 1 to 3 need a sense; name it with a short word of your choice")
    if len(sense) > MAX_TAG:
        raise InputError(f"name the sense in at most {MAX_TAG} characters")
    if not set(errors) <= set(ERROR_TYPES):
        raise InputError(f"choose error types from {', '.join(ERROR_TYPES)}")
    return {
        "label": str(label),
        "sense": "" if label == WRONG else sense,
        "errors": ";".join(sorted(set(errors))) if 1 < label < WRONG else "",
    }
