"""Tables of word and definition, and lists of words."""

import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from statistics import fmean

from polyseme.entries import Gloss
from polyseme.errors import InputError
from polyseme.files.tables import (
    HEADER_DEPTH,
    Record,
    Row,
    column_name,
    find_records,
    read_rows,
    read_text,
    stream_text,
)
from polyseme.progress import log
from polyseme.text.words import clean

MAX_WORD_LENGTH = 500
BREAK = "¶"
"""Stands for a line end between the examples in a cell, where a row must stay on one line."""

_REQUIRED = ("word", "definition")
_HEADERS = {
    "word": "words term terms headword head_word lemma entry lexeme keyword phrase concept name",
    "definition": "definitions def meaning meanings gloss description explanation text output",
    "pos": "part_of_speech partofspeech parts_of_speech word_class p.o.s.",
    "example": "examples example_sentence example_sentences usage usages",
    "field": "domain subject subject_field topic",
    "related": "synonym synonyms hypernym hypernyms related_terms related_words",
    "concept_id": "synset synset_id",
}
_ALIASES = {alias: name for name, aliases in _HEADERS.items() for alias in aliases.split()}
_LIST_NAMES = ("word", "words", "term", "terms", "headword")  # the others pass for words of a list
_TOTAL = re.compile(r"(grand )?totals?[ :]*[\d,. ]*", re.IGNORECASE)
_ADD_HEADER = "add a header row that names the columns word and definition"

_POS_SPELLINGS = {
    "noun": "n nn nns nnp nnps noun nouns propn name",
    "verb": "v vb vbd vbg vbn vbp vbz vi vt verb verbs",
    "adjective": "a s j jj jjr jjs adj adjective adjectives",
    "adverb": "r rb rbr rbs adv adverb adverbs",
    None: "abbr abbreviation adp article conj conjunction det determiner exclamation idiom interj "
    "interjection intj none null num numeral other particle phrase prefix prep preposition pron "
    "pronoun suffix unknown",
}
_POS = {spelling: pos for pos, all_of in _POS_SPELLINGS.items() for spelling in all_of.split()}


def read_glosses(path: str | Path, *, keep_empty: bool = False) -> list[Gloss]:
    """The rows of a CSV or TSV table. Those with no definition are skipped unless `keep_empty`."""
    path = Path(path)
    if path.suffix.lower() in {".json", ".jsonl", ".xml", ".html"}:
        raise InputError(f"{path} is not a table; pass word and definition as CSV or TSV")
    records = to_records(read_rows(path), str(path))
    if spilt := next((record for record in records if record.spill), None):
        raise InputError(
            f"{path}, line {spilt.line}: more cells than the table has columns; "
            "put quotes around a cell that holds the separator"
        )
    return to_glosses(records, str(path), keep_empty=keep_empty)


def to_records(rows: Sequence[Row], source: str) -> list[Record]:
    """The rows below the header; with no header, all rows, in the layout that they suggest."""
    index = find_header(rows)
    if index is None:
        header = Row(0, _guess_columns([row for row in rows if _filled(row) > 1], source))
        return find_records([header, *rows], _REQUIRED, _HEADERS) or []
    name_columns(rows[index], source)  # refuses a header that can be read in two ways
    if lost := [above.line for above in rows[:index] if _filled(above) > 1]:
        log.warning(f"{source}: line {lost[0]} is above the header, and was not read")
    return find_records(rows[index:], _REQUIRED, _HEADERS, _ALIASES) or []


def to_glosses(records: Sequence[Record], source: str, *, keep_empty: bool = False) -> list[Gloss]:
    """The glosses of some records, with a warning for whatever is not read."""
    kept = [r for r in records if r["word"] and (r["definition"] or keep_empty)]
    if orphan := next((r for r in records if r["definition"] and not r["word"]), None):
        raise InputError(
            f"{source}, line {orphan.line}: a definition with no word; repeat the word on each row"
        )
    if not kept:
        raise InputError(f"{source} has no definitions; give each row a word and a definition")
    _check_last_row(source, kept[-1].line, kept[-1]["word"], kept[-1]["definition"])
    if skipped := len(records) - len(kept):
        log.warning(f"{source}: rows skipped for having no definition: {skipped:,}")
    if unknown := sorted(cell for cell in {r["pos"] for r in kept} if not _is_pos(cell)):
        log.warning(f"{source}: not read as parts of speech: {', '.join(map(repr, unknown[:5]))}")
    return [_gloss(record) for record in kept]


