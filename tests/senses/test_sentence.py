"""What `--context` makes of its sentence."""

import pytest

from polyseme.atoms.screen import UNFILTERED
from polyseme.entries import Definition
from polyseme.senses.usages import credited, uses


@pytest.mark.parametrize(
    ("sentence", "word", "language", "expected"),
    [
        ("The MOLE’s tunnel.", "mole", "en", True),
        ("Two mice ran.", "mouse", "en", True),
        ("She looked it up.", "look_up", "en", True),
        ("Write it in C++.", "++", "en", True),
        ("Die Wasserpumpen laufen.", "Pumpe", "de", True),
        ("我喜欢苹果。", "苹果", "und", True),
        ("A molecule of water.", "mole", "en", False),
        ("The ice melted.", "ice cream", "en", False),
        ("Der Hund bellt.", "Pumpe", "und", False),
    ],
)
def test_a_sentence_uses_a_word_in_any_form(sentence, word, language, expected):
    assert uses(sentence, [word], language) is expected


def test_a_sentence_that_lacks_the_word_is_refused(command, quick_folder):
    refused = command("define", "bat", "--context", "The owl flew.", "--model", quick_folder)
    assert (refused.status, refused.out) == (2, "")
    assert "does not use 'bat'" in refused.err


def test_a_sense_that_is_far_from_every_atom_is_credited_to_none(toy_model):
    def atoms(text):
        return credited(toy_model.space, "owl", Definition(None, text, 1, (9,)), UNFILTERED).atoms

    assert atoms("a fox") == (toy_model.senses("owl")[0].atom,)
    assert atoms("a violin") == ()
