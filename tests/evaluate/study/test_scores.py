import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from polyseme.evaluate.study.labels import Judgment, Labels, Output, Verdict
from polyseme.evaluate.study.scores import score
from polyseme.evaluate.study.summary import format_scores


def test_words_are_averaged_before_judges_and_recall_stops_at_one(table):
    labels = table(
        "s|bat|one|a|1||x,y|1",
        "s|bat|two|a|3||x|1",
        "s|jam|one|a|4|||2",
        "s|auk|one|a|2||x|",
        "s|jam|one|b|2||x|2",
    )
    result = score(labels)
    found = result.systems["s"]
    assert found.precision == approx(((0.65 + 0 + 0.6) / 3 + 0.6) / 2)
    assert found.senses == approx(((2 + 0 + 0.6) / 3 + 0.6) / 2)
    assert found.recall == approx(((1 + 0) / 2 + 0.3) / 2)
    assert result.notes == ["1 of 3 words lack senses_total and are left out of recall"]


def test_the_interval_is_that_of_a_mean_over_words(table):
    rows = [f"s|w{n}|text|{judge}|{1 if n % 2 else 4}||x|1" for n in range(100) for judge in "ab"]
    assert score(table(*rows)).systems["s"].intervals["precision"] == approx((0.4, 0.6), abs=0.015)


def test_agreement_counts_a_shared_output_once(table):
    given = {"a": "1144", "b": "1444", "c": "4444"}
    rows = [f"s|w|d{n}|{j}|{label}||x|1" for j in given for n, label in enumerate(given[j])]
    result = score(table(*rows, "t|w|d0|a|1||x|1", "t|w|d0|b|1||x|1"))
    assert [(pair.judges, pair.correlation, pair.rows) for pair in result.agreement] == [
        (("a", "b"), approx(3**-0.5), 4),
        (("a", "c"), None, 4),
        (("b", "c"), None, 4),
    ]
    assert "a and b  0.58         4" in format_scores(result)


def test_error_shares_leave_out_a_judge_who_named_none(table):
    labels = table("s|w|one|a|2|Wrong POS|x|1", "s|w|two|a|4|close||1", "s|w|one|b|2||x|1")
    errors = score(labels).systems["s"].errors
    assert (errors["wrong-pos"], errors["close"]) == (0.5, 0)


def test_calibration_is_judged_by_bins_not_by_single_outputs(table):
    rows = [f"s|w|d{n}|a|{1 if n % 2 else 4}|x|{0.5 + n // 2 / 10}" for n in range(10)]
    labels = table(*rows, header="system|word|definition|judge|label|sense|confidence")
    assert score(labels).systems["s"].calibration_error == approx(0.2)


@pytest.mark.parametrize(
    ("row", "note"),
    [("s|bat|two|a|2|||1", "1 of 2 rows have no sense tag"), ("t|jam|one|a|4|||1", "different")],
)
def test_what_weakens_the_figures_is_noted(table, row, note):
    [found] = score(table("s|bat|one|a|1||x|1", row)).notes
    assert note in found


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.tuples(st.integers(1, 3), st.frozensets(st.sampled_from("xyz"))), min_size=1))
def test_correct_senses_match_their_plain_definition(given_labels):
    verdicts = [Verdict(label, tags) for label, tags in given_labels]
    rows = tuple(Judgment(Output("s", "w", f"d{n}"), "a", v) for n, v in enumerate(verdicts))
    plain = sum(max((v.score for v in verdicts if tag in v.senses), default=0) for tag in "xyz")
    assert score(Labels(rows, {"a": None})).systems["s"].senses == approx(plain)
