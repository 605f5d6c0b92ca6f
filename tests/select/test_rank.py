import numpy as np
import pytest

from polyseme.entries import Candidate, Sense
from polyseme.select import signals
from polyseme.select.rank import Logistic, Ranker

RANKER = Ranker(Logistic(0, {"merit": 1}), Logistic(-5, {"cosine": 10}), 0.7, 0.6)


def candidate(text, merit, axis, atom, weight):
    direction = np.eye(4, dtype=np.float32)[axis]
    sense = Sense(atom, weight, "noun", (f"near{atom}",))
    measured = {"merit": merit, "weight": weight, "pos_chance": 0.0}
    return Candidate(text, "noun", sense, -1, measured, direction, direction, direction - 3)


CANDIDATES = [
    candidate("a doubtful sense", -1, 2, atom=1, weight=0.9),
    candidate("a club, worded badly", 1, 0, atom=2, weight=0.5),
    candidate("a club", 2, 0, atom=3, weight=0.1),
    candidate("an animal", 3, 1, atom=4, weight=0.2),
]


def test_keeps_the_best_of_each_sense_with_the_surest_first_and_then_the_commoner():
    animal, club, rare = RANKER.select([*CANDIDATES, candidate("a rare one", 2.5, 3, 5, 0.1)])
    assert rare.text == "a rare one"
    assert (club.text, club.atoms, club.neighbors) == ("a club", (3, 2), ("near3",))
    assert (animal.text, animal.confidence) == ("an animal", pytest.approx(0.953))


def test_doubtful_definitions_come_only_on_request_and_last():
    texts = [definition.text for definition in RANKER.select(CANDIDATES, keep_all=True)]
    assert texts == ["an animal", "a club", "a doubtful sense"]


def test_a_word_gets_its_best_candidate_however_doubtful():
    (only,) = RANKER.select(CANDIDATES[:1])
    assert only.confidence == pytest.approx(0.269)
    assert RANKER.select([]) == []


def test_only_other_evidence_counts_as_support():
    twin = candidate("a club again", 0, 0, atom=3, weight=0.1)
    assert signals.of_each([CANDIDATES[2], twin])["support"].tolist() == [0, 0]
    assert signals.of_each(CANDIDATES)["best_agreement"].tolist() == [0, 1, 1, 0]
