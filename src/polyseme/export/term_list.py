"""A corpus's terms as a list or a table, which `define --input` reads back."""

import codecs
import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, Literal

from polyseme.errors import InputError
from polyseme.export.glossary import write_and_flush
from polyseme.export.sheets import write_workbook
from polyseme.files.tables import Cell, format_table
from polyseme.text.controls import printable, spell_controls

if TYPE_CHECKING:
    from polyseme.corpus import Corpus, Term

TermFormat = Literal["text", "csv", "tsv", "xlsx", "jsonl"]

_EXTENSIONS: dict[str, TermFormat] = {
    ".txt": "text",
    ".csv": "csv",
    ".tsv": "tsv",
    ".xlsx": "xlsx",
    ".jsonl": "jsonl",
}
_WIDTHS = {
    "term": 30,
    "count": 9,
    "files": 9,
    "variants": 30,
    "abbreviations": 14,
    "example": 70,
    "example_source": 28,
}


def term_format_of(path: Path) -> TermFormat:
    if path.suffix.lower() not in _EXTENSIONS:
        raise InputError(
            f"cannot tell the format of {path} from its name; "
            f"end it with one of {', '.join(_EXTENSIONS)}, or pass --format"
        )
    return _EXTENSIONS[path.suffix.lower()]


def write_term_list(
    terms: Iterable[Term], corpus: Corpus, file: BinaryIO, format: TermFormat
) -> None:
    """Write terms to a file that is open for bytes. The corpus gives each its example."""
    match format:
        case "text":
            write_and_flush((f"{printable(term.headword)}\n" for term in terms), file)
        case "jsonl":
            write_and_flush((spell_controls(_json(term, corpus)) + "\n" for term in terms), file)
        case "xlsx":
            write_workbook(_rows(terms, corpus), _WIDTHS, "Terms", "Terms", file)
        case "csv" | "tsv":
            file.write(codecs.BOM_UTF8 if format == "csv" else b"")
            header: list[Cell] = list(_WIDTHS)
            rows = chain([header], _rows(terms, corpus))
            write_and_flush(
                (format_table([row], "," if format == "csv" else "\t") for row in rows), file
            )


def _json(term: Term, corpus: Corpus) -> str:
    example = corpus.example(term.headword)
    record = {
        "term": term.headword,
        "count": term.count,
        "files": term.files,
        "variants": term.variants,
        "abbreviations": term.abbreviations,
        "example": example and asdict(example),
    }
    return json.dumps(record, ensure_ascii=False)


def _rows(terms: Iterable[Term], corpus: Corpus) -> Iterator[list[Cell]]:
    for term in terms:
        example = corpus.example(term.headword)
        texts = ["; ".join(term.variants), "; ".join(term.abbreviations)]
        texts += [example.text, example.location] if example else ["", ""]
        yield [
            printable(term.headword),
            term.count,
            term.files,
            *(printable(t) or None for t in texts),
        ]
