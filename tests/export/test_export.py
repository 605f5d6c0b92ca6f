import csv
import io
import json
from typing import get_args

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree, html
from markdown_it import MarkdownIt

from polyseme.dictionary import read_dictionary
from polyseme.entries import Definition, Entry, Status, Usage
from polyseme.errors import InputError
from polyseme.export import Format, format_of, write_entries
from polyseme.export.glossary import NOTICE
from polyseme.text.controls import printable

FORMATS = get_args(Format)
AWKWARD = [
    "=1+1",
    "<b>",
    "@x",
    "-ing",
    "'=a",
    "#N/A",
    'a "b", c; d',
    "null",
    "می‌روم",
    "1. *a* &lt;",
]


def everywhere(text):
    return Entry(text, (Definition(None, text, 0.5, (), 0, (text,), (Usage(text, text, 1),)),))


def workbook(data):
    return list(openpyxl.load_workbook(io.BytesIO(data)).active.iter_rows())


def page(data):
    markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    return html.fromstring(f"<div>{markdown.render(data)}</div>")


def test_formats_by_extension():
    names = [
        "a.TXT",
        "a.jsonl",
        "a.b.Csv",
        "a.tsv",
        "a.xlsx",
        "a.md",
        "a.tbx",
        "a.TEI.xml",
        "a.lmf",
        "a.tbx2",
        "a.html",
    ]
    assert tuple(map(format_of, names)) == FORMATS
    assert format_of("x/a.lmf.xml") == "lmf"


@pytest.mark.parametrize(
    ("name", "choices"),
    [("a.xml", "of .tbx.xml, .tei.xml, .lmf.xml,"), ("a.json", ".txt, .jsonl"), ("csv", ".csv")],
)
def test_an_unclear_name_gets_the_choices(name, choices):
    with pytest.raises(InputError, match=choices):
        format_of(name)


def test_an_unknown_format_gets_the_choices(export):
    with pytest.raises(InputError, match="choose from text, jsonl"):
        export([], "pdf")


def test_text(export, entries):
    assert export([entries[2]] * 2, "text").decode() == f"{NOTICE}\n" + f"\n{entries[2]}\n" * 2
    text = export(entries, "text", field="sport").decode()
    assert text.startswith("Glossary: sport. Definitions are machine-written")
    assert "(noun) a club; it is wooden  [0.91]\n     near: racket, stick\n" in text
    assert "hit a ball  [machine-written, accepted by a reviewer]" in text


def test_jsonl_keeps_everything(export, entries):
    odd = everywhere("a\0\n\x85\u2028\udc80")
    lines = export([*entries, odd], "jsonl", field="sport").decode().splitlines()
    first, *_, last = map(json.loads, lines)
    assert first == json.loads(json.dumps(entries[0].to_dict())) | {"field": "sport"}
    assert first["definitions"][0]["status"] == "machine-written"
    assert (len(lines), last["word"]) == (5, odd.word)


def test_sheets(export, entries):
    data = export(entries, "csv", field="sport")
    assert data.startswith(b"\xef\xbb\xbf")
    rows = list(csv.reader(io.StringIO(data.decode("utf-8-sig"))))
    assert dict(zip(*rows[:2], strict=True)) == {
        "word": "bat",
        "pos": "noun",
        "definition": "a club; it is wooden",
        "status": "machine-written",
        "confidence": "0.91",
        "neighbors": "racket, stick",
        "usages": "Swing the bat.\nA bat, a | b.",
        "usage_sources": "rules.md:12\n",
        "field": "sport",
        "base_form": "",
        **dict.fromkeys(["variants", "abbreviations", "basis", "note", "usage_headings"], ""),
        "usage_label": "",
        "language": "en",
    }
    assert [row[3] for row in rows[2:]] == ["accepted", "edited", "", "added"]
    assert (rows[4][0], rows[5][9]) == ("zzz", "किताब")
    lines = export(entries, "tsv", field="sport").decode().splitlines()
    assert [line.replace(" ¶ ", "\n").split("\t") for line in lines] == rows
    cells = workbook(export(entries, "xlsx", field="sport"))
    assert [cell.value or "" for cell in cells[1]] == [*rows[1][:4], 0.91, *rows[1][5:]]


