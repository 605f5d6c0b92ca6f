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
    send,
)

# Inline marks, with GitHub's for tables, mathematics and bare links; then what would open a list.
_MARKUP = re.compile(r"[\\`*_\[\]#|~$]|:(?=//)|(?<=www)\.|^[-+]|(?<=\d)[.)](?= |$)")


def write_text(glossary: Glossary, file: BinaryIO) -> None:
    send([f"{glossary.title}. {NOTICE}\n" if glossary.field else f"{NOTICE}\n"], file)
    marked = (replace(e, definitions=tuple(map(_marked, e.definitions))) for e in glossary.entries)
    send((f"\n{entry}\n" for entry in marked), file)


def write_markdown(glossary: Glossary, file: BinaryIO) -> None:
    send([f"# {_literal(glossary.title)}\n\n{NOTICE}\n"], file)
    send(("\n" + "\n".join(_section(entry)) + "\n" for entry in glossary.entries), file)


def _marked(definition: Definition) -> Definition:
    if definition.status == "machine-written":
        return definition
    return replace(definition, text=f"{definition.text}  [{AUTHORSHIP[definition.status]}]")


def _section(entry: Entry) -> Iterator[str]:
    yield f"## {_literal(headword(entry))}\n"
    if entry.base_form:
        yield f"A form of {_literal(entry.base_form)}.\n"
    if entry.abbreviations:
        yield f"Abbreviated {_literal(', '.join(entry.abbreviations))}.\n"
    if entry.variants:
        yield f"Also written {_literal(', '.join(entry.variants))}.\n"
    if not entry.definitions:
        yield _literal(no_definition(entry))
        yield from (f"- {_quotation(usage)}" for usage in entry.usages)
    for number, definition in enumerate(entry.definitions, 1):
        marker = f"{number}. "
        pos = f"*{_literal(definition.pos)}* " if definition.pos else ""
        yield f"{marker}{pos}{_literal(definition.text)}"
        yield from (f"{' ' * len(marker)}- {line}" for line in _evidence(definition))


def _evidence(definition: Definition) -> Iterator[str]:
    yield f"{AUTHORSHIP[definition.status]}; confidence {confidence(definition)}"
    if warning := caveat(definition):
        yield f"**{warning}**"
    if definition.neighbors:
        yield f"near: {_literal(', '.join(definition.neighbors))}"
    yield from map(_quotation, definition.usages)


def _quotation(usage: Usage) -> str:
    return _literal(f"“{usage.text}”" + (f" ({usage.citation})" if usage.citation else ""))


def _literal(text: str) -> str:
    """Markdown that shows a line of text as it is."""
    return escape(_MARKUP.sub(r"\\\g<0>", text), quote=False)
