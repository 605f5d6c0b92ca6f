"""TBX-Basic, for termbases: version 3 (ISO 30042:2019) in the DCA style, and TBX 2008."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, BinaryIO

from polyseme.entries import PARTS_OF_SPEECH, Definition, Entry
from polyseme.export.glossary import (
    AUTHORSHIP,
    NOTICE,
    Glossary,
    confidence,
    headword,
    no_definition,
    remarks,
)
from polyseme.export.markup import XML_LANG, element_maker, write_xml

NAMESPACE = "urn:iso:std:iso:30042:ed-2"
_DOCTYPE_2008 = '<!DOCTYPE martif SYSTEM "TBXBasiccoreStructV02.dtd">'


@dataclass(frozen=True)
class _Levels:
    """The elements of a concept, a language and a term, which is all that the bodies differ in."""

    concept: str
    language: str
    term: str


def write_tbx(glossary: Glossary, file: BinaryIO) -> None:
    xml = element_maker(NAMESPACE)
    attributes = {"type": "TBX-Basic", "style": "dca", XML_LANG: glossary.language}
    root = xml.tbx(attributes, xml.tbxHeader(_about(xml, glossary)), xml.text(body := xml.body()))
    concepts = _concepts(xml, _Levels("conceptEntry", "langSec", "termSec"), glossary)
    write_xml(root, body, concepts, file)


def write_tbx2(glossary: Glossary, file: BinaryIO) -> None:
    xml = element_maker()
    constraints = xml.encodingDesc(xml.p("TBXBasicXCSV02.xcs", type="XCSURI"))
    header = xml.martifHeader(_about(xml, glossary), constraints)
    attributes = {"type": "TBX-Basic", XML_LANG: glossary.language}
    root = xml.martif(attributes, header, xml.text(body := xml.body()))
    concepts = _concepts(xml, _Levels("termEntry", "langSet", "tig"), glossary)
    write_xml(root, body, concepts, file, _DOCTYPE_2008)


def _about(xml: Any, glossary: Glossary) -> Any:
    return xml.fileDesc(xml.titleStmt(xml.title(glossary.title)), xml.sourceDesc(xml.p(NOTICE)))


def _concepts(xml: Any, levels: _Levels, glossary: Glossary) -> Iterator[Any]:
    """A termbase is a list of concepts, so each definition is an entry of its own."""
    senses = ((entry, item) for entry in glossary.entries for item in entry.definitions or [None])
    for number, (entry, definition) in enumerate(senses, 1):
        field = [xml.descrip(glossary.field, type="subjectField")] if glossary.field else []
        terms = [xml(levels.term, parts) for parts in _terms(xml, entry, definition)]
        meaning = _meaning(xml, entry, definition)
        section = xml(levels.language, {XML_LANG: glossary.language}, meaning, terms)
        yield xml(levels.concept, field, section, id=f"c{number}")


def _meaning(xml: Any, entry: Entry, definition: Definition | None) -> list[Any]:
    if definition is None:
        return [xml.note(no_definition(entry))] if entry.note else []
    # TBX-Basic has no category for a confidence, a basis or near words, so they go in its one note.
    note = "; ".join([f"confidence: {confidence(definition)}", *remarks(definition)])
    sourced = _sourced(xml, "definition", definition.text, AUTHORSHIP[definition.status])
    return [sourced, xml.note(note)]


def _terms(xml: Any, entry: Entry, definition: Definition | None) -> Iterator[list[Any]]:
    """The parts of each term: the headword, then its variants and abbreviations."""

    def term(text: str, kind: str | None) -> list[Any]:
        parts = [xml.term(text)]
        if definition and definition.pos:
            pos = definition.pos if definition.pos in PARTS_OF_SPEECH else "other"
            parts.append(xml.termNote(pos, type="partOfSpeech"))
        return [*parts, xml.termNote(kind, type="termType")] if kind else parts

    yield [
        *term(headword(entry), "fullForm" if entry.abbreviations else None),
        *(_sourced(xml, "context", u.text, u.citation) for u in (definition or entry).usages),
        *([xml.note(f"a form of {entry.base_form}")] if entry.base_form else []),
    ]
    yield from (term(variant, "variant") for variant in entry.variants)
    yield from (term(abbreviation, "abbreviation") for abbreviation in entry.abbreviations)


def _sourced(xml: Any, category: str, text: str, source: str) -> Any:
    description = xml.descrip(text, type=category)
    return xml.descripGrp(description, xml.admin(source, type="source")) if source else description
