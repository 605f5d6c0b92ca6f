"""The columns of keys, sheets and label tables, and what their cells may hold."""

import math
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import astuple, fields
from pathlib import Path

from polyseme.entries import MAX_NUMBER
from polyseme.errors import InputError
from polyseme.evaluate.study.labels import ERROR_TYPES, WRONG, Labels, Output, Verdict
from polyseme.evaluate.study.wording import split_pos
from polyseme.files.tables import Cell, Record, read_records, write_table
from polyseme.text.words import clean

KEY_COLUMNS = tuple(field.name for field in fields(Output))
JUDGE_COLUMNS = ("judge", "label", "errors", "sense")
TABLE_COLUMNS = (*KEY_COLUMNS[:3], *JUDGE_COLUMNS, *KEY_COLUMNS[3:], "judge_kind")

_ROMAN = {"i": 1, "ii": 2, "iii": 3, "iv": 4}


def fold(name: str) -> str:
    """A typed name without the differences of case, spacing and a final stop."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split()).rstrip(".")


def row_error(path: Path, record: Record, problem: str) -> InputError:
    row = f" (id {record['id']})" if record["id"] else ""
    return InputError(f"{path}, line {record.line}{row}: {problem}")


def parse_output(path: Path, record: Record) -> Output:
    if not record["system"] or not record["word"]:
        raise row_error(path, record, "the system or the word is empty; fill it or delete the row")
    definition = clean(record["definition"])
    return Output(
        system=clean(record["system"]),
        word=clean(record["word"]),
        definition=definition,
        senses_total=parse_count(path, record, "senses_total", least=1),
        id=record["id"].lower(),
        atom=parse_count(path, record, "atom", least=0),
        weight=_parse_number(path, record, "weight"),
        pos=(record["pos"].lower() or None) if "pos" in record.cells else split_pos(definition)[0],
        confidence=_parse_number(path, record, "confidence"),
        rank=parse_count(path, record, "rank", least=1),
    )


def parse_verdict(path: Path, record: Record) -> Verdict | None:
    """What a judge wrote in a row, or None if the label is blank."""
    if record.extra_cells:
        raise row_error(path, record, "more cells than columns; put a list of several in quotes")
    if not record["label"]:
        return None
    label = _ROMAN.get(fold(record["label"])) or _to_float(record["label"])
    if label not in _ROMAN.values():
        raise row_error(path, record, f"unknown label {record['label']!r}; use 1, 2, 3 or 4")
    errors = frozenset(re.sub(r"[ _]", "-", name) for name in _parse_list(record["errors"]))
    if unknown := sorted(errors.difference(ERROR_TYPES)):
        known = ", ".join(ERROR_TYPES)
        raise row_error(path, record, f"unknown error type {unknown[0]!r}; use {known}")
    if label == WRONG:
        return Verdict(WRONG)
    return Verdict(int(label), _parse_list(record["sense"]), errors if label > 1 else frozenset())


def parse_count(path: Path, record: Record, column: str, least: int) -> int | None:
    number = _parse_number(path, record, column)
    if number is None:
        return None
    if number < least or not number.is_integer():
        problem = f"{column} is {record[column]!r}; use a whole number from {least} up"
        raise row_error(path, record, problem)
    return int(number)


def _parse_number(path: Path, record: Record, column: str) -> float | None:
    if not record[column]:
        return None
    number = _to_float(record[column])
    if not abs(number) <= MAX_NUMBER:
        raise row_error(path, record, f"{column} is {record[column]!r}; use a number or nothing")
    return number


def _to_float(cell: str) -> float:
    try:
        return float(cell.replace(",", "."))  # no value here runs to thousands groups
    except ValueError:
        return math.nan


def _parse_list(cell: str) -> frozenset[str]:
    return frozenset(map(fold, re.split("[,;]", cell))) - {"", "-"}


def read_key(path: Path) -> list[Output]:
    records = read_records(path, ("id", "system", "word", "definition"), KEY_COLUMNS)
    return [parse_output(path, record) for record in records]


def write_key(path: Path, outputs: Iterable[Output]) -> None:
    write_table(path, [KEY_COLUMNS, *map(astuple, outputs)], overwrite=False)


def write_labels(path: Path, labels: Labels) -> None:
    """Write the labels joined with their key. Blank rows and unanswered words keep their place."""
    rows: list[list[Cell]] = [list(TABLE_COLUMNS)]
    for judgment in labels.judgments:
        cells = vars(judgment.output) | {
            "judge": judgment.judge,
            "judge_kind": labels.judges[judgment.judge],
        }
        if verdict := judgment.verdict:
            cells["label"] = verdict.label
            cells["errors"] = ",".join(sorted(verdict.errors))
            cells["sense"] = ",".join(sorted(verdict.senses))
        rows.append([cells.get(column) for column in TABLE_COLUMNS])
    write_table(path, rows, overwrite=False)
