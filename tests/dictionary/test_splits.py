from polyseme.dictionary.splits import drop_shared_texts, forms_of, split
from polyseme.entries import Gloss

FILLER = [Gloss(f"w{i}", f"sense {j} of thing {i}") for i in range(200) for j in range(2)]


def words(glosses):
    return {gloss.word for gloss in glosses}


def test_forms_are_inflections_and_not_lookalikes():
    forms = ["Bats", "batting", "batted", "mice", "baking"]
    others = ["battle", "bass", "batch", "", "red"]
    found = forms_of(["Bat", "mouse", "bake"], forms + others)
    assert found == {"bat", "mouse", "bake", *map(str.lower, forms)}


def test_shared_texts_are_found_despite_case_and_spacing():
    glosses = [Gloss("club", "A stick , heavy"), Gloss("club", "a society")]
    assert drop_shared_texts(glosses, [Gloss("bat", "a stick, heavy")]) == glosses[1:]


def test_the_split_is_by_headword_seeded_and_blind_to_order():
    splits = split(FILLER)
    assert len(words(splits.validation)) == 6
    assert words(splits.train).isdisjoint(words(splits.validation))
    assert len(splits.train) + len(splits.validation) == len(FILLER)
    assert words(split(FILLER[::-1]).validation) == words(splits.validation)
    assert words(split(FILLER, seed=1).validation) != words(splits.validation)


def test_excluded_words_their_forms_and_their_texts_are_kept_out():
    test = [Gloss("bat", "a heavy stick"), Gloss("Bat", "a mammal")]
    leaks = [Gloss("batting", "hitting a ball"), Gloss("club", "a heavy stick")]
    society = Gloss("club", "a society")
    splits = split([*FILLER, *test, *leaks, society], exclude=["BAT"])
    assert splits.test == test
    assert {*splits.train, *splits.validation} == {*FILLER, society}


def test_a_text_in_validation_is_not_trained_on():
    splits = split(FILLER + [Gloss(word, "the same for all") for word in sorted(words(FILLER))])
    assert "the same for all" in {gloss.text for gloss in splits.validation}
    assert "the same for all" not in {gloss.text for gloss in splits.train}


def test_a_phrase_is_excluded_as_vectors_spell_it(caplog):
    glosses = [Gloss("ice cream", "a cold sweet"), Gloss("owl", "a bird"), Gloss("fox", "a dog")]
    assert split(glosses, ["Ice_Cream"]).test == glosses[:1]
    assert not caplog.messages
    split(glosses, ["owl,noun"])
    assert "'owl,noun'" in caplog.text
