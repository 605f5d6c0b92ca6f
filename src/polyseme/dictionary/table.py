"""Tables of word and definition."""

import re
from collections.abc import Sequence
from pathlib import Path

from polyseme.dictionary.columns import ALIASES, HEADERS, REQUIRED, guess_columns, name_columns
from polyseme.dictionary.pos import is_pos, part_of_speech
from polyseme.entries import Gloss
from polyseme.errors import InputError
from polyseme.files.tables import Record, Row, find_header, find_records, read_rows
from polyseme.progress import log
from polyseme.text.words import tidy, tidy_all

BREAK = "¶"
"""Stands for a line end between the examples in a cell, where a row must stay on one line."""

_TOTAL = re.compile(r"(grand )?totals?[ :]*[\d,. ]*", re.IGNORECASE)


def read_glosses(path: str | Path, *, keep_empty: bool = False) -> list[Gloss]:
    """The rows of a CSV or TSV table. Those with no definition are skipped unless `keep_empty`."""
    path = Path(path)
    if path.suffix.lower() in {".json", ".jsonl", ".xml", ".html"}:
        raise InputError(f"{path} is not a table; pass word and definition as CSV or TSV")
    records = to_records(read_rows(path), str(path))
    if spilt := next((record for record in records if record.extra_cells), None):
        raise InputError(
            f"{path}, line {spilt.line}: more cells than the table has columns; "
            "put quotes around a cell that holds the separator"
        )
    return to_glosses(records, str(path), keep_empty=keep_empty)


def to_records(rows: Sequence[Row], source: str) -> list[Record]:
    """The rows below the header; with no header, all rows, in the layout that they suggest."""
    index = find_header(rows, REQUIRED, ALIASES)
    if index is None:
        header = Row(0, guess_columns([row for row in rows if row.filled > 1], source))
        return find_records([header, *rows], REQUIRED, HEADERS) or []
    name_columns(rows[index], source)  # refuses a header that can be read in two ways
    if lost := [above.line for above in rows[:index] if above.filled > 1]:
        log.warning(f"{source}: line {lost[0]} is above the header, and was not read")
    return find_records(rows[index:], REQUIRED, HEADERS, ALIASES) or []


def to_glosses(records: Sequence[Record], source: str, *, keep_empty: bool = False) -> list[Gloss]:
    """The glosses of some records, with a warning for whatever is not read."""
    kept = [r for r in records if r["word"] and (r["definition"] or keep_empty)]
    if orphan := next((r for r in records if r["definition"] and not r["word"]), None):
        raise InputError(
            f"{source}, line {orphan.line}: a definition with no word; repeat the word on each row"
        )
    if not kept:
        raise InputError(f"{source} has no definitions; give each row a word and a definition")
    check_last_row(source, kept[-1].line, kept[-1]["word"], kept[-1]["definition"])
    if skipped := len(records) - len(kept):
        log.warning(f"{source}: rows skipped for having no definition: {skipped:,}")
    if unknown := sorted(cell for cell in {r["pos"] for r in kept} if not is_pos(cell)):
        log.warning(f"{source}: not read as parts of speech: {', '.join(map(repr, unknown[:5]))}")
    return [_gloss(record) for record in kept]


def check_last_row(source: str, line: int, word: str, beside: str) -> None:
    """Refuse a row that may be a spreadsheet's sum. `beside` is its other cells."""
    if _TOTAL.fullmatch(word) and not word.islower() and not any(map(str.isalpha, beside)):
        raise InputError(
            f"{source}, line {line}: {word!r} could be the table's sum, or a word; "
            "delete the row, or write the word in lower case"
        )


def _gloss(record: Record) -> Gloss:
    return Gloss(
        word=tidy(record["word"]),
        text=tidy(record["definition"]),
        pos=part_of_speech(record["pos"]),
        examples=_items(record["example"], f"[\n{BREAK}]"),
        field=tidy(record["field"]) or None,
        related=_items(record["related"], r"[\n,;|]"),
        concept=tidy(record["concept_id"]) or None,
    )


def _items(cell: str, separators: str) -> tuple[str, ...]:
    return tidy_all(re.split(separators, cell)) if cell else ()
