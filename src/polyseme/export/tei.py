"""TEI Lex-0, for dictionary projects."""

from typing import Any, BinaryIO

from polyseme.entries import Definition, Entry, Usage
from polyseme.export.glossary import NOTICE, Glossary, caveat, confidence, headword, no_definition
from polyseme.export.markup import XML_ID, XML_LANG, element_maker, write_xml

NAMESPACE = "http://www.tei-c.org/ns/1.0"


def write_tei(glossary: Glossary, file: BinaryIO) -> None:
    xml = element_maker(NAMESPACE)
    entries = (_entry(xml, entry, f"e{n}", glossary) for n, entry in enumerate(glossary.entries, 1))
    body = xml.body()
    write_xml(xml.TEI(_header(xml, glossary), xml.text(body), type="lex-0"), body, entries, file)


def _header(xml: Any, glossary: Glossary) -> Any:
    # Lex-0 demands a publisher and a licence, which only the glossary's maker can name.
    publication = xml.publicationStmt(
        xml.publisher("Not stated"), xml.availability(xml.licence("Not stated"))
    )
    language = xml.language(ident=glossary.language, role="objectLanguage")
    return xml.teiHeader(
        xml.fileDesc(xml.titleStmt(xml.title(glossary.title, type="full")), publication),
        xml.encodingDesc(xml.projectDesc(xml.p(NOTICE))),
        xml.profileDesc(xml.langUsage(language)),
    )


def _entry(xml: Any, entry: Entry, name: str, glossary: Glossary) -> Any:
    return xml.entry(
        {XML_ID: name, XML_LANG: glossary.language, "type": "mainEntry"},
        xml.form(
            xml.orth(headword(entry)),
            [xml.form(xml.orth(variant), type="variant") for variant in entry.variants],
            [
                xml.form(xml.orth(a), type="variant", subtype="abbreviation")
                for a in entry.abbreviations
            ],
            type="lemma",
        ),
        [_related(xml, entry.base_form, "baseForm")] if entry.base_form else [],
        [xml.note(no_definition(entry))] if entry.note else [],
        [_example(xml, usage) for usage in entry.usages],
        [
            xml.sense({XML_ID: f"{name}.{n}"}, _sense(xml, definition, glossary.field), n=str(n))
            for n, definition in enumerate(entry.definitions, 1)
        ],
    )


def _sense(xml: Any, definition: Definition, field: str | None) -> list[Any]:
    parts = []
    if definition.pos:
        parts.append(xml.gramGrp(xml.gram(definition.pos, type="pos")))
    if field:
        parts.append(xml.usg(field, type="domain"))
    if definition.usage_label:
        parts.append(xml.usg(definition.usage_label, type="attitude"))
    parts.append(xml("def", definition.text, cert=confidence(definition)))
    parts.append(xml.note(definition.status, type="status"))
    if definition.basis:
        parts.append(xml.note(caveat(definition) or definition.basis, type="basis"))
    parts += [_example(xml, usage) for usage in definition.usages]
    return parts + [_related(xml, word, "near") for word in definition.neighbors]


def _example(xml: Any, usage: Usage) -> Any:
    source = [xml.bibl(usage.citation)] if usage.citation else []
    return xml.cit(xml.quote(usage.text), source, type="example")


def _related(xml: Any, word: str, kind: str) -> Any:
    return xml.xr(xml.ref(word, type="entry"), type="related", subtype=kind)