def test_markdown(export, entries):
    root = page(export(entries, "md", field="sport").decode())
    assert root.xpath("h1/text()|h2/text()") == ["Glossary: sport", *(e.word for e in entries)]
    assert root.xpath("ol[1]/li/em/text()") == ["noun", "verb"]
    assert root.xpath("ol[1]/li[1]/ul/li/text()") == [
        "machine-written; confidence 0.91",
        "near: racket, stick",
        "“Swing the bat.” (rules.md:12)",
        "“A bat, a | b.”",
    ]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text("a1 \n\x1b\\`*_[]()<>#|~!&;:-+=./", min_size=1, max_size=8).filter(printable))
def test_no_text_is_markdown(export, text):
    root = page(export([everywhere(text)], "md").decode())
    shown = printable(text)
    assert [e.tag for e in root.iter()][1:] == ["h1", "p", "h2", "ol", "li", "ul", *["li"] * 3]
    assert root.findtext("h2") == root.findtext("ol/li").strip() == shown
    assert root.xpath("ol//ul/li/text()")[1:] == [f"near: {shown}", f"“{shown}” ({shown}:1)"]


def test_a_spreadsheet_runs_nothing(export):
    entries = [everywhere("=1+1"), everywhere("#N/A")]
    for format, separator in (("csv", ","), ("tsv", "\t")):
        row = export(entries, format, field="=2").decode().splitlines()[1].split(separator)
        assert [cell for cell in row if "=" in cell] == [*["'=1+1"] * 4, "'=1+1:1", "'=2"]
    rows = workbook(export(entries, "xlsx", field="=2"))
    assert [row[0].value for row in rows[1:]] == ["=1+1", "#N/A"]
    assert {cell.data_type for row in rows for cell in row} == {"s", "n"}


@pytest.mark.parametrize("format", FORMATS)
def test_control_characters_and_markup_stay_text(export, format):
    data = export([everywhere("<b>\0\x1b\x85\udc80\uffff")], format, field="\x07")
    if format == "xlsx":
        text = workbook(data)[1][0].value
    elif format in ("tbx", "tbx2", "tei", "lmf"):
        text = "".join(etree.fromstring(data).itertext())
    elif format == "html":
        text = html.fromstring(data).text_content()
    else:
        text = page(data.decode()).text_content() if format == "md" else data.decode()
    assert r"<b>\u0000\u001b\u0085\udc80\uffff" in text


@pytest.mark.parametrize("format", [format for format in FORMATS if format != "xlsx"])
def test_each_status_is_told_apart(export, format):
    for status in get_args(Status):
        text = export([Entry("a", (Definition(None, "b", 1, status=status),))], format).decode()
        named = {word for word in ("accepted", "edited", "added") if word in text}
        assert status in text
        assert named == {status} - {"machine-written"}


@pytest.mark.parametrize("format", ["text", "jsonl", "csv", "tsv", "md"])
def test_an_entry_is_on_disk_before_the_next_is_made(tmp_path, entries, format):
    path = tmp_path / "out"

    def slowly():
        for entry in entries:
            yield entry
            assert entry.word in path.read_text(encoding="utf-8")

    with path.open("wb") as file:
        write_entries(slowly(), file, format)


@pytest.mark.parametrize("format", ["jsonl", "csv", "tsv", "xlsx", "lmf", "tbx", "tbx2"])
def test_exports_read_back_as_dictionaries(tmp_path, export, entries, format):
    entries += map(everywhere, AWKWARD)
    path = tmp_path / f"glossary.{format}"
    path.write_bytes(export(entries, format, field="sport"))
    assert [(g.word, g.pos, g.text, g.examples, g.field) for g in read_dictionary(path)] == [
        (entry.word, d.pos, d.text, tuple(usage.text for usage in d.usages), "sport")
        for entry in entries
        for d in entry.definitions
    ]


@pytest.mark.parametrize("format", sorted(set(FORMATS) - {"xlsx", "jsonl"}))
def test_a_bare_vector_has_a_headword(export, format):
    assert b"(vector)" in export([Entry(None, (Definition(None, "a club", 1),))], format)


@pytest.mark.parametrize("format", get_args(Format))
def test_every_format_shows_a_usage_label(export, format):
    def shown(label):
        entry = Entry("zorb", (Definition("noun", "a fool", 0.9, usage_label=label),))
        content = export([entry], format)
        if format == "xlsx":
            return str(list(openpyxl.load_workbook(io.BytesIO(content)).active.values))
        return content.decode()

    assert "vulgar" in shown("vulgar") and "vulgar" not in shown(None)
