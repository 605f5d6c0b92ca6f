import gc
import io
from typing import get_args

import openpyxl
import pytest
from lxml import etree

from polyseme.entries import Definition, Entry
from polyseme.export import Format, sheets, write_entries


def many(count):
    return (Entry(f"w{n}", (Definition("noun", f"sense {n % 7}", 0.5),)) for n in range(count))


@pytest.fixture
def frozen_heap():
    """Hides the objects of torch and of earlier tests, which take a second to count."""
    gc.freeze()
    yield
    gc.unfreeze()


@pytest.mark.parametrize("format", get_args(Format))
def test_no_format_holds_its_entries(format, frozen_heap):
    def objects():
        gc.collect()
        return len(gc.get_objects())

    def counted():
        for number, entry in enumerate(many(1101)):
            if number in (100, 1100):
                alive.append(objects())
            yield entry

    alive = []
    write_entries(counted(), io.BytesIO(), format)
    assert alive[1] - alive[0] < 500


@pytest.mark.parametrize(("format", "tag"), [("tbx", "term"), ("tei", "orth"), ("lmf", "Lemma")])
@pytest.mark.parametrize("count", [0, 250])
def test_xml_is_whole_across_its_pieces(export, format, tag, count):
    root = etree.fromstring(export(many(count), format))
    words = [found.get("writtenForm", found.text) for found in root.iter(f"{{*}}{tag}")]
    assert words == [f"w{n}" for n in range(count)]


def test_a_full_sheet_is_followed_by_another(export, monkeypatch):
    monkeypatch.setattr(sheets, "MAX_ROWS", 3)
    book = openpyxl.load_workbook(io.BytesIO(export(many(5), "xlsx")))
    assert {s.title: ([c.value for c in s["A"]], s.auto_filter.ref) for s in book} == {
        "Glossary": (["word", "w0", "w1"], "A1:Q3"),
        "Glossary 2": (["word", "w2", "w3"], "A1:Q3"),
        "Glossary 3": (["word", "w4"], "A1:Q2"),
    }
