import pytest

import polyseme
from polyseme.define.settings import TrainSettings
from polyseme.dictionary.splits import Splits
from polyseme.entries import Gloss
from polyseme.training import train_model


@pytest.fixture
def nearest(toy_model, topics, tmp_path):
    glosses = [
        Gloss(word, text, "noun")
        for topic, words in topics.items()
        for word in words[1:]
        for text in (f"some {topic}", f"like {word}", f"some {topic}")
    ]
    splits = Splits(glosses, [Gloss("owl", "kept for validation")])
    return train_model(toy_model, tmp_path / "ne", TrainSettings(definer="ne"), splits)


def test_a_word_gets_the_definitions_of_the_nearest_training_word(nearest, topics):
    vectors, rows = nearest.space.vectors, nearest.space.rows
    closest = max(topics["animal"][1:], key=lambda word: vectors[rows[word]] @ vectors[rows["owl"]])
    found = [(d.text, d.pos) for d in nearest.define("owl").definitions]
    assert found == [("some animal", "noun"), (f"like {closest}", "noun")]
    assert nearest.define_vector(nearest.vector("guitar")).definitions[0].text == "some music"


def test_the_confidence_is_the_cosine_and_never_that_of_a_person(nearest, topics):
    vectors, rows = nearest.space.vectors, nearest.space.rows
    cosine = max(vectors[rows[word]] @ vectors[rows["bat"]] for word in topics["animal"][1:])
    assert nearest.define("bat").definitions[0].confidence == pytest.approx(cosine, abs=1e-3)
    assert nearest.define("fox").definitions[0].confidence == 0.99


def test_a_damaged_file_is_reported(nearest, tmp_path):
    (nearest.pipeline.backend.folder / "definitions.json").write_text('{"fox": ')
    with pytest.raises(polyseme.ModelError, match="is damaged"):
        polyseme.load(tmp_path / "ne").define("owl")