def find_header(rows: Sequence[Row]) -> int | None:
    """The index of the first row that names a word's and a definition's column."""
    top = enumerate(rows[:HEADER_DEPTH])
    return next((i for i, row in top if all(_claims(row, name) for name in _REQUIRED)), None)


def name_columns(header: Row, source: str) -> dict[str, str]:
    """For each column that a header has, the cell that names it: `{"word": "Term"}`."""
    claims = {name: cells for name in _HEADERS if (cells := _claims(header, name))}
    for name, cells in claims.items():
        if name in _REQUIRED and len(cells) > 1:
            raise InputError(
                f"{source}, line {header.line}: {cells[0]!r} and {cells[1]!r} could both hold "
                f"the {name}; name only the right one {name}"
            )
    return {name: cells[0] for name, cells in claims.items()}


def tidy(text: str) -> str:
    """Text on one line, with single spaces and composed accents."""
    return clean(" ".join(text.split()))


def tidy_all(texts: Iterable[str]) -> tuple[str, ...]:
    """The distinct tidy texts that are not blank, in their order."""
    return tuple(dict.fromkeys(filter(None, map(tidy, texts))))


@lru_cache(maxsize=256)
def part_of_speech(spelling: str) -> str | None:
    """The one of PARTS_OF_SPEECH that `n.`, `ADJ`, `v. t.` or `proper noun` stands for."""
    return next((_POS[part] for part in _parts(spelling) if part in _POS), None)


def read_words(path: str | Path) -> list[str]:
    """The words or phrases of a list with one on each line. The path `-` is standard input.

    A file named `.csv` or `.tsv` is a table, with a header if it has several columns.
    """
    lines: Iterable[tuple[int, str]]
    if str(path) == "-":
        path = "standard input"
        lines = enumerate(stream_text(sys.stdin.buffer, path).splitlines(), 1)
    elif Path(path).suffix.lower() in {".csv", ".tsv"}:
        lines = _word_column(Path(path))
    else:
        lines = enumerate(read_text(Path(path)).splitlines(), 1)
    words = []
    for number, line in lines:
        word = clean(line)
        if len(word) > MAX_WORD_LENGTH or "\t" in word:
            fault = "several columns" if "\t" in word else f"over {MAX_WORD_LENGTH} characters"
            raise InputError(f"{path}, line {number}: {fault}; put one word on each line")
        if word:
            words.append(word)
    return words


def _word_column(path: Path) -> list[tuple[int, str]]:
    """The cells of a table's column of words, each with its line."""
    rows = read_rows(path)
    wide = [row for row in rows if _filled(row) > 1]
    header = _list_header(rows, path, one_column=not wide)
    if header:
        rows = [row for row in rows if row.line > header.line]
    width = len(header.cells) if header else 0
    if spilt := next((row for row in wide if any(row.cells[width:])), None):
        raise InputError(
            f"{path}, line {spilt.line}: several columns; "
            "put one word on each line, or add a header that names the column word"
        )
    place = slice(None)
    if header and wide:
        column = header.cells.index(_claims(header, "word")[0])
        place = slice(column, column + 1)
        if _filled(header) > 1:  # else a repeat of the header is the headword `word`
            rows = [row for row in rows if row.cells != header.cells]
    if rows:
        last = rows[-1]
        word = "".join(last.cells[place])
        _check_last_row(str(path), last.line, word, "".join(last.cells).replace(word, "", 1))
    return [(row.line, tidy("".join(row.cells[place]))) for row in rows]


