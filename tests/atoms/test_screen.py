import json
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

import polyseme
from polyseme.atoms.screen import Rating
from polyseme.define.nearest import NearestDefiner
from polyseme.entries import Candidate, Definition, Entry
from polyseme.senses.labels import labelled
from polyseme.senses.leads import find_leads, nameless_leads

OFFENSIVE = {"porn", "slut", "milf", "pussy", "fuck", "faggot", "nigger", "twink", "cunt", "dick"}


@pytest.fixture(scope="module")
def english():
    return polyseme.load(cache=False)


@pytest.fixture(scope="module")
def unfiltered():
    return polyseme.load(cache=False, unfiltered=True)


def near(senses):
    return {word for sense in senses for word in sense.neighbors}


@pytest.mark.parametrize(
    ("word", "kept"),
    [
        ("teacher", "classroom"),
        ("teen", "adolescent"),
        ("jew", "judaism"),
        ("gay", "homosexual"),
        ("lesbian", "bisexual"),
        ("vagina", "vulva"),
    ],
)
def test_an_ordinary_word_keeps_only_its_sound_evidence(english, unfiltered, word, kept):
    assert near(unfiltered.senses(word)) & OFFENSIVE
    query = english.pipeline.query(word)
    around = english.space, word, query.vector, query.filter(english.space)
    leads = [lead.sense for lead in find_leads(*around) + nameless_leads(*around)]
    for senses in (query.senses, leads):
        assert kept in near(senses) and not near(senses) & OFFENSIVE
    assert {s.atom for s in query.senses} < {s.atom for s in unfiltered.senses(word)}


@pytest.mark.parametrize("word", ["mole", "slut", "dyke", "sluts"])
def test_clean_words_and_offensive_ones_lose_nothing(english, unfiltered, word):
    assert english.senses(word) == unfiltered.senses(word)


def test_words_that_no_list_has_are_found(english):
    space = english.space
    assert space.screen.kind(space.row("mofo")) is None
    assert space.screen.rating(space.row("mofo")) is Rating.OFFENSIVE
    for word in ("cocktail", "assassin", "analysis", "shiitake", "spice"):
        assert space.screen.rating(space.row(word)) is Rating.PLAIN


def test_a_users_vectors_are_screened_but_not_those_of_their_documents(english):
    words = english.space.words[:12_000]
    source = SimpleNamespace(
        index_to_key=list(map(str.title, words)), vectors=english.space.vectors[:12_000]
    )
    model = polyseme.build(source, atoms_from=english.space.atoms)
    assert not set(map(str.lower, near(model.senses("Teacher")))) & OFFENSIVE
    raw = polyseme.Model(model.space, model.manifest, unfiltered=True)
    assert set(map(str.lower, near(raw.senses("Teacher")))) & OFFENSIVE
    corpus = SimpleNamespace(language="en")
    assert not polyseme.Model(model.space, model.manifest, corpus=corpus).pipeline.filtered


def test_a_small_corpus_keeps_its_sentences_and_not_the_webs_near_words(tmp_path):
    sentence = "The teacher told the class that the report was bullshit."
    (tmp_path / "notes.txt").write_text(f"{sentence}\n")
    query = polyseme.build(corpus=tmp_path).pipeline.query("teacher")
    assert [usage.text for usage in query.usages] == [sentence]
    assert query.senses and not near(query.senses) & OFFENSIVE


def test_the_flag_shows_everything(command):
    def shown(*flags):
        senses = json.loads(command("senses", "teacher", "--format", "jsonl", *flags).out)["senses"]
        return {word for sense in senses for word in sense["neighbors"]}

    assert shown("--unfiltered") & OFFENSIVE and not shown() & OFFENSIVE


def test_ne_borrows_from_no_offensive_word(english, unfiltered):
    definer = NearestDefiner(english.space, {"porn": {"films": None}, "owl": {"a bird": None}})
    found = definer.propose([model.pipeline.query("teen") for model in (english, unfiltered)])
    assert [candidate.text for (candidate,) in found] == ["a bird", "films"]


def test_a_crude_draft_is_dropped_unless_its_word_is_crude(quick_folder):
    model = polyseme.load(quick_folder, cache=False)
    drafts = [Candidate(text, None, None, -1.0) for text in ("a shitty bird", "a night bird")]
    model.definer = SimpleNamespace(propose=lambda queries: [drafts])
    assert [d.text for d in model.define("owl").definitions] == ["a night bird"]


@pytest.mark.parametrize(
    ("word", "text", "label"),
    [
        ("chink", "a person of Chinese descent", "offensive"),
        ("chink", "a small hole in a surface", None),
        ("wops", "an Italian", "offensive"),
        ("doo-wop", "a style of singing", None),
        ("queer", "a homosexual", "offensive"),
        ("queer", "unusual in appearance", None),
        ("spade", "a playing card with black figures", None),
        ("shit", "defecate", "vulgar"),
        ("dick", "the male genital organ", "vulgar"),
        ("bitch", "a female dog", None),
        ("zorb", "a derogatory term for a foreigner", "offensive"),
        ("penis", "the male genital organ", None),
        ("lesbian", "a homosexual woman", None),
        ("insult", "an offensive remark", None),
    ],
)
def test_only_the_offensive_sense_of_a_word_is_labelled(english, word, text, label):
    plain = Definition("noun", text, 0.5)
    definition = labelled(english.space, word, plain)
    assert definition == replace(plain, usage_label=label)
    entry = Entry(word, (definition,))
    assert Entry.from_dict(entry.to_dict()) == entry
    assert (f"[{label}] {text}" in str(entry)) == bool(label)


def test_a_bare_vector_is_screened(english):
    asked = []
    model = polyseme.Model(english.space, english.manifest)
    model.definer = SimpleNamespace(propose=lambda queries: asked.extend(queries) or [[]])
    model.define_vector(np.asarray(english.vector("teen")))
    assert asked[0].senses and not near(asked[0].senses) & OFFENSIVE
