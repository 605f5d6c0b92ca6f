"""What entries from documents have, in each format's own way."""

import csv
import io
import json
from typing import get_args

import openpyxl
import pytest
from lxml import etree, html
from translate.storage import tbx

from polyseme.entries import Definition, Entry, Usage
from polyseme.export import Format


def content(data, format):
    if format == "xlsx":
        return str(list(openpyxl.load_workbook(io.BytesIO(data)).active.values))
    return data.decode()


@pytest.mark.parametrize("format", get_args(Format))
def test_every_format_carries_everything(export, terms, format):
    text = content(export(terms, format), format)
    assert all(part in text for part in ("write ahead log", "Reliability", "general knowledge"))
    assert text.count("WAL") > 2  # the abbreviation, beside a passage and a definition
    assert "general knowledge" not in content(export(terms[:1], format), format)
    if format != "lmf":  # a wordnet has no word without a sense
        assert all(part in text for part in ("do not explain", "See the vacuum page", "Upkeep"))


@pytest.mark.parametrize("format", sorted(set(get_args(Format)) - {"text", "md"}))
def test_the_language_is_stated(export, terms, format):
    assert "pt-BR" in content(export(terms, format, language="pt-BR"), format)


@pytest.mark.parametrize("format", sorted(set(get_args(Format)) - {"csv", "tsv", "text", "jsonl"}))
def test_the_new_fields_stay_text(export, format):
    odd = "<script>\x1b"
    usages = (Usage(odd, odd, 1, odd),)
    defined = Entry(odd, (Definition(odd, odd, 1, usages=usages),), odd, (odd,), (odd + "s",))
    data = export([defined, Entry("a", (), note=odd, usages=usages)], format, field=odd)
    assert "\x1b" not in content(data, format)
    assert format == "xlsx" or b"<script>" not in data


def test_jsonl_reads_back(export, terms):
    lines = export(terms, "jsonl").splitlines()
    assert [Entry.from_dict(json.loads(line)) for line in lines] == terms


def test_a_term_with_no_definition_has_its_row(export, terms):
    log, _, vacuum = csv.DictReader(io.StringIO(export(terms, "csv").decode("utf-8-sig")))
    assert (log["variants"], log["abbreviations"]) == ("write ahead log", "WAL")
    assert {name: cell for name, cell in vacuum.items() if cell} == {
        "word": "vacuum",
        "usages": "See the vacuum page.",
        "usage_sources": "faq.md:9",
        "usage_headings": "Upkeep",
        "note": "the documents do not explain it",
        "language": "en",
    }


def test_translate_toolkit_reads_tbx2(export, terms):
    units = tbx.tbxfile.parsestring(export(terms, "tbx2", field="databases")).units
    assert [unit.source for unit in units] == [entry.word for entry in terms]
    assert [
        (term.text, {note.category: note.text for note in term.notes}["termType"])
        for term in units[0].get_source_terms()
    ] == [("write-ahead log", "fullForm"), ("write ahead log", "variant"), ("WAL", "abbreviation")]
    notes = {note.category: note.text for note in units[0].get_common_notes(source=True)}
    assert (notes["definition"], notes["subjectField"]) == ("a record of changes", "databases")


def test_tei_nests_variants_in_the_lemma(export, terms):
    forms = etree.fromstring(export(terms, "tei")).findall(".//{*}form/{*}form")
    assert [(form.get("type"), form.get("subtype"), form[0].text) for form in forms] == [
        ("variant", None, "write ahead log"),
        ("variant", "abbreviation", "WAL"),
    ]


def test_lmf_has_forms_and_passes_the_validator(export, terms, tmp_path):
    from wn import lmf, validate

    (tmp_path / "a.xml").write_bytes(export(terms, "lmf"))
    (lexicon,) = lmf.load(tmp_path / "a.xml", progress_handler=None)["lexicons"]
    assert not any(c["items"] for c in validate.validate(lexicon, progress_handler=None).values())
    forms = lexicon["entries"][0]["forms"]
    assert [(form["writtenForm"], form["tags"][0]["text"]) for form in forms] == [
        ("write ahead log", "variant"),
        ("WAL", "abbreviation"),
    ]


def test_the_page_is_in_order_and_every_link_arrives(export, terms):
    words = ["C#", "C++", "c", "C", "401(k)", ".NET", "écluse", "ядро"]
    root = html.fromstring(export([*terms, *(Entry(word, ()) for word in words)], "html"))
    assert root.xpath("//h3/a/text()|//p[@class='see']/b/text()") == [
        *("401(k)", "c", "C", "C#", "C++", "checkpoint", "écluse", ".NET", "vacuum", "WAL"),
        *("write-ahead log", "ядро"),
    ]
    assert root.xpath("//nav//a[@href]/text()") == root.xpath("//h2/text()") == list("#CENVWЯ")
    ids = root.xpath("//@id")
    assert len(ids) == len(set(ids))
    assert {address.removeprefix("#") for address in root.xpath("//@href|//@src")} <= set(ids)


@pytest.mark.parametrize(
    ("text", "linked"),
    [
        ("Write ahead logs, not a log; the WAL", ["Write ahead logs", "log"]),
        ("in the US, for us", ["US"]),
        ("for us, in C# or C, on .NET", ["C#", ".NET"]),
        ("log entries of a logger, in this very entry", ["log entries"]),
    ],
)
def test_a_definition_links_each_other_term_once(export, terms, text, linked):
    others = [Entry(word, ()) for word in ("log", "log entry", "US", "C#", ".NET", "in")]
    entry = Entry("entry", (Definition(None, text, 1),))
    root = html.fromstring(export([entry, *others, *terms], "html"))
    (definition,) = root.xpath("//*[@id='term-entry']//*[@class='text']")
    assert (definition.text_content(), definition.xpath("a/text()")) == (text, linked)
