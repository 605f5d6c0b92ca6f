import math

import pytest

from polyseme.entries import Candidate, Sense
from polyseme.select.merge import keep_all, merge_by_bleu
from polyseme.text.bleu import symmetric_bleu


def candidate(text, atom, likelihood):
    return Candidate(text, "noun", Sense(atom, atom / 10, "noun", (f"near{atom}",)), likelihood)


def test_the_likeliest_of_each_group_stands_for_it():
    merged = merge_by_bleu(
        [
            candidate("a piece of furniture with shelves and doors", 1, -2.0),
            candidate("the ministers of a government", 2, -0.5),
            candidate("a piece of furniture with shelves and drawers", 3, -1.0),
        ]
    )
    assert [(d.text, d.atoms, d.weight, d.neighbors) for d in merged] == [
        ("the ministers of a government", (2,), 0.2, ("near2",)),
        ("a piece of furniture with shelves and drawers", (3, 1), 0.3, ("near3",)),
    ]
    assert merged[1].confidence == pytest.approx(math.exp(-1))


def test_a_text_that_resembles_two_others_joins_them():
    one, other, bridge = "x y c d e f g h", "a b c d e f x y", "a b c d e f g h"
    assert symmetric_bleu(one, other) < 60 < symmetric_bleu(one, bridge)
    merged = merge_by_bleu([candidate(t, i, -i) for i, t in enumerate([one, other, bridge])])
    assert [(d.text, d.atoms) for d in merged] == [(one, (0, 1, 2))]


def test_keep_all_merges_nothing_and_keeps_the_order():
    candidates = [Candidate(text, None, None, 0.0) for text in ("b", "a", "a")]
    assert [(d.text, d.confidence, d.atoms) for d in keep_all(candidates)] == [
        ("b", 1.0, ()),
        ("a", 1.0, ()),
        ("a", 1.0, ()),
    ]
    assert merge_by_bleu([]) == []
