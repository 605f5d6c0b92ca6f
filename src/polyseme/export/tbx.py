"""TBX-Basic in the DCA style of TBX version 3 (ISO 30042:2019), for termbases."""

from typing import Any, BinaryIO

from polyseme.entries import PARTS_OF_SPEECH, Definition, Entry
from polyseme.export.glossary import AUTHORSHIP, NOTICE, Glossary, confidence, headword, place
from polyseme.export.markup import XML_LANG, element_maker, write_xml

NAMESPACE = "urn:iso:std:iso:30042:ed-2"


def write_tbx(glossary: Glossary, file: BinaryIO) -> None:
    """A termbase is a list of concepts, so each definition is an entry of its own."""
    xml = element_maker(NAMESPACE)
    senses = ((entry, item) for entry in glossary.entries for item in entry.definitions or [None])
    concepts = (
        xml.conceptEntry(
            [xml.descrip(glossary.field, type="subjectField")] if glossary.field else [],
            xml.langSec(
                {XML_LANG: glossary.language},
                _meaning(xml, definition) if definition else [],
                _term(xml, entry, definition),
            ),
            id=f"c{number}",
        )
        for number, (entry, definition) in enumerate(senses, 1)
    )
    about = xml.fileDesc(xml.titleStmt(xml.title(glossary.title)), xml.sourceDesc(xml.p(NOTICE)))
    attributes = {"type": "TBX-Basic", "style": "dca", XML_LANG: glossary.language}
    body = xml.body()
    write_xml(xml.tbx(attributes, xml.tbxHeader(about), xml.text(body)), body, concepts, file)


def _meaning(xml: Any, definition: Definition) -> list[Any]:
    # TBX-Basic has no category for a confidence or for near words, so they go in its one note.
    note = f"confidence: {confidence(definition)}"
    if definition.neighbors:
        note += f"; near: {', '.join(definition.neighbors)}"
    sourced = _sourced(xml, "definition", definition.text, AUTHORSHIP[definition.status])
    return [sourced, xml.note(note)]


def _term(xml: Any, entry: Entry, definition: Definition | None) -> Any:
    section = xml.termSec(xml.term(headword(entry)))
    if definition:
        if definition.pos:
            pos = definition.pos if definition.pos in PARTS_OF_SPEECH else "other"
            section.append(xml.termNote(pos, type="partOfSpeech"))
        section.extend(_sourced(xml, "context", u.text, place(u)) for u in definition.usages)
    if entry.base_form:
        section.append(xml.note(f"a form of {entry.base_form}"))
    return section


def _sourced(xml: Any, category: str, text: str, source: str) -> Any:
    description = xml.descrip(text, type=category)
    return xml.descripGrp(description, xml.admin(source, type="source")) if source else description
