import contextlib
import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from polyseme.dictionary import jsonl
from polyseme.entries import Gloss
from polyseme.errors import InputError


def read(*lines):
    data = (line if isinstance(line, bytes) else json.dumps(line).encode() for line in lines)
    return jsonl.read_jsonl(io.BytesIO(b"\r\n".join(data)), "a.jsonl")


def entry(word, *senses, language="en"):
    return {"word": word, "pos": "adj", "lang_code": language, "senses": list(senses)}


def test_the_usual_keys():
    assert read(
        {"Term": "null", "partOfSpeech": "ADJ", "gloss": "void", "examples": ["a\nb", "c"]},
        b"",
        {"lemma": True, "meaning": "not false", "domain": "logic", "synonyms": ["so"], "synset": 4},
        {"word": "bat", "pos": "n", "definitions": ["a club", {"text": "hit", "pos": "v"}]},
    ) == [
        Gloss("null", "void", "adjective", ("a b", "c")),
        Gloss("true", "not false", field="logic", related=("so",), concept="4"),
        Gloss("bat", "a club", "noun"),
        Gloss("bat", "hit", "verb"),
    ]


def test_entries_with_no_word_or_no_definition_are_passed_over(caplog):
    assert read(
        {"word": None, "definitions": [{"text": "a vector's"}]},
        {"word": "zzz", "definitions": []},
        {"word": "bat", "definitions": [{"text": "a club", "usages": [{"text": "my bat"}]}]},
    ) == [Gloss("bat", "a club", examples=("my bat",))]
    assert "no definition: 1" in caplog.text


def test_wiktextract():
    sense = {
        "glosses": ["Of great size.", "Of a sum: ample."],
        "raw_glosses": ["Of great size.", "(finance) Of a sum: ample."],
        "examples": [{"text": "a large fee"}, {"ref": "no text"}],
        "topics": ["finance", "business"],
        "synonyms": [{"word": "hefty"}],
        "hypernyms": [{"word": "big"}],
        "wikidata": ["Q1"],
    }
    stubs = [
        {"glosses": ["inflection of y:", "plural"]},
        {"glosses": ["plural of y"]},
        {"glosses": ["comparative form of y"], "form_of": [{"word": "y"}]},
        {"glosses": ["Old spelling of y"], "tags": ["alt-of"]},
        {"glosses": ["Synonym of big."]},
        {"glosses": ["Obsolete synonym of big (“of great size”)"]},
        {"glosses": ["Alternative spelling of y"]},
        {"tags": ["no-gloss"]},
        {},
    ]
    assert read({"title": "Large", "redirect": "large"}, entry("large", *stubs, sense)) == [
        Gloss(
            *("large", "Of a sum: ample.", "adjective", ("a large fee",), "finance"),
            related=("hefty", "big"),
            concept="Q1",
        )
    ]


@pytest.mark.parametrize(
    ("label", "topics", "field"),
    [
        ("(music)", "entertainment lifestyle music", "music"),
        ("(transitive, chiefly Card games, law)", "card-games games law", "card-games"),
        ("(computing theory)", "computing computing-theory sciences", "computing-theory"),
        ("(slang) Of music:", "entertainment music", None),
        ("", "law", "law"),
    ],
)
def test_the_field_is_the_topic_that_the_label_names(label, topics, field):
    text = "A synonym of a taxon."
    sense = {"glosses": [text], "raw_glosses": [f"{label} {text}"], "topics": topics.split()}
    assert [gloss.field for gloss in read(entry("note", sense))] == [field]


def test_languages_are_not_mixed(caplog):
    swedish, danish = (entry("gift", {"glosses": ["wed"]}, language=code) for code in ("sv", "da"))
    assert [gloss.text for gloss in read(swedish)] == ["wed"]
    glosses = read(swedish, entry("gift", {"glosses": ["given"]}), danish)
    assert [gloss.text for gloss in glosses] == ["given"]
    assert "3 languages" in caplog.text
    with pytest.raises(InputError, match=r"2 languages.*lang_code"):
        read(swedish, danish)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([], "is empty"),
        ([{"word": "a", "def": "b"}, b'{"word": "c'], "line 2: not one whole JSON object"),
        ([[{"word": "a", "def": "b"}]], "no list around them"),
        ([b'{"word": "\xe9"}'], "not UTF-8"),
        ([{"Wort": "a", "def": "b"}], "no key names the word"),
        ([{"word": "a", "Sinn": "b"}], "no definitions"),
        ([{"word": "a", "gloss": "b", "meaning": "c"}], "could both hold the definition"),
        ([{"word": {"en": "a"}, "def": "b"}], "an object stands where text belongs"),
        ([entry("a", "b")], "line 1: not an entry as Wiktextract"),
        ([{"word": "bat", "senses": [{"atom": 8}]}], "no sense with a gloss"),
        ([b" " * 301], "line 1: over"),
    ],
)
def test_faults_get_a_message(monkeypatch, lines, message):
    monkeypatch.setattr(jsonl, "MAX_LINE_BYTES", 300)
    with pytest.raises(InputError, match=message):
        read(*lines)


keys = st.sampled_from(["word", "definitions", "text", "pos", "senses", "glosses", "examples"])
values = st.recursive(
    st.sampled_from([None, 1, True, "", "a b"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(keys, inner, max_size=3),
    max_leaves=5,
)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.dictionaries(keys, values, max_size=3))
def test_any_object_gives_glosses_or_a_message(data):
    with contextlib.suppress(InputError):
        assert all(gloss.word and gloss.text for gloss in read({"word": "bat"} | data))


def test_half_an_emoji_is_replaced():
    line = io.BytesIO(rb'{"word": "bat", "definition": "\ud83e\udd87 or \ud83e"}')
    assert jsonl.read_jsonl(line, "d") == [Gloss("bat", "🦇 or ?")]
