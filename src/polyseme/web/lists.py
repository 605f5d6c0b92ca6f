"""Reading what is loaded into a review: a list of words, or the JSON Lines of `gaps`."""

import re
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from polyseme.dictionary.table import MAX_WORD_LENGTH, part_of_speech, read_words, tidy
from polyseme.entries import Definition
from polyseme.errors import InputError
from polyseme.export.glossary import printable
from polyseme.files.tables import read_text
from polyseme.review.store import Drafted, Store

_NAME = "the list"
_GAPS = "gaps --format jsonl"


@dataclass(frozen=True)
class _Line:
    word: str
    definitions: tuple[Definition, ...]
    base_form: str | None = None
    nearest: str | None = None


_LINE = TypeAdapter(_Line)


def load_list(store: Store, data: bytes, table: bool = False) -> int:
    """Add the words of a file, which may be a CSV or TSV `table`. Return how many were new."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "list.csv" if table else "list.txt")
        try:
            path.write_bytes(data)
            text = read_text(path)
            is_json = re.search(r'(?m)^[ \t\[]*\{\s*"', text)  # also below a stray line
            words = [] if is_json else read_words(path)
        except InputError as error:
            raise InputError(str(error).replace(str(path), _NAME)) from None
        except OSError as error:
            raise InputError(f"cannot take in the list: {error.strerror}; try again") from None
    if is_json:
        lines = enumerate(text.split("\n"), 1)
        return store.add_drafts([_drafted(line, number) for number, line in lines if line.strip()])
    if "(gap score " in text:
        raise InputError(f"{_NAME} is the text that gaps prints; load that of {_GAPS}")
    if not words:
        raise InputError(f"{_NAME} is empty; put one word on each line")
    return store.add_words(words)


def _drafted(text: str, number: int) -> Drafted:
    place = f"{_NAME}, line {number}"
    try:
        line = _LINE.validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        fault = " ".join([*map(str, first["loc"]), first["msg"].lower()])
        raise InputError(f"{place}: {fault}; load a file from {_GAPS}") from None
    if not 0 < len(tidy(line.word)) <= MAX_WORD_LENGTH:
        raise InputError(f"{place}: give a word of 1 to {MAX_WORD_LENGTH} characters")
    for draft in line.definitions:
        if draft.status != "machine-written":
            raise InputError(f"{place}: this has been reviewed; load only machine-written drafts")
        if not (draft.text.strip() and 0 <= draft.confidence <= 1 and abs(draft.weight) < 1e6):
            raise InputError(f"{place}: a draft needs a text, and a confidence from 0 to 1")
    drafts = [
        replace(draft, text=tidy(printable(draft.text)), pos=part_of_speech(draft.pos or ""))
        for draft in line.definitions
    ]
    return Drafted(line.word, drafts, line.base_form, line.nearest)
