"""The formats for reading: plain text and Markdown."""

import re
from collections.abc import Iterator
from dataclasses import replace
from html import escape
from typing import BinaryIO

from polyseme.entries import Definition, Entry, Usage
from polyseme.export.glossary import (
    AUTHORSHIP,
    NOTICE,
    Glossary,
    caveat,
    confidence,
    headword,
    no_definition,
    write_and_flush,
)

# Inline marks, with GitHub's for tables, mathematics and bare links; then what would open a list.
_MARKUP = re.compile(r"[\\`*_\[\]#|~$]|:(?=//)|(?<=www)\.|^[-+]|(?<=\d)[.)](?= |$)")


def write_text(glossary: Glossary, file: BinaryIO) -> None:
    write_and_flush([f"{glossary.title}. {NOTICE}\n" if glossary.field else f"{NOTICE}\n"], file)
    marked = (replace(e, definitions=tuple(map(_marked, e.definitions))) for e in glossary.entries)
    write_and_flush((f"\n{entry}\n" for entry in marked), file)


def write_markdown(glossary: Glossary, file: BinaryIO) -> None:
    write_and_flush([f"# {_escape_markdown(glossary.title)}\n\n{NOTICE}\n"], file)
    write_and_flush(("\n" + "\n".join(_section(entry)) + "\n" for entry in glossary.entries), file)


def _marked(definition: Definition) -> Definition:
    if definition.status == "machine-written":
        return definition
    return replace(definition, text=f"{definition.text}  [{AUTHORSHIP[definition.status]}]")


def _section(entry: Entry) -> Iterator[str]:
    yield f"## {_escape_markdown(headword(entry))}\n"
    if entry.base_form:
        yield f"A form of {_escape_markdown(entry.base_form)}.\n"
    if entry.abbreviations:
        yield f"Abbreviated {_escape_markdown(', '.join(entry.abbreviations))}.\n"
    if entry.variants:
        yield f"Also written {_escape_markdown(', '.join(entry.variants))}.\n"
    if not entry.definitions:
        yield _escape_markdown(no_definition(entry))
        yield from (f"- {_quotation(usage)}" for usage in entry.usages)
    for number, definition in enumerate(entry.definitions, 1):
        marker = f"{number}. "
        pos = f"*{_escape_markdown(definition.pos)}* " if definition.pos else ""
        yield f"{marker}{pos}{_escape_markdown(definition.labelled)}"
        yield from (f"{' ' * len(marker)}- {line}" for line in _evidence(definition))


def _evidence(definition: Definition) -> Iterator[str]:
    yield f"{AUTHORSHIP[definition.status]}; confidence {confidence(definition)}"
    if warning := caveat(definition):
        yield f"**{warning}**"
    if definition.neighbors:
        yield f"near: {_escape_markdown(', '.join(definition.neighbors))}"
    yield from map(_quotation, definition.usages)


def _quotation(usage: Usage) -> str:
    return _escape_markdown(f"“{usage.text}”" + (f" ({usage.citation})" if usage.citation else ""))


def _escape_markdown(text: str) -> str:
    """Markdown that shows a line of text as it is."""
    return escape(_MARKUP.sub(r"\\\g<0>", text), quote=False)
