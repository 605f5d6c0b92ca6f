from pathlib import Path

import pytest

from polyseme.entries import Definition, Entry
from polyseme.evaluate.study.design import make_key, read_words


def test_a_sheet_has_each_distinct_output_once_and_names_no_system(new, read_csv):
    assert new().out == f"{Path('study/sheets/person-1.csv')}\n"
    rows = read_csv("study/sheets/person-1.csv")
    assert list(rows[0]) == ["id", "word", "definition", "label", "sense", "errors", "references"]
    assert sorted(row["definition"] for row in rows if row["word"] == "bat") == [
        "(noun) a flying mammal",
        "(noun) a hat",
        "(noun) a small mammal",
        "(verb) strike a ball",
    ]
    assert [row["references"] for row in rows if row["word"] == "bat"] == [
        "NOUN: a club | a night flier. VERB: hit.",
        *[""] * 3,
    ]
    assert {p.name for p in Path("study/sheets").iterdir()} == {"person-1.csv", "instructions.md"}


def test_the_key_holds_the_evidence_and_the_unanswered_words(new, read_csv):
    new("--words", "words.csv")
    key = read_csv("study/key.csv")
    ours, theirs = (row for row in key if row["definition"] == "(verb) strike a ball")
    evidence = ["system", "atom", "weight", "pos", "confidence", "rank", "senses_total"]
    assert [ours[name] for name in evidence] == ["ours", "7", "0.4", "verb", "0.8", "3", "4"]
    assert [theirs[name] for name in evidence] == ["theirs", "", "", "", "", "1", "4"]
    assert ours["id"] == theirs["id"]
    assert [(row["system"], row["word"]) for row in key if not row["id"]] == [("ours", "null")]


def test_the_order_depends_on_the_seed_and_the_judge_but_the_ids_do_not(new, read_csv):
    for out, seed in (("a", 0), ("b", 0), ("c", 1)):
        new("--people", 1, "--models", 1, "--seed", seed, out=out)
    first, again, reseeded, other = (
        [row["id"] for row in read_csv(f"{out}/sheets/{judge}-1.csv")]
        for out, judge in (("a", "person"), ("b", "person"), ("c", "person"), ("a", "model"))
    )
    assert first == again
    assert reseeded != first != other
    assert sorted(first) == sorted(reseeded) == sorted(other)


def test_a_long_sheet_is_split_between_words(new, read_csv):
    parts = [read_csv(path) for path in new("--max-rows", 4, "--no-references").out.split()]
    assert sum(map(len, parts)) == 8
    assert max(map(len, parts)) == 4
    assert sum(len({row["word"] for row in part}) for part in parts) == 3
    assert "references" not in parts[0][0]


@pytest.mark.parametrize(("shared", "expected"), [(0, 20), (5, 20), (25, 25)])
def test_the_control_has_the_studys_words_and_at_least_twenty(new, read_csv, shared, expected):
    rows = [f"{s},w{n},a b - c,{j},4,3" for s in ("old", "x") for n in range(30) for j in "ab"]
    Path("old.csv").write_text(
        "system,word,definition,judge,label,senses_total\n" + "\n".join(rows)
    )
    Path("list.txt").write_text("\n".join(["bat", *(f"w{n}" for n in range(shared))]))
    new("--control", "old=old.csv", "--words", "list.txt")
    key = read_csv("study/key.csv")
    control = [row for row in key if row["system"] == "old"]
    assert len(control) == expected
    assert {row["word"] for row in control} >= {f"w{n}" for n in range(shared)}
    assert {(row["definition"], row["senses_total"]) for row in control} == {("(noun) a b-c", "3")}
    assert len({row["word"] for row in key if row["system"] == "ours"}) == 1 + shared
    assert "one of its systems: old, x" in new("--control", "old.csv", out="other").err


def test_words_are_selected_from_a_table_or_listed(tmp_path):
    path = tmp_path / "words"
    path.write_text("Word\tUse\tSenses total\nbat\ttune\t6\nbox\tcheck\t8\nauk\tTune\t\n")
    assert read_words(path, {"use": "tune"}) == {"bat": 6, "auk": None}
    path.write_text("bat\nword\nnull\n")
    assert list(read_words(path)) == ["bat", "word", "null"]


def test_ids_stay_distinct_among_many_rows():
    texts = tuple(Definition("noun", f"thing {n}", 0) for n in range(6000))
    assert len({output.id for output in make_key({"s": [Entry("w", texts)]})}) == 6000


def test_labels_are_never_overwritten(new):
    new()
    sheet = Path("study/sheets/person-1.csv")
    sheet.write_text("a day's work")
    result = new()
    assert (result.status, sheet.read_text()) == (2, "a day's work")
    assert "may hold labels" in result.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["ours=other.csv"], "same name"),
        (["--where", "use=tune"], "needs a table from --words"),
        (["--words", "words.csv", "--where", "use=tune"], "it needs: word, use"),
        (["--words", "words.csv", "--where", "word=null"], "ours defines none"),
        (["--max-rows", "0"], "from 1 up"),
        (["--people", "1000"], "from 0 to 100"),
    ],
)
def test_bad_arguments_write_nothing(new, arguments, message):
    result = new(*arguments)
    assert result.status == 2
    assert message in result.err
    assert not Path("study").exists()
