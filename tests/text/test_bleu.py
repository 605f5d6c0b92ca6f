import math

import pytest
import sacrebleu
from hypothesis import given, settings
from hypothesis import strategies as st

from polyseme.errors import InputError
from polyseme.text.bleu import sentence_bleu, symmetric_bleu

TOKENS = ["a", "A", "the", "bat", "bat,", "(small)", "3.5", "well-made", "é", "&amp;", "\n"]
texts = st.lists(st.sampled_from(TOKENS), max_size=12).map(" ".join)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(texts, texts)
def test_the_default_is_sacrebleu_with_add_one(hypothesis, reference):
    expected = sacrebleu.sentence_bleu(hypothesis, [reference], "add-k", 1).score
    assert sentence_bleu(hypothesis, reference) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("variant", ["default", "moses"])
@pytest.mark.parametrize("text", ["bat", "a small mammal", "a club for a ball in a game"])
def test_an_exact_match_scores_100(text, variant):
    assert sentence_bleu(text, text, variant) == 100


@pytest.mark.parametrize("variant", ["default", "moses"])
def test_an_empty_output_scores_0(variant):
    assert sentence_bleu("", "a small mammal", variant) == 0
    assert sentence_bleu("", "", variant) == 0


def test_only_moses_rewards_texts_that_share_nothing():
    assert sentence_bleu("a b c", "x y z") == 0
    assert sentence_bleu("a b c", "x y z", "moses") == pytest.approx(100 * (1 / 24) ** 0.25)


def test_moses_adds_one_to_every_order():
    precisions = (4 / 5) * (2 / 4) * (1 / 3) * (1 / 2)
    expected = 100 * math.exp(1 - 5 / 4) * precisions**0.25
    assert sentence_bleu("a b x d", "a b c d e", "moses") == pytest.approx(expected)


def test_symmetric_bleu_is_the_mean_of_both_directions():
    expected = (100 * math.exp(1 - 2) + 100 * (1 / 2 * 1 / 2) ** 0.25) / 2
    assert symmetric_bleu("a", "a b") == symmetric_bleu("a b", "a") == pytest.approx(expected)


def test_an_unknown_variant_is_refused():
    with pytest.raises(InputError, match="default or moses"):
        sentence_bleu("a", "a", "nist")
