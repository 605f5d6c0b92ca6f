import json

import msgpack
import numpy as np
import pytest

from polyseme.errors import InputError
from polyseme.vectors import read_vectors
from polyseme.vectors.spacy import string_keys

ROWS = {"zzqx": 5, "Zebra": 0, "zebra": 0, "THE": 1, "the": 1, "Root": 2, "NASA": 3, "0000": 4}
LABELS = {449: 2, 416: 6}  # the keys of "root" and "dobj"


def write_model(folder, language="en"):
    vocab = folder / "vocab"
    vocab.mkdir(parents=True)
    (folder / "meta.json").write_text(json.dumps({"lang": language}))
    (vocab / "strings.json").write_text(json.dumps(["", "no vector", *sorted(ROWS)]))
    keys = dict(zip(string_keys(list(ROWS)).tolist(), ROWS.values(), strict=True))
    (vocab / "key2row").write_bytes(msgpack.packb(keys | LABELS))
    write_values(folder, np.float32([[row, 1] for row in range(7)]))
    return folder


def write_values(folder, values):
    with (folder / "vocab" / "vectors").open("wb") as file:
        np.save(file, values)


def test_keys_are_those_of_the_c_implementation():
    expected = {
        "a": 11901859001352538922,
        "coffee": 3197928453018144401,
        "abcdefgh": 17751780907874141760,
        "naïveté": 6386532051655459205,
        "internationalisation": 8729853314229540275,
    }
    assert string_keys(list(expected)).tolist() == list(expected.values())


def test_each_row_gets_one_word_and_the_frequent_come_first(tmp_path, caplog):
    model = write_model(tmp_path / "en_tiny-1.0")
    vectors = read_vectors(model)
    assert vectors.words == ["the", "root", "NASA", "zebra", "zzqx", "0000"]
    assert vectors.values[:, 0].tolist() == [1, 2, 3, 0, 5, 4]
    assert "1 with no word" in caplog.text
    assert read_vectors(tmp_path, limit=2).words == ["the", "root"]


def test_a_language_without_frequencies_keeps_the_order_of_the_keys(tmp_path, caplog):
    assert read_vectors(write_model(tmp_path, "xx")).words[:3] == ["zzqx", "zebra", "the"]
    assert "no word frequencies" in caplog.text


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("vectors.cfg", '{"mode": "floret"}', "floret"),
        ("key2row", "not msgpack", "damaged"),
        ("strings.json", "[1]", "damaged"),
        ("vectors", "", "damaged"),
    ],
)
def test_unusable_models(tmp_path, file, content, message):
    (write_model(tmp_path) / "vocab" / file).write_text(content)
    with pytest.raises(InputError, match=message):
        read_vectors(tmp_path)


@pytest.mark.parametrize(
    ("values", "message"),
    [(np.zeros((0, 0)), "has no vectors"), (np.eye(2), "damaged"), (np.array([{}]), "damaged")],
)
def test_unusable_arrays(tmp_path, values, message):
    write_values(write_model(tmp_path), values)
    with pytest.raises(InputError, match=message):
        read_vectors(tmp_path)


def test_a_folder_must_hold_one_model(tmp_path):
    with pytest.raises(InputError, match="no spaCy vectors"):
        read_vectors(tmp_path)
    write_model(tmp_path / "one")
    write_model(tmp_path / "two")
    with pytest.raises(InputError, match="2 spaCy models"):
        read_vectors(tmp_path)
