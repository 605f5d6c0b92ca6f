"""Reading what a system wrote: polyseme's JSONL, or a table of word and definition."""

import io
from collections import defaultdict
from pathlib import Path
from typing import Any

from polyseme.dictionary.jsonl import is_jsonl, read_objects
from polyseme.dictionary.table import part_of_speech, read_glosses
from polyseme.entries import Definition, Entry, Usage
from polyseme.errors import InputError
from polyseme.files.tables import read_text

MAX_NUMBER = 1e15

_REMEDY = "pass the output of define --format jsonl, or a table of word and definition"


def read_outputs(path: str | Path) -> list[Entry]:
    """The entries in a file, in its order. A table gives no confidence, so that is 0."""
    path = Path(path)
    text = read_text(path)
    if not text.strip():
        raise InputError(f"{path} is empty; {_REMEDY}")
    if is_jsonl(path.suffix.lower(), text.lstrip()[:256].encode()):
        return _read_jsonl(text, path)
    definitions = defaultdict(list)
    for gloss in read_glosses(path, keep_empty=True):
        definitions[gloss.word].append(Definition(gloss.pos, gloss.text, confidence=0.0))
    return [Entry(word, tuple(found)) for word, found in definitions.items()]


def _read_jsonl(text: str, path: Path) -> list[Entry]:
    entries = []
    for number, data in read_objects(io.BytesIO(text.encode()), str(path)):
        try:
            entries.append(_entry(data))
        except ValueError as fault:
            raise InputError(f"{path}, line {number}: {fault}; {_REMEDY}") from None
    return entries


def _entry(data: Any) -> Entry:
    word = _field(data, "word", str | None, ...)
    definitions = _field(data, "definitions", list, ...)
    return Entry(word, tuple(map(_definition, definitions)), _field(data, "base_form", str, None))


def _definition(data: Any) -> Definition:
    text, atoms = _field(data, "text", str, ...), _items(data, "atoms", int)
    if any(isinstance(atom, bool) or atom < 0 for atom in atoms):
        raise ValueError("'atoms' has an item that is not a whole number from 0 up")
    return Definition(
        text=text,
        pos=part_of_speech(_field(data, "pos", str, "")),
        confidence=_number(data, "confidence"),
        atoms=atoms,
        weight=_number(data, "weight"),
        neighbors=_items(data, "neighbors", str),
        usages=tuple(map(_usage, _items(data, "usages", dict))),
    )


def _usage(data: Any) -> Usage:
    return Usage(
        _field(data, "text", str, ...),
        _field(data, "file", str, None),
        _field(data, "line", int, None),
    )


def _field(data: Any, name: str, kind: Any, default: Any) -> Any:
    """A member of a JSON object. The default `...` makes it required."""
    if not isinstance(data, dict):
        raise ValueError(f"expected an object with {name!r}")
    if data.get(name) is None and default is not ...:
        return default
    if name not in data or not isinstance(data[name], kind):
        raise ValueError(f"{name!r} is missing or of the wrong type")
    return data[name]


def _number(data: Any, name: str) -> float:
    # A study's key would take NaN, and refuse it only once the judges had done their work.
    value = _field(data, name, int | float, 0.0)
    if not abs(value) <= MAX_NUMBER:
        raise ValueError(f"{name!r} is not a finite number of up to {MAX_NUMBER:.0e}")
    return float(value)


def _items(data: Any, name: str, kind: type) -> tuple[Any, ...]:
    items = tuple(_field(data, name, list, ()))
    if not all(isinstance(item, kind) for item in items):
        raise ValueError(f"{name!r} has an item of the wrong type")
    return items
