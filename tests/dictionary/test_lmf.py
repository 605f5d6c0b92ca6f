import gzip
from pathlib import Path

import pytest

from polyseme.dictionary import read_dictionary
from polyseme.entries import Gloss
from polyseme.errors import InputError

DOCTYPE = 'SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.3.dtd"'
WORDNET = f"""<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource {DOCTYPE}>
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
<Lexicon id="mini" label="Mini" language="en" email="" license="" version="1">
  <LexicalEntry id="willow"><Lemma writtenForm="willow" partOfSpeech="n"/>
    <Sense id="willow-1" synset="s1"/></LexicalEntry>
  <LexicalEntry id="bat"><Lemma writtenForm="bat" partOfSpeech="n"/><Form writtenForm="bats"/>
    <Sense id="bat-1" synset="s1"><Example>my bat</Example><Count>7</Count></Sense></LexicalEntry>
  <LexicalEntry id="cudgel"><Lemma writtenForm="cudgel" partOfSpeech="n"/>
    <Sense id="cudgel-1" synset="s2"/></LexicalEntry>
  <LexicalEntry id="club"><Lemma writtenForm="club" partOfSpeech="n"/>
    <Sense id="club-1" synset="s2"/></LexicalEntry>
  <LexicalEntry id="sport"><Lemma writtenForm="sport" partOfSpeech="n"/>
    <Sense id="sport-1" synset="s3"/></LexicalEntry>
  <LexicalEntry id="large"><Lemma writtenForm="größer" partOfSpeech="s"/>
    <Sense id="large-1" synset="s4"/></LexicalEntry>
  <Synset id="s1" ili="" partOfSpeech="n"><Definition>a club &amp; a
      "blade"</Definition>
    <SynsetRelation relType="hypernym" target="s2"/>
    <SynsetRelation relType="domain_topic" target="s3"/>
    <SynsetRelation relType="also" target="s4"/><Example>"swing it"</Example></Synset>
  <Synset id="s2" ili="" partOfSpeech="n" members="club-1 cudgel-1"/>
  <Synset id="s3" ili="" partOfSpeech="n"/>
  <Synset id="s4" ili="" partOfSpeech="s"><Definition>big; wide (a; b)</Definition></Synset>
</Lexicon>
</LexicalResource>
"""
CLUB = 'a club & a "blade"'
GLOSSES = [
    Gloss("willow", CLUB, "noun", ("swing it",), "sport", ("bat", "club"), 0, "s1"),
    Gloss("bat", CLUB, "noun", ("my bat", "swing it"), "sport", ("willow", "club"), 7, "s1"),
    Gloss("größer", "big", "adjective", concept="s4"),
    Gloss("größer", "wide (a; b)", "adjective", concept="s4"),
]


@pytest.fixture
def write(tmp_path):
    def write(text):
        (tmp_path / "mini.xml").write_text(text, encoding="utf-8")
        return tmp_path / "mini.xml"

    return write


def test_a_wordnet_plain_or_packed(write, tmp_path):
    (tmp_path / "mini.xml.gz").write_bytes(gzip.compress(WORDNET.encode()))
    assert read_dictionary(write(WORDNET)) == read_dictionary(tmp_path / "mini.xml.gz") == GLOSSES


def test_members_may_be_named_by_their_entries(write):
    assert read_dictionary(write(WORDNET.replace("club-1 cudgel-1", "club cudgel"))) == GLOSSES


def test_the_document_type_is_not_fetched(write, tmp_path):
    (tmp_path / "broken.dtd").write_text("<!not a declaration")
    named = f'SYSTEM "{(tmp_path / "broken.dtd").as_uri()}"'
    assert read_dictionary(write(WORDNET.replace(DOCTYPE, named))) == GLOSSES


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (WORDNET.replace(DOCTYPE, '[<!ENTITY a "b">]').replace("big", "&a;"), "declares XML ent"),
        (WORDNET[:900], "not whole, well-formed XML"),
        ("", "not whole, well-formed XML"),
        (WORDNET.replace(">7<", ">many<"), "line 7: this LexicalEntry is not valid"),
        (WORDNET.replace("Definition", "ILIDefinition"), "no definitions"),
        ('<TEI xmlns="urn:a"/>', "is <TEI> XML, not WN-LMF"),
    ],
    ids=range(6),
)
def test_faults_get_a_message(write, text, message):
    with pytest.raises(InputError, match=message):
        read_dictionary(write(text))


def test_lexicons_of_wn(write, tmp_path, monkeypatch):
    wn = pytest.importorskip("wn")
    monkeypatch.setattr(wn.config, "_data_directory", tmp_path)
    monkeypatch.setattr(wn.config, "_dbpath", tmp_path / "wn.db")
    wn.add(write(WORDNET), progress_handler=None)
    assert read_dictionary("wn:mini:1") == read_dictionary(Path("wn:mini")) == GLOSSES
    with pytest.raises(InputError, match=r"wn has mini:1\); run: python -m wn download oewn:2024"):
        read_dictionary("wn:oewn:2024")
    wn.add(write(WORDNET.replace('version="1"', 'version="2"')), progress_handler=None)
    with pytest.raises(InputError, match="wn:mini:1 or wn:mini:2"):
        read_dictionary("wn:mini")
