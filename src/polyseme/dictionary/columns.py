"""Which column of a dictionary's table holds what: by its header, or else by its cells."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from polyseme.dictionary.pos import is_pos
from polyseme.errors import InputError
from polyseme.files.tables import Row, header_cells

REQUIRED = ("word", "definition")
HEADERS = {
    "word": "words term terms headword head_word lemma entry lexeme keyword phrase concept name",
    "definition": "definitions def meaning meanings gloss description explanation text output",
    "pos": "part_of_speech partofspeech parts_of_speech word_class p.o.s.",
    "example": "examples example_sentence example_sentences usage usages",
    "field": "domain subject subject_field topic",
    "related": "synonym synonyms hypernym hypernyms related_terms related_words",
    "concept_id": "synset synset_id",
}
ALIASES = {alias: name for name, aliases in HEADERS.items() for alias in aliases.split()}
_ADD_HEADER = "add a header row that names the columns word and definition"


def name_columns(header: Row, source: str) -> dict[str, str]:
    """For each column that a header has, the cell that names it: `{"word": "Term"}`."""
    claims = {name: cells for name in HEADERS if (cells := header_cells(header, name, ALIASES))}
    for name, cells in claims.items():
        if name in REQUIRED and len(cells) > 1:
            raise InputError(
                f"{source}, line {header.line}: {cells[0]!r} and {cells[1]!r} could both hold "
                f"the {name}; name only the right one {name}"
            )
    return {name: cells[0] for name, cells in claims.items()}


def guess_columns(rows: Sequence[Row], source: str) -> tuple[str, ...]:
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
    match [fmean(map(is_pos, column)) > 0.7 for column in columns[1:]]:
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
    return any(header_cells(rows[0], name, ALIASES) for name in REQUIRED) or (
        len(rows) > 1 and all(cell.istitle() and " " not in cell for cell in cells)
    )
