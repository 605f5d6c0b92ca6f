from types import SimpleNamespace

import pytest

import polyseme


@pytest.fixture(scope="module")
def english():
    model = polyseme.load(cache=False)
    model.definer = SimpleNamespace(propose=lambda queries: [[] for _ in queries])
    return model


@pytest.mark.parametrize(
    ("typed", "word"), [("seperate", "separate"), ("teh", "the"), ("Definately", "definitely")]
)
def test_a_common_misspelling_points_to_its_word(english, command, typed, word):
    assert [d.text for d in english.define(typed).definitions] == [f"misspelling of {word}"]
    assert f"(a misspelling of {word})" in command("senses", typed).out
    assert not english.define(typed, hide_word=True).definitions


@pytest.mark.parametrize("word", ["colour", "form", "thee", "ebook", "goin", "separate", "sara"])
def test_a_real_word_is_not_corrected(english, word):
    assert english.pipeline.query(word).misspells is None


def suggested(model, typed):
    with pytest.raises(polyseme.UnknownWordError) as error:
        model.senses(typed)
    return error.value.suggestions


def test_the_likeliest_slip_is_suggested_first(english):
    assert suggested(english, "moel")[0] == "mole"
    assert suggested(english, "guittar")[0] == "guitar"


def test_no_suggestion_is_offensive(english):
    assert suggested(english, "sluut") and not {"slut", "sluts"} & set(suggested(english, "sluut"))
