"""Lists of words: plain text, one column of a table or workbook, or one key of JSON Lines."""

import io
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from polyseme.dictionary.columns import ALIASES
from polyseme.dictionary.jsonl import is_jsonl, read_objects
from polyseme.dictionary.table import check_last_row
from polyseme.dictionary.workbook import SUFFIXES, read_sheets
from polyseme.errors import InputError
from polyseme.files.tables import (
    Row,
    find_header,
    header_cells,
    read_rows,
    read_text,
    stream_text,
)
from polyseme.progress import log
from polyseme.text.words import clean, tidy

MAX_WORD_LENGTH = 500

# Above a single column, other aliases, such as `name`, are words of the list.
_LIST_ALIASES = dict.fromkeys(("words", "term", "terms", "headword"), "word")

type _Numbered = Iterator[tuple[int, str]]


def read_words(path: str | Path) -> list[str]:
    """The words or phrases of a list with one on each line. The path `-` is standard input.

    A file named `.csv`, `.tsv` or `.xlsx` is a table, with a header if it has several columns.
    """
    source = "standard input" if str(path) == "-" else str(path)
    words = []
    for number, line in _lines(path, source):
        word = clean(line)
        if len(word) > MAX_WORD_LENGTH or "\t" in word:
            fault = "several columns" if "\t" in word else f"over {MAX_WORD_LENGTH} characters"
            raise InputError(f"{source}, line {number}: {fault}; put one word on each line")
        if word:
            words.append(word)
    return words


def _lines(path: str | Path, source: str) -> _Numbered:
    suffix = Path(path).suffix.lower()
    if suffix in {".csv", ".tsv"}:
        return _word_column(read_rows(Path(path)), source)
    if suffix in SUFFIXES:
        return _word_column(_only_sheet(Path(path)), source)
    text = stream_text(sys.stdin.buffer, source) if str(path) == "-" else read_text(Path(path))
    if is_jsonl(suffix, text[:256].encode()):
        return _word_values(text, source)
    return enumerate(text.splitlines(), 1)


def _only_sheet(path: Path) -> list[Row]:
    try:
        with path.open("rb") as file:
            sheets = read_sheets(file, str(path))
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}; check the path") from None
    if len(sheets) > 1:
        raise InputError(f"{path} has {len(sheets)} filled sheets; hide all but that of the words")
    return next(iter(sheets.values()), [])


def _word_values(text: str, source: str) -> _Numbered:
    for number, data in read_objects(io.BytesIO(text.encode()), source):
        if not isinstance(word := data.get("word", data.get("term")), str):
            raise InputError(f'{source}, line {number}: no word; give it as "word" or "term"')
        yield number, tidy(word)


def _word_column(rows: Sequence[Row], source: str) -> _Numbered:
    wide = [row for row in rows if row.filled > 1]
    header = _header(rows, source, ALIASES if wide else _LIST_ALIASES)
    if header:
        rows = [row for row in rows if row.line > header.line]
        wide = [row for row in wide if row.line >= header.line]
    width = len(header.cells) if header else 0
    if spilt := next((row for row in wide if any(row.cells[width:])), None):
        raise InputError(
            f"{source}, line {spilt.line}: several columns; "
            "put one word on each line, or add a header that names the column word"
        )
    place = slice(None)
    if header and wide:
        column = header.cells.index(header_cells(header, "word", ALIASES)[0])
        place = slice(column, column + 1)
        if header.filled > 1:  # else a repeat of the header is the headword `word`
            rows = [row for row in rows if row.cells != header.cells]
    if rows:
        last = rows[-1]
        word = "".join(last.cells[place])
        check_last_row(source, last.line, word, "".join(last.cells).replace(word, "", 1))
    return ((row.line, tidy("".join(row.cells[place]))) for row in rows)


def _header(rows: Sequence[Row], source: str, aliases: dict[str, str]) -> Row | None:
    """A header's names are words too, so one that may belong to the list is refused."""
    if (index := find_header(rows, ["word"], aliases)) is None:
        return None
    row = rows[index]
    found = f"{source}, line {row.line}: {header_cells(row, 'word', aliases)[0]!r}"
    if not all(_is_title(above, rows, index) for above in rows[:index]):
        raise InputError(
            f"{found} could be a header below a title, or a word of the list; "
            "delete the title, or add a first row that names the column word"
        )
    title = ", and the lines above it as a title" if index else ""
    log.info(f"{found} was read as the header{title}")
    return row


def _is_title(row: Row, rows: Sequence[Row], header: int) -> bool:
    """Whether a row is narrower than the header, or a capitalised one that a blank sets apart."""
    before, at, *after = (other.line for other in rows[header - 1 : header + 2])
    apart = header <= 3 and at > before + 1 and after == [at + 1]
    return row.filled < rows[header].filled or (apart and not "".join(row.cells)[0].islower())
