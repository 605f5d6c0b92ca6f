from types import SimpleNamespace

import numpy as np
import pytest

import polyseme
from polyseme.senses.leads import find_leads


def test_a_mixed_word_has_a_sense_for_each_topic(toy_model, topics):
    first, second = toy_model.senses("bat")
    assert (first.atom, second.atom) == (0, 1)
    assert first.weight > second.weight > 0
    assert set(first.neighbors) <= set(topics["animal"])  # which leaves out `bats`
    assert set(second.neighbors) <= set(topics["sport"])
    assert first.pos == "noun"


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("bat", "bat"),
        (" BAT ", "bat"),
        ("Bush", "Bush"),
        ("bush", "bush"),
        ("cafe\u0301", "café"),
        ("naïve", "nai\u0308ve"),
        ("new york", "New_York"),
        ("iphone", "iPhone"),
    ],
)
def test_words_are_found_as_people_type_them(typed, found):
    words = ["Bush", "bush", "bat", "café", "nai\u0308ve", "New_York", "iPhone"]
    model = polyseme.build(SimpleNamespace(index_to_key=words, vectors=np.eye(7)))
    assert model.pipeline.query(typed).word == found


def test_an_unknown_word_has_near_spellings(toy_model):
    with pytest.raises(polyseme.UnknownWordError, match="did you mean guitar") as error:
        toy_model.senses("guitra")
    assert error.value.suggestions == ("guitar",)


def test_leads_come_from_atoms_and_inflections():
    model = polyseme.load()
    leads = find_leads(model.space, "sink", model.pipeline.query("sink").vector)
    assert {lead.source for lead in leads} == {"atom", "inflection"}
    near = {word for lead in leads for word in lead.sense.neighbors}
    assert {"faucet", "ship", "plummet"} <= near
    assert not near & {"sink", "sinks", "sinking", "sank", "sunk"}


def test_many_words_have_the_near_words_that_a_few_have(monkeypatch):
    words = ["bat", "sink", "teacher", "mole", "the", "blonde", "pumps"]
    plain = list(map(polyseme.load().senses, words))
    monkeypatch.setattr("polyseme.atoms.space.PLAIN_SEARCHES", 0)
    model = polyseme.load()
    assert model.space.rough_common()
    assert list(map(model.senses, words)) == plain
