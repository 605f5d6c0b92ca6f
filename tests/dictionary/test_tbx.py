import gzip

import pytest

from polyseme.dictionary import read_dictionary
from polyseme.entries import Gloss
from polyseme.errors import InputError

OLD = """<?xml version="1.0"?><!DOCTYPE martif SYSTEM "TBXcoreStructV02.dtd">
<martif type="TBX" xml:lang="en-GB"><text><body><termEntry id="c1">
<descrip type="subjectField">canals</descrip><!-- a remark -->
<descrip type="definition" xml:lang="de">eine Kammer</descrip>
<descripGrp><descrip type="definition">a <hi>chamber</hi>
  for boats</descrip><admin type="source">us</admin></descripGrp>
<langSet xml:lang="de"><tig><term>Schleuse</term></tig></langSet>
<langSet xml:lang="EN"><ntig><termGrp><term>lock</term>
<termNote type="partOfSpeech">noun</termNote></termGrp>
<descrip type="context">Enter the lock.</descrip></ntig><tig><term>pound lock</term></tig></langSet>
</termEntry></body></text></martif>"""
DCT = """<tbx style="dct" xml:lang="en" xmlns="urn:iso:std:iso:30042:ed-2"
xmlns:min="http://www.tbxinfo.net/ns/min" xmlns:basic="http://www.tbxinfo.net/ns/basic">
<text><body><conceptEntry id="c1"><min:subjectField>canals</min:subjectField>
<langSec xml:lang="en"><basic:definition>a chamber for boats</basic:definition>
<termSec><term>lock</term><min:partOfSpeech>noun</min:partOfSpeech>
<basic:context>Enter the lock.</basic:context></termSec><termSec><term>pound lock</term></termSec>
</langSec></conceptEntry></body></text></tbx>"""


@pytest.fixture
def read(tmp_path):
    def read(content, name="terms.tbx"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_dictionary(tmp_path / name)

    return read


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (OLD, "terms.xml"),
        (OLD.encode("utf-16"), "terms.tbx"),
        (DCT, "terms"),
        (gzip.compress(DCT.encode(), mtime=0), "terms.tbx.gz"),
    ],
    ids=["2008", "utf-16", "dct", "packed"],
)
def test_each_term_of_a_concept_gets_its_definition(read, content, name):
    text = "a chamber for boats"
    assert read(content, name) == [
        Gloss("lock", text, "noun", ("Enter the lock.",), "canals", ("pound lock",), concept="c1"),
        Gloss("pound lock", text, None, (), "canals", ("lock",), concept="c1"),
    ]


def test_one_language_is_read_and_named(read, caplog):
    glosses = read(OLD.replace("en-GB", "de"))
    assert (glosses[0].word, glosses[0].text) == ("Schleuse", "eine Kammer")
    assert {gloss.word for gloss in glosses} == {"Schleuse"}
    assert "only those in 'de'" in caplog.text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (OLD[:-30], "not whole"),
        ("<martif/>", "has no terms"),
        (DCT.replace("basic:definition", "note"), "has no definitions"),
        ('<!DOCTYPE tbx [<!ENTITY a "b">]>' + DCT, "declares XML entities"),
        (OLD.replace("<tig><term>pound", "<tig/>" * 1000 + "<tig><term>pound"), "over 1,000 pairs"),
    ],
    ids=["cut", "empty", "undefined", "entities", "huge"],
)
def test_a_termbase_that_cannot_serve_gets_a_message(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)