def _list_header(rows: Sequence[Row], path: Path, *, one_column: bool) -> Row | None:
    """A word list's header. Its names are words too, so one that may be in the list is refused."""
    for index, row in enumerate(rows[:HEADER_DEPTH]):
        names = [n for n in _claims(row, "word") if not one_column or column_name(n) in _LIST_NAMES]
        if not names:
            continue
        if any(_filled(above) >= _filled(row) for above in rows[:index]):
            raise InputError(
                f"{path}, line {row.line}: {names[0]!r} could be a header below a title, or a word "
                "of the list; delete the title, or add a first row that names the column word"
            )
        title = ", and the lines above it as a title" if index else ""
        log.info(f"{path}, line {row.line}: {names[0]!r} was read as the header{title}")
        return row
    return None


def _check_last_row(source: str, line: int, word: str, beside: str) -> None:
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


def _parts(spelling: str) -> list[str]:
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", spelling).lower())


def _is_pos(cell: str) -> bool:
    """Whether a cell could stand in a column of parts of speech, where a blank is allowed."""
    parts = _parts(cell)
    if not parts or (len(parts) <= 3 and all(part in _POS or len(part) == 1 for part in parts)):
        return not parts or any(part in _POS for part in parts)
    return len(parts) <= 3 and any(_POS.get(part) == part for part in parts)  # "mass noun"


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def _claims(row: Row, name: str) -> list[str]:
    """The cells that could be a column's header. Its own name outranks its aliases."""
    exact = [cell for cell in row.cells if column_name(cell) == name]
    return exact or [cell for cell in row.cells if _ALIASES.get(column_name(cell)) == name]


def _guess_columns(rows: Sequence[Row], source: str) -> tuple[str, ...]:
    """A name for each column of a table with no header. Empty columns get none."""
    if not rows:
        raise InputError(
            f"{source} has no row with both a word and a definition; "
            "separate them with tabs, commas or semicolons"
        )
    # The commonest last cell sets the width, so that a stray separator is reported on its line.
    ends = Counter(max(i for i, cell in enumerate(row.cells) if cell) for row in rows)
    width = 1 + min(ends, key=lambda end: (-ends[end], end))
    columns = [["".join(row.cells[i : i + 1]) for row in rows] for i in range(width)]
    used = [index for index, column in enumerate(columns) if any(column)]
    names = _layout([columns[index] for index in used])
    if _looks_like_header(rows):
        raise InputError(
            f"{source}, line {rows[0].line}: {', '.join(filter(None, rows[0].cells))!r} looks like "
            "a header; name its columns word and definition"
        )
    if not names:
        raise InputError(f"{source}: cannot tell what its {len(used)} columns hold; {_ADD_HEADER}")
    named = dict(zip(used, names, strict=True))
    return tuple(named.get(index, "") for index in range(width))


def _layout(columns: list[list[str]]) -> tuple[str, ...] | None:
    lettered = [fmean(any(map(str.isalpha, cell)) for cell in column) > 0.5 for column in columns]
    names: tuple[str, ...]
    match [fmean(map(_is_pos, column)) > 0.7 for column in columns[1:]]:
        case [_]:
            names = ("word", "definition")
        case [True, False]:
            names = ("word", "pos", "definition")
        case [False, True]:
            names = ("word", "definition", "pos")
        case [True, _, _] if _length(columns[2]) <= _length(columns[3]):
            names = ("word", "pos", "source", "definition")
        case _:
            return None
    text = names.index("definition")
    swapped = _length(columns[0]) > max(_length(columns[text]), 2)
    return names if lettered[0] and lettered[text] and not swapped else None


def _length(cells: Sequence[str]) -> float:
    """The mean number of words in a cell."""
    return fmean(len(cell.split()) for cell in cells)


def _looks_like_header(rows: Sequence[Row]) -> bool:
    """Whether the first row is labels that are known only in part, or in another language."""
    cells = list(filter(None, rows[0].cells))
    if any(len(cell.split()) > 2 for cell in cells):
        return False
    return any(_claims(rows[0], name) for name in _REQUIRED) or (
        len(rows) > 1 and all(cell.istitle() and " " not in cell for cell in cells)
    )
