"""What every format is given, and the words in which it says who wrote a definition."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import BinaryIO

from polyseme.entries import Definition, Entry, Status, Usage

NOTICE = "Definitions are machine-written by polyseme and unchecked, unless marked otherwise."
AUTHORSHIP: dict[Status, str] = {
    "machine-written": "machine-written",
    "accepted": "machine-written, accepted by a reviewer",
    "edited": "machine-written, edited by a reviewer",
    "added": "added by a reviewer",
}

# XML cannot hold most of these, a terminal obeys some, and others end a line for some readers.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")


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


def place(usage: Usage) -> str:
    """`guide.md:12`, or as much of it as is known."""
    return f"{usage.file}:{usage.line}" if usage.file and usage.line else usage.file or ""


def spell_controls(text: str) -> str:
    r"""Text with each control character spelled as in JSON: `\u001b`."""
    return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def printable(text: str) -> str:
    """Text on one line, with no control character."""
    return spell_controls(re.sub(r"[ \t\r\n]+", " ", text).strip(" "))


def printable_entry(entry: Entry) -> Entry:
    return replace(
        entry,
        word=entry.word and printable(entry.word),
        base_form=entry.base_form and printable(entry.base_form),
        definitions=tuple(map(_printable_definition, entry.definitions)),
    )


def send(chunks: Iterable[str], file: BinaryIO) -> None:
    """Pass each piece of text on at once, so that a stopped run keeps what it has written."""
    for chunk in chunks:
        file.write(chunk.encode())
        file.flush()


def _printable_definition(definition: Definition) -> Definition:
    return replace(
        definition,
        pos=definition.pos and printable(definition.pos),
        text=printable(definition.text),
        neighbors=tuple(map(printable, definition.neighbors)),
        usages=tuple(
            replace(usage, text=printable(usage.text), file=usage.file and printable(usage.file))
            for usage in definition.usages
            if usage.text.strip()
        ),
    )
