import re
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from polyseme.entries import Gloss
from polyseme.evaluate.study.analysis import weight_profile
from polyseme.evaluate.study.attributes import diversity, sample, word_attributes
from polyseme.evaluate.study.regression import regress
from polyseme.evaluate.study.sensitivity import sensitivity
from polyseme.files.tables import write_table


def test_the_ranking_turns_where_the_scores_cross(table):
    rows = ["mixed|w|one|j|1||x|2", "mixed|w|two|j|4|||2", "fair|w|three|j|2||x|2"]
    found = sensitivity(table(*rows))
    precision = found["precision"]
    assert precision.rankings == ["fair > mixed", "mixed > fair", "fair = mixed"]
    assert np.array_equal(precision.chosen == 0, precision.a > 0.5)
    assert (precision.b < precision.a).all()
    assert found["recall"].rankings == ["mixed > fair", "fair = mixed"]


def test_regression_recovers_a_planted_effect_from_soft_labels():
    random = np.random.default_rng(0)
    signal, noise = random.standard_normal((2, 600))
    target = random.binomial(3, 1 / (1 + np.exp(-signal))) / 3
    fit = regress({"signal": signal, "noise": noise}, target, np.arange(600) // 4)
    assert fit.effects["signal"].coefficient == approx(1, abs=0.15)
    assert fit.effects["signal"].p < 1e-6 < 0.05 < fit.effects["noise"].p
    assert (fit.baseline_loss, fit.loss) == approx((np.log(2), 0.6), abs=0.02)


def test_knowing_the_word_does_not_help_on_held_out_words():
    words = np.repeat([f"w{n}" for n in range(30)], 6)
    target = np.repeat(np.random.default_rng(0).integers(2, size=30), 6).astype(float)
    assert regress({"name": words}, target, words).gain < 0.02


def test_repeating_a_words_rows_does_not_shrink_p():
    values, target = np.random.default_rng(1).random((2, 40))
    once, often = (
        regress({"x": values.repeat(n)}, target.repeat(n), np.arange(40).repeat(n)) for n in (1, 9)
    )
    assert often.effects["x"].p == approx(once.effects["x"].p, rel=0.1)


def test_a_rare_category_with_no_case_is_not_significant():
    pos = np.array(["adverb"] * 3 + ["noun"] * 60 + ["verb"] * 60)
    target = np.array([0.0] * 3 + [1, 0, 0] * 40)
    assert regress({"pos": pos}, target, np.arange(123)).effects["pos"].p > 0.5


def test_separated_data_get_no_p_and_scarce_data_no_fit():
    values = np.arange(20.0)
    assert regress({"x": values}, (values > 9).astype(float), values).effects == {}
    assert regress({"x": values}, (values > 16).astype(float), values) is None


def test_diversity_is_the_distance_between_the_definitions(toy_model):
    def of(*texts):
        return diversity([Gloss("bat", text) for text in texts], toy_model.space)

    assert of("an owl", "the fox") < 0.1 < 1 < of("an owl", "the umpire")
    assert (of("an owl", "zzz"), of("zzz")) == (0, None)


def test_attributes_that_are_lacking_are_left_out_with_a_note(table, toy_model, topics):
    words = [*topics["food"], "zzzz"]
    references = {word: [Gloss(word, "soup")] for word in words}
    labels = table(*(f"s|{word}|text|a|1||x|1" for word in words))
    data = sample(labels.judgments, word_attributes(references, toy_model.space), set())
    assert (list(data.attributes), len(data.scores)) == (["word frequency", "vector norm"], 12)
    assert data.notes == [
        "Left out, as too few outputs have it: atom weight, part of speech.",
        "1 outputs lack an attribute and are left out.",
        "Left out, as it does not vary: reference count, reference diversity.",
    ]


def test_the_heaviest_tenth_is_scored(table):
    rows = [f"s|w{n}|text|{2 if n > 17 else 4}|{n / 20}" for n in range(20)]
    profile = weight_profile(table(*rows, header="system|word|definition|label|weight").judgments)
    assert (profile.tenths, profile.mean) == ([0] * 9 + [0.6], approx(0.06))


@pytest.fixture
def analyze(command, toy_folder, topics, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    glosses = [(word, text) for word in topics["food"] for text in ("an owl", word)]
    write_table(Path("dictionary.csv"), [("word", "definition"), *glosses])
    options = ["--model", toy_folder, "--dictionary", "dictionary.csv"]
    return lambda *more: command("study", "analyze", *options, *more)


def test_the_report_stands_alone_and_shows_names_as_text(analyze, topics):
    random = np.random.default_rng(0)
    rows = [["system", "word", "definition", "label", "sense", "errors", "weight"]]
    for word in [word for words in topics.values() for word in words]:
        for n, weight in enumerate(random.random(3).tolist()):
            label = 2 if weight + random.normal(0, 0.2) > 0.5 else 4
            rows.append(["<b>$\\x$", word, f"text {n}", label, "x", "close", weight])
        rows.append(["plain", word, "text", 4, "", "", None])
    write_table(Path("labels.csv"), rows)
    assert analyze("labels.csv", "--plots", "plots").out == "report.html\n"
    page = Path("report.html").read_text(encoding="utf-8")
    assert "<h3>&lt;b&gt;$\\x$ (144 outputs)</h3>" in page
    assert re.search(r"atom weight</td><td>[\d.]+</td><td>\+[\d.]+</td><td>&lt;0.001", page)
    assert "too few different labels" in page
    sources = re.findall(r'(?:src|href)="([^,"]*)', page)
    assert sources == ["data:image/png;base64"] * 6
    assert len(list(Path("plots").glob("*.png"))) == 6


def test_one_label_gives_a_report_that_says_what_it_lacks(analyze, table):
    table("s|bat|a club|a|1||x|")
    assert analyze("labels.tsv").status == 0
    assert "There is no ranking" in Path("report.html").read_text(encoding="utf-8")
    assert "ends in .html" in analyze("labels.tsv", "--out", "labels.tsv").err
