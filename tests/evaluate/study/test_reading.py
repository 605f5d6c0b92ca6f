import json
from pathlib import Path

import pytest
from pytest import approx

from polyseme.errors import InputError
from polyseme.files.tables import format_table

SHEET = "study/sheets/model-1.csv"


@pytest.fixture
def scored(command):
    def run(rows, *arguments, path=SHEET, separator=","):
        Path(path).write_text(format_table(rows, separator), newline="")
        result = command("study", "score", *(arguments or ["study"]), "--format", "json")
        return json.loads(result.out) if result.status == 0 else result.err

    return run


def test_a_filled_sheet_is_scored(filled, scored):
    result = scored(filled)
    ours, theirs = result["systems"].values()
    assert ours["precision"] == approx((2.2 / 3 + 1 / 2) / 2)
    assert ours["senses"] == approx((1.6 + 1 + 0) / 3)
    assert ours["recall"] == approx((1.6 / 4 + 1 / 2 + 0) / 3)
    assert (ours["answered"], ours["outputs_per_word"]) == approx((2 / 3, 5 / 3))
    assert (ours["wrong"], ours["repeats"], ours["errors"]["close"]) == approx((0.2, 0.2, 0.2))
    assert ours["calibration_error"] == approx((0.1 + 0 + 0.3 + 0.2 + 0.1) / 5)
    assert (theirs["precision"], theirs["calibration_error"]) == (approx(1.6 / 3), None)
    assert (result["judges"], result["notes"]) == ({"model-1": "model"}, [])


def test_a_resaved_and_resorted_sheet_gives_the_same_scores(filled, scored):
    expected = scored(filled)
    header, *rows = filled
    rows = [[row[0].upper(), *row[1:3], row[3] + ",0", *row[4:]] for row in sorted(rows)]
    resaved = [["My labels"], [], [name.title() for name in header], *rows, [""] * 6, ["```"]]
    assert scored(resaved, separator=";") == expected


def test_short_sheets_in_parts_give_the_same_scores(filled, scored):
    expected = scored(filled)
    header, *rows = ([row[0], *row[3:]] for row in filled)
    Path("back").mkdir()
    Path("back/model-1.part1 (done).csv").write_text(format_table([header, *rows[:3]]))
    rest = [header, *rows[3:]]
    assert "--key" in scored(rest, "back", path="back/model-1.part2.csv")
    assert scored(rest, "back", "--key", "study/key.csv", path="back/model-1.part2.csv") == expected


def test_the_joined_table_gives_the_same_scores_and_replaces_nothing(filled, scored):
    filled[1][3] = ""
    expected = scored(filled, SHEET, "--table", "joined.tsv")
    assert scored(filled, "joined.tsv") == expected
    assert "cannot write" in scored(filled, SHEET, "--table", SHEET)
    assert "both hold judge model-1's labels" in scored(filled, "joined.tsv", SHEET)


def test_a_half_filled_sheet_is_scored_for_what_it_has(filled, scored):
    result = scored([row if row[1] in ("word", "bat") else row[:3] for row in filled])
    ours = result["systems"]["ours"]
    assert (ours["precision"], ours["senses"], ours["recall"]) == approx((2.2 / 3, 1.6, 0.4))
    [note] = result["notes"]
    assert note.startswith("model-1: 4 of 8 rows have no label")
    assert "jam (" in note


def test_a_blank_sheet_is_refused(filled, scored):
    assert "no row has a label" in scored([filled[0], *(row[:3] for row in filled[1:])])


@pytest.mark.parametrize(
    ("column", "value", "message"),
    [
        (3, "5", "unknown label '5'"),
        (3, "2.5", "unknown label '2.5'"),
        (5, "vague", "unknown error type 'vague'"),
        (0, "aaaaa", "no such id"),
        (6, "close", "more cells than columns"),
    ],
)
def test_a_bad_cell_names_its_row(filled, scored, column, value, message):
    filled[2][column : column + 1] = [value]
    assert f"line 3 (id {filled[2][0]}): {message}" in scored(filled)


def test_ids_sorted_apart_from_their_rows_are_noticed(filled, scored):
    filled[1][0], filled[2][0] = filled[2][0], filled[1][0]
    assert "sort all columns together" in scored(filled)


def test_two_labels_for_one_row_are_refused(filled, scored):
    assert "labelled the row otherwise" in scored([*filled, [*filled[1][:3], "3", "other"]])


def test_a_judges_kind_is_stated_and_never_assumed(filled, scored):
    arguments = ("study/sheets/first.csv",)
    assert scored(filled, *arguments, path=arguments[0])["judges"] == {"first": None}
    stated = scored(filled, *arguments, SHEET, "--judge-kind", "person")
    assert stated["judges"] == {"first": "person", "model-1": "model"}


def test_a_label_table_may_have_roman_labels_but_no_bad_total(table):
    assert table("s|bat|a club|a|III||x|2").judgments[0].verdict.label == 3
    with pytest.raises(InputError, match="line 2: senses_total is '0'"):
        table("s|bat|a club|a|1||x|0")


def test_a_slip_in_spelling_makes_no_new_sense_or_judge(table):
    first, second = table("s|bat|one|a|1||club|2", "s|bat|two|a|1E+00||Club.|2").judgments
    assert first.verdict == second.verdict
    with pytest.raises(InputError, match="'A' and 'a' differ only in spelling"):
        table("s|bat|one|a|1||x|2", "s|bat|two|A|1||x|2")
