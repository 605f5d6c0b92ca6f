"""Loading a review from a list of words, or from the JSON Lines of `define` or `gaps`."""

import re
import tempfile
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from polyseme.dictionary.jsonl import read_entries
from polyseme.dictionary.word_list import MAX_WORD_LENGTH, read_words
from polyseme.entries import Entry
from polyseme.errors import InputError
from polyseme.files.tables import read_text
from polyseme.review.records import Added, Drafted
from polyseme.review.store import Store
from polyseme.text.controls import printable
from polyseme.text.words import tidy

_NAME = "the list"
_GAPS = "gaps --format jsonl"


def load_list(store: Store, data: bytes, table: bool = False) -> Added:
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
        lines = read_entries(text, _NAME, f"load a file from define or {_GAPS}")
        return store.add_drafts([_drafted(*line) for line in lines])
    if "(gap score " in text:
        raise InputError(f"{_NAME} is the text that gaps prints; load that of {_GAPS}")
    if not words:
        raise InputError(f"{_NAME} is empty; put one word on each line")
    return Added(store.add_words(words))


def _drafted(number: int, entry: Entry, data: Mapping[str, Any]) -> Drafted:
    place = f"{_NAME}, line {number}"
    if not 0 < len(tidy(entry.word or "")) <= MAX_WORD_LENGTH:
        raise InputError(f"{place}: give a word of 1 to {MAX_WORD_LENGTH} characters")
    for draft in entry.definitions:
        if draft.status != "machine-written":
            raise InputError(f"{place}: this has been reviewed; load only machine-written drafts")
        if not (draft.text.strip() and 0 <= draft.confidence <= 1):
            raise InputError(f"{place}: a draft needs a text, and a confidence from 0 to 1")
    drafts = tuple(replace(d, text=tidy(printable(d.text))) for d in entry.definitions)
    nearest = data["nearest"] if isinstance(data.get("nearest"), str) else None
    return Drafted.of(replace(entry, definitions=drafts), nearest)
