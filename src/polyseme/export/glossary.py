"""The input of every writer, and the labels and helpers that they share."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from typing import BinaryIO

from polyseme.entries import UNSOURCED, Definition, Entry, Status, Usage
from polyseme.text.controls import printable

NOTICE = "Definitions are machine-written by polyseme and unchecked, unless marked otherwise."
AUTHORSHIP: dict[Status, str] = {
    "machine-written": "machine-written",
    "accepted": "machine-written, accepted by a reviewer",
    "edited": "machine-written, edited by a reviewer",
    "added": "added by a reviewer",
}


@dataclass(frozen=True)
class Glossary:
    entries: Iterable[Entry]
    """Can be read only once."""
    field: str | None
    language: str

    @property
    def title(self) -> str:
        return f"Glossary: {self.field}" if self.field else "Glossary"


def headword(entry: Entry) -> str:
    return entry.word or "(vector)"


def confidence(definition: Definition) -> str:
    return f"{definition.confidence:.2f}"


def caveat(definition: Definition) -> str | None:
    """The warning for a definition that the documents do not bear out."""
    return UNSOURCED if definition.basis == "general knowledge" else None


def remarks(definition: Definition) -> list[str]:
    """The usage label, basis and near words, for a format that has only a note to hold them."""
    basis = definition.basis and (caveat(definition) or f"basis: {definition.basis}")
    near = ", ".join(definition.neighbors)
    label = definition.usage_label and f"usage: {definition.usage_label}"
    return [remark for remark in (label, basis, near and f"near: {near}") if remark]


def no_definition(entry: Entry) -> str:
    """What stands in the place of an entry's definitions."""
    return f"No definition: {entry.note}" if entry.note else "No definition."


def printable_entry(entry: Entry) -> Entry:
    return replace(
        entry,
        word=entry.word and printable(entry.word),
        base_form=entry.base_form and printable(entry.base_form),
        definitions=tuple(map(_printable_definition, entry.definitions)),
        variants=tuple(map(printable, entry.variants)),
        abbreviations=tuple(map(printable, entry.abbreviations)),
        note=entry.note and printable(entry.note),
        usages=_printable_usages(entry.usages),
    )


def write_and_flush(chunks: Iterable[str], file: BinaryIO) -> None:
    """Flush after each chunk, so that a stopped run keeps what it has written."""
    for chunk in chunks:
        file.write(chunk.encode())
        file.flush()


@contextmanager
def scratch_database() -> Iterator[sqlite3.Connection]:
    """A temporary file that SQLite removes itself, for a format that must group or sort."""
    try:
        with closing(sqlite3.connect("")) as database:
            yield database
    except sqlite3.OperationalError as error:
        raise OSError(f"{error} in the folder for temporary files (TMPDIR)") from error


def _printable_definition(definition: Definition) -> Definition:
    return replace(
        definition,
        pos=definition.pos and printable(definition.pos),
        text=printable(definition.text),
        neighbors=tuple(map(printable, definition.neighbors)),
        usages=_printable_usages(definition.usages),
    )


def _printable_usages(usages: Iterable[Usage]) -> tuple[Usage, ...]:
    return tuple(
        replace(
            usage,
            text=printable(usage.text),
            file=usage.file and printable(usage.file),
            heading=usage.heading and printable(usage.heading),
        )
        for usage in usages
        if usage.text.strip()
    )
