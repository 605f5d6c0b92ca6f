import pytest

from polyseme.text.words import mentions


@pytest.mark.parametrize(
    ("text", "word", "circular"),
    [
        ("a person who holds an office", "officer", False),
        ("one who governs a state", "governable", False),
        ("the state of being happy", "happiness", False),
        ("a group of Officers", "officer", True),
        ("feeling happiness", "happy", True),
        ("one pump of several", "pumps", True),
        ("a large city", "cities", True),
        ("to stop for a while", "stopping", True),
        ("he was stopping", "stop", True),
        ("in a sequential manner", "sequentially", True),
        ("one of the storage-tanks", "storage_tank", True),
        ("a tank for storage", "storage tank", False),
        ("anything", "", False),
    ],
)
def test_a_word_may_be_defined_by_its_root_but_not_by_its_forms(text, word, circular):
    assert mentions(text, word) is circular
