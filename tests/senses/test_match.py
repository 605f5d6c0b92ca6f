from polyseme.entries import Gloss
from polyseme.senses.leads import find_leads
from polyseme.senses.match import match_atom
from polyseme.senses.match_leads import fits


def test_the_two_closest_words_decide(toy_model):
    space = toy_model.space
    row = space.rows["bat"]
    assert match_atom(space, row, "a flier like an owl or a fox, with a helmet") == 0
    assert match_atom(space, row, "what a fox uses on the Ball of a pitcher") == 1
    assert match_atom(space, row, "of the unknown") is None


def test_each_gloss_fits_its_own_lead(toy_model):
    space = toy_model.space
    leads = find_leads(space, "jam", toy_model.pipeline.query("jam").vector)
    glosses = [Gloss("jam", "a session", related=("concert",)), Gloss("jam", "a spread for bread")]
    assert [leads[i].sense.atom for i in fits(space, leads, glosses).argmax(axis=1)] == [3, 2]
