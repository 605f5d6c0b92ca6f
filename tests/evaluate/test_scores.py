import random
from statistics import fmean, harmonic_mean

import pytest
import sacrebleu

from polyseme.entries import Definition, Entry, Gloss
from polyseme.errors import InputError
from polyseme.evaluate.scores import ScoreSettings, compare, score

A, B, C, D = "a flying mammal", "wooden club for games", "to wink briefly", "one turn at hitting"


def entries(texts):
    return [Entry(w, tuple(Definition(None, t, 1) for t in found)) for w, found in texts.items()]


def glosses(texts):
    return [Gloss(word, text) for word, found in texts.items() for text in found]


def three(scores):
    return scores.bleu, scores.rbleu, scores.fbleu


def test_the_papers_example():
    dictionary = glosses({"bat": [A, B, C, D]})
    assert three(score(entries({"bat": [A]}), dictionary)) == (100, 25, 40)
    assert three(score(entries({"bat": [A, C]}), dictionary)) == (100, 50, pytest.approx(200 / 3))


def test_scores_equal_a_plain_loop_over_sacrebleu():
    draw = random.Random(0)

    def texts():
        sizes = [draw.randint(1, 9) for _ in range(draw.randint(1, 4))]
        return sorted({" ".join(draw.choices(["a", "A", "b,", "c", "d"], k=k)) for k in sizes})

    def plain(ours, theirs):
        return fmean(
            fmean(
                max(sacrebleu.sentence_bleu(h, [r], "add-k", 1).score for r in theirs[word])
                for h in ours[word]
            )
            for word in ours
        )

    outputs, references = ({f"w{i}": texts() for i in range(25)} for _ in range(2))
    both = plain(outputs, references), plain(references, outputs)
    scores = score(entries(outputs), glosses(references))
    assert three(scores) == pytest.approx((*both, harmonic_mean(both)), abs=1e-9)


@pytest.mark.parametrize("nothing", [[], [""], ["zzz"]])
def test_a_worthless_output_stays_in_the_mean(nothing):
    dictionary = glosses({"bat": [A], "club": [B]})
    assert three(score(entries({"bat": [A], "club": nothing}), dictionary)) == (50, 50, 50)
    assert three(score(entries({"club": nothing}), dictionary)) == (0, 0, 0)


def test_words_are_matched_as_people_spell_them(caplog):
    dictionary = glosses({"Bat": [B], "bat": [A, A], "café": [C], "ice cream": [D], "more": [A]})
    outputs = {"Bat": [B], " BAT ": [A], "cafe\u0301": [C], "Ice_cream": [D], "zzz": [A]}
    scores = score(entries(outputs), dictionary)
    assert (scores.fbleu, scores.words, scores.outputs_per_word) == (100, 4, 1)
    assert "lacks them: 1, such as 'zzz'" in caplog.text


def test_decomposed_accents_in_a_text_still_match():
    assert score(entries({"bar": ["a cafe\u0301"]}), glosses({"bar": ["a café"]})).fbleu == 100


def test_settings_and_references_change_the_signature():
    outputs, dictionary = entries({"bat": [A.upper()]}), glosses({"bat": [A]})
    default = score(outputs, dictionary)
    lower = score(outputs, dictionary, ScoreSettings(lowercase=True))
    moses = score(outputs, dictionary, ScoreSettings(bleu="moses"))
    other = score(outputs, glosses({"bat": [B]}))
    assert (default.bleu, lower.bleu, round(moses.bleu, 1)) == (0, 100, 45.2)
    assert len({scores.signature for scores in (default, lower, moses, other)}) == 4
    assert score(outputs, dictionary + glosses({"club": [B]})) == default


def right_on(count):
    return entries({f"w{i}": [A if i < count else B] for i in range(100)})


def test_the_interval_is_that_of_a_proportion():
    dictionary = glosses({f"w{i}": [A] for i in range(100)})
    scores = score(right_on(50), dictionary)
    assert scores.intervals["bleu"] == pytest.approx((50 - 9.8, 50 + 9.8), abs=1.3)
    assert score(right_on(50)[::-1], dictionary) == scores


def test_pairing_finds_a_gain_that_the_intervals_hide():
    systems = {"old": right_on(50), "same": right_on(50), "one": right_on(51), "new": right_on(60)}
    old, same, one, new = compare(systems, glosses({f"w{i}": [A] for i in range(100)})).values()
    assert new.intervals["fbleu"][0] < old.intervals["fbleu"][1]
    gain = new.differences["fbleu"]
    assert (gain.value, gain.interval) == (10, pytest.approx((4.5, 16), abs=1.1))
    assert gain.p < 0.01
    assert one.differences["fbleu"].p > 0.2
    assert same.differences["fbleu"].p == 1
    assert not old.differences


def test_systems_are_compared_on_the_words_that_all_have(caplog):
    systems = {"x": entries({"bat": [A], "club": [A]}), "y": entries({"bat": [A]})}
    results = compare(systems, glosses({"bat": [A], "club": [B]}))
    assert [(scores.bleu, scores.words) for scores in results.values()] == [(100, 1), (100, 1)]
    assert "the 1 words that every system has, of 2" in caplog.text


def test_nothing_to_score_is_an_error():
    dictionary = glosses({"bat": [A], "club": [B]})
    with pytest.raises(InputError, match="none of its 1 words is in the dictionary"):
        score(entries({"mole": [A]}), dictionary)
    with pytest.raises(InputError, match="no word in common"):
        compare({"x": entries({"bat": [A]}), "y": entries({"club": [A]})}, dictionary)
    with pytest.raises(InputError, match="at most 100,000"):
        ScoreSettings(resamples=10**9)
