import json
from dataclasses import replace

import pytest

import polyseme
from polyseme.define.lm import UNSEEN
from polyseme.define.lstm.settings import LstmSettings
from polyseme.dictionary import read_dictionary
from polyseme.evaluate.outputs import read_outputs
from polyseme.paper import pictures, traces
from polyseme.paper.comparison import Comparison, comparison_splits
from polyseme.paper.measure import repetition
from polyseme.paper.systems import SYSTEMS

TEST_WORDS = ["owl", "ball", "bread", "guitar"]
TINY = LstmSettings(epochs=2, units=8, max_tokens=8, bf16=False)
FLAGS = ["--lstm.epochs", 2, "--lstm.units", 8, "--lstm.max-tokens", 8, "--lstm.no-bf16"]


@pytest.fixture(scope="module")
def files(toy_model, topics, tmp_path_factory):
    folder = tmp_path_factory.mktemp("paper")
    toy_model.save(folder / "toy")
    rows = [
        f"{word}\t{kind} {topic} like {word} $x^$\n"
        for topic, words in topics.items()
        for word in words
        for kind in ("some", "any", "no", "more")
    ]
    (folder / "dictionary.tsv").write_text("".join(["word\tdefinition\nFox\ta surname\n", *rows]))
    (folder / "test.txt").write_text("\n".join(TEST_WORDS))
    (folder / "show.txt").write_text("owl\n")
    return folder


@pytest.fixture(scope="module")
def comparison(toy_model, files):
    """With every trained system finished."""
    splits = comparison_splits(toy_model, read_dictionary(files / "dictionary.tsv"), TEST_WORDS)
    comparison = Comparison(toy_model, splits, files / "work", TINY)
    for name in SYSTEMS.keys() - {"lm"}:
        comparison.run(SYSTEMS[name])
    return comparison


@pytest.fixture
def compare(command, comparison, files, tmp_path):
    paths = {"model": "toy", "dictionary": "dictionary.tsv", "test-words": "test.txt"}
    paths |= {"show-words": "show.txt", "work": "work"}
    flags = [part for flag, name in paths.items() for part in (f"--{flag}", files / name)]
    return lambda *more: command("paper", "compare", *flags, *FLAGS, "--out", tmp_path, *more)


def table_rows(text):
    rows = [line.strip("| ").split(" | ") for line in text.splitlines() if line.startswith("|")]
    return {row[0]: row[1:] for row in rows}


def test_repetition_looks_three_tokens_back():
    assert repetition(["a b c a", "a b c d a", "x"]) == 10
    assert repetition([]) == 0


def test_names_are_not_trained_on_as_their_lower_case_word(comparison):
    trained = {gloss.word for gloss in (*comparison.splits.train, *comparison.splits.validation)}
    assert "fox" in trained and trained.isdisjoint(["Fox", *TEST_WORDS])


def test_the_command_resumes_and_writes_every_row(compare, tmp_path):
    result = compare("--systems", "gs", "w2def-star")
    assert result.status == 0 and "epoch" not in result.err
    assert result.out == (tmp_path / "table.md").read_text()
    rows = table_rows(result.out)
    assert rows["test"] == ["4", "16", "128", "8.0", "12.5"]
    assert all(s.label.replace("*", r"\*") in rows for s in SYSTEMS.values() if s.name != "lm")
    per_word = {label: rows[label][4] for label in ("NE", r"NE\*", "W2DEF", r"W2DEF\*")}
    assert list(per_word.values()) == ["4.0", "3.0", "1.0", "3.0"]
    assert rows["GS"][:3] == ["1", "2", "4"] and float(rows["GS"][3]) > 1
    assert [entry.word for entry in read_outputs(tmp_path / "outputs" / "gs.jsonl")] == ["owl"]


def test_each_ablation_turns_off_its_own_part(comparison):
    for part in ("pos", "regularizer", "characters"):
        network = polyseme.load(comparison.work / f"gs-no-{part}-0").definer.network
        assert network.settings == replace(TINY, **{part: False})


def test_seeds_repeat_a_system(compare):
    row = table_rows(compare("--systems", "heu", "--seeds", 2).out)["HEU"]
    assert row[0] == "2" and "±" in row[3]


def test_lm_is_scored_on_unseen_words_beside_gs(comparison, toy_folder, tmp_path, caplog):
    (toy_folder / "definer").mkdir()
    nearest, lm, asked = polyseme.load(comparison.work / "ne-0"), polyseme.load(toy_folder), []
    with pytest.raises(polyseme.InputError, match="needs an lm model"):
        comparison.run_lm(nearest)
    lm.define_many = lambda words: asked.append(words) or nearest.define_many(words)
    comparison.run_lm(lm)
    assert not asked and "may have trained on every test word" in caplog.text
    (toy_folder / "definer" / UNSEEN).write_text("owl\nball\nbread\nzebra\n")
    comparison.run_lm(lm)
    assert asked.pop() == ["ball", "bread", "owl"]
    comparison.run_lm(lm, 2)
    comparison.run_lm(lm, 2)
    assert [len(words) for words in asked] == [2]
    table = comparison.report(tmp_path)
    assert table_rows(table)["lm"][2] == table_rows(table)["GS on lm's words"][2] == "2"
    assert "seeded sample" in table


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (["--systems", "gs2"], "there is no system 'gs2'"),
        (["--seeds", 0], "at least 1"),
        (["--lstm.dropout", 0.1], "other than a comparison with these"),
    ],
)
def test_bad_requests_are_refused(compare, more, message):
    result = compare(*more)
    assert result.status == 2 and message in result.err


@pytest.mark.parametrize("picture", ["matching", "gates"])
def test_pictures_and_their_numbers(command, comparison, tmp_path, picture):
    word, model = comparison.splits.train[0].word, comparison.work / "gs-0"
    out, trace = tmp_path / "picture.png", tmp_path / "trace.json"
    result = command("paper", picture, word, "--model", model, "--out", out, "--trace", trace)
    assert result.status == 0
    assert out.read_bytes().startswith(b"\x89PNG")
    assert {item["word"] for item in json.loads(trace.read_text())} == {word}


def test_the_matching_picture_shows_the_traced_weights(comparison):
    found = traces.matching(
        polyseme.load(comparison.work / "gs-0"), comparison.splits.train[0].word
    )
    figure = pictures.draw_matching(found)
    assert len(figure.axes) == 4
    heights = [bar.get_height() for bar in figure.axes[3].containers[0]]
    assert heights == pytest.approx([epoch[0] for epoch in found[3].weights])


@pytest.mark.parametrize(
    ("picture", "model", "out", "message"),
    [
        ("matching", "gs-0", "p.png", "not trained on a definition of 'owl'"),
        ("matching", "heu-0", "p.png", "learns no matching"),
        ("gates", "ne-0", "p.png", "has no gate"),
        ("gates", "w2def-0", "p.txt", "end it with .png"),
    ],
)
def test_impossible_pictures(command, comparison, tmp_path, picture, model, out, message):
    folder = comparison.work / model
    result = command("paper", picture, "owl", "--model", folder, "--out", tmp_path / out)
    assert result.status == 2 and message in result.err
