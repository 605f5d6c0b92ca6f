"""JSON Lines: a gloss on each line, polyseme's own entries, or Wiktextract's."""

import io
import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import chain
from typing import IO, Any

from polyseme.dictionary.columns import name_columns
from polyseme.dictionary.pos import part_of_speech
from polyseme.dictionary.table import to_glosses
from polyseme.dictionary.wiktextract import is_wiktextract, read_wiktextract
from polyseme.entries import Entry, Gloss
from polyseme.errors import InputError
from polyseme.files.tables import Record, Row

MAX_LINE_BYTES = 32 << 20

_START = re.compile(rb'(?:\xef\xbb\xbf)?[\s\[]*\{\s*"')
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


def is_jsonl(suffix: str, start: bytes) -> bool:
    """Whether a file's suffix, in lower case, or its first bytes say that it is JSON."""
    return suffix in {".json", ".jsonl", ".ndjson"} or bool(_START.match(start))


def read_jsonl(file: IO[bytes], source: str) -> list[Gloss]:
    """The glosses of a stream, whose first line shows which kind it is."""
    objects = read_objects(file, source)
    if (first := next(objects, None)) is None:
        raise InputError(f"{source} is empty; give each line a word and a definition")
    lines = chain([first], objects)
    if is_wiktextract(first[1]):
        return read_wiktextract(lines, source)
    return to_glosses(list(_records(lines, source)), source)


def read_entries(
    text: str, source: str, remedy: str
) -> Iterator[tuple[int, Entry, dict[str, Any]]]:
    """What `define --format jsonl` wrote: each line's number, entry and whole object."""
    for number, data in read_objects(io.BytesIO(text.encode()), source):
        try:
            entry = Entry.from_dict(data)
            if any(atom < 0 for definition in entry.definitions for atom in definition.atoms):
                raise ValueError("'atoms' has an item below 0")
        except ValueError as fault:
            raise InputError(f"{source}, line {number}: {fault}; {remedy}") from None
        definitions = (replace(d, pos=part_of_speech(d.pos or "")) for d in entry.definitions)
        yield number, replace(entry, definitions=tuple(definitions)), data


def read_objects(file: IO[bytes], source: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """The object on each filled line, with the line's number."""
    for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_BYTES + 1), b""), 1):
        if len(line) > MAX_LINE_BYTES:
            raise InputError(
                f"{source}, line {number}: over {MAX_LINE_BYTES >> 20} MiB; put one entry on a line"
            )
        if line.isspace():
            continue
        place = f"{source}, line {number}"
        try:
            text = line.decode("utf-8-sig")
        except UnicodeDecodeError:
            raise InputError(f"{place}: not UTF-8 text; save the file as UTF-8") from None
        if not text.strip():
            continue
        try:
            data = json.loads(text)
            if _SURROGATE.search(text):  # half of a cut emoji could never be written out again
                data = json.loads(json.dumps(data, ensure_ascii=False).encode(errors="replace"))
        except ValueError, RecursionError:
            data = None
        if not isinstance(data, dict):
            raise InputError(
                f"{place}: not one whole JSON object; put one on a line, with no list around them"
            )
        yield number, data


def _records(lines: Iterator[tuple[int, dict[str, Any]]], source: str) -> Iterator[Record]:
    """A record for each definition. Keys are understood as a table's headers are."""
    known: dict[tuple[str, ...], dict[str, str]] = {}

    def named(data: Mapping[str, Any], line: int) -> dict[str, Any]:
        if (keys := tuple(data)) not in known:
            known[keys] = name_columns(Row(line, keys), source)
        return {name: data[key] for name, key in known[keys].items()}

    for line, data in lines:
        entry = named(data, line)
        if "word" not in entry:
            raise InputError(f'{source}, line {line}: no key names the word; call it "word"')
        if entry["word"] is None and "definitions" in data:  # the entry of a bare vector
            continue
        found = entry.pop("definition", None)
        for item in found if found and isinstance(found, list) else [found]:
            own = named(item, line) if isinstance(item, dict) else {"definition": item}
            values = entry | own | {"word": entry["word"]}
            try:
                yield Record(line, {name: _text(value) for name, value in values.items()})
            except TypeError, RecursionError:
                raise InputError(
                    f"{source}, line {line}: an object stands where text belongs; "
                    "give each value as text, or as a list of texts"
                ) from None


def _text(value: Any) -> str:
    """A value as a table's cell would hold it, with the items of a list on a line each."""
    match value:
        case None:
            return ""
        case str():
            return value.strip()
        case list():
            return "\n".join(" ".join(_text(item).split()) for item in value).strip()
        case {"text": text} | {"word": text}:
            return _text(text)
        case dict():
            raise TypeError(value)
    return json.dumps(value)  # the headwords `true` and `404`, written without quotes
