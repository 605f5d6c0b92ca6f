import numpy as np

from polyseme.atoms.screen import UNFILTERED
from polyseme.entries import Usage
from polyseme.senses.usages import usage_leads, with_usages

USAGES = [
    Usage("The pitcher hit the ball with a bat."),
    Usage("An owl chased the bat."),
    Usage("Bats and a glove lay in the stadium."),
]


def test_each_sentence_goes_to_its_sense(toy_model):
    animal, sport = with_usages(toy_model.space, "bat", toy_model.senses("bat"), USAGES)
    assert (animal.usages, sport.usages) == ((USAGES[1],), (USAGES[0], USAGES[2]))


def test_a_word_with_no_vector_gets_near_words_from_its_sentence(toy_model, topics):
    first, *_ = usage_leads(
        toy_model.space, "zorb", np.zeros(24, np.float32), (), USAGES[:1], UNFILTERED
    )
    assert first.sense.usages == (USAGES[0],)
    assert set(first.sense.neighbors) <= set(topics["sport"])
