import csv
import os

import pytest

from polyseme.errors import InputError
from polyseme.evaluate.study.labels import ERROR_TYPES, Output
from polyseme.evaluate.study.reading import read_labels
from polyseme.evaluate.study.sheets import SheetSettings, write_study
from polyseme.files import tables
from polyseme.review.errors import ConflictError, SaveError
from polyseme.web import sheet as sheet_file
from polyseme.web.judging import Study, scheme

KEY = [
    Output("ours", "bat", "(noun) a flier", id="b"),
    Output("theirs", "bat", "=1+1", id="c"),
    Output("ours", "jam", "(noun) a spread", id="d"),
]


@pytest.fixture
def folder(tmp_path):
    write_study(tmp_path / "study", KEY, SheetSettings(people=2, models=1, max_rows=2))
    return tmp_path / "study"


def label(study, id, *verdict, judge="person-1"):
    [row] = [row for row in study.rows(judge) if row.id == id]
    study.label(judge, id, row.revision, *verdict)


def test_the_page_explains_every_label_and_error_type():
    assert list(scheme().labels) == [1, 2, 3, 4]
    assert tuple(scheme().errors) == ERROR_TYPES


def test_labels_go_into_the_parts_of_a_persons_sheet(folder):
    study = Study(folder)
    assert list(study.judges) == ["person-1", "person-2"]
    label(study, "b", 2, " Animal ", ["close", "modifier"])
    label(study, "c", 4, "left over", ["close"])
    with pytest.raises(ConflictError, match="1 rows have no label"):
        study.scores("person-1")
    label(study, "d", 1, "=food", [])
    verdicts = {
        j.output.id: (j.verdict.label, set(j.verdict.senses), set(j.verdict.errors))
        for j in read_labels([folder]).judgments
        if j.verdict
    }
    assert verdicts == {
        "b": (2, {"animal"}, {"close", "modifier"}),
        "c": (4, set(), set()),
        "d": (1, {"=food"}, set()),
    }
    systems = study.scores("person-1").systems
    assert (systems["ours"].precision, systems["theirs"].precision) == (pytest.approx(0.8), 0)
    text = "".join(path.read_text("utf-8") for path in study.judges["person-1"])
    assert ",'=1+1," in text
    assert ",'=food," in text


def test_a_sheet_from_a_spreadsheet_keeps_its_other_cells(tmp_path):
    sheet = tmp_path / "mine.csv"
    sheet.write_text(
        "My sheet\n\nID;Word;Notes;Definition;Sense;Label;Errors\nb;bat;hm, ok;a flier\n"
    )
    label(Study(sheet), "b", 1, "animal", [], judge="mine")
    title, _, _, row = csv.reader(sheet.read_text("utf-8-sig").splitlines(), delimiter=";")
    assert (title[0], row) == ("My sheet", ["b", "bat", "hm, ok", "a flier", "animal", "1", ""])


def test_a_sheet_is_parsed_again_only_when_another_has_changed_it(folder, monkeypatch):
    study, parsed = Study(folder), []

    def parse_table(text, path, parse=tables.parse_table):
        parsed.append(path)
        return parse(text, path)

    monkeypatch.setattr(sheet_file, "parse_table", parse_table)
    label(study, "b", 2, "=a; b", ["close", "modifier"])
    label(study, "c", 4, "", [])
    mine = study.rows("person-1")
    assert not parsed
    other = Study(folder)
    assert other.rows("person-1") == mine
    label(other, "c", 1, "sum", [])
    assert study.rows("person-1") == other.rows("person-1") != mine


def test_a_stale_label_overwrites_nothing(folder):
    study = Study(folder)
    row = study.rows("person-1")[0]
    label(study, row.id, 4, "", [])
    with pytest.raises(ConflictError):
        study.label("person-1", row.id, row.revision, 1, "animal", [])
    assert study.rows("person-1")[0].label == 4


def test_a_failed_write_leaves_the_sheet_whole(folder, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    study = Study(folder)
    before = study.rows("person-1")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(SaveError, match="its disk has room"):
        label(study, "b", 4, "", [])
    assert study.rows("person-1") == before
    assert not list(folder.glob("sheets/*partial*"))


@pytest.mark.parametrize(
    "verdict", [(5, "a", []), (1, "", []), (1, ";", []), (1, "a" * 101, []), (2, "a", ["odd"])]
)
def test_a_label_that_could_not_be_scored_is_refused(folder, verdict):
    with pytest.raises(InputError):
        label(Study(folder), "b", *verdict)


@pytest.mark.parametrize(
    ("name", "message"),
    [("key.csv", "not a blind sheet"), ("sheets/model-1.part1.csv", "no sheet for a person")],
)
def test_only_a_persons_blind_sheet_opens(folder, name, message):
    with pytest.raises(InputError, match=message):
        Study(folder / name)


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_label_changes_no_other_character(tmp_path, separator, end):
    lines = [
        "id|word|definition|label|sense|errors|mine",
        'a|bat|"two\nlines, ""quoted"""||||-1',
        "",
        "||||||",
        "b|bat| a club |{}| -1",
        "c|bat|'=1+1",
    ]
    text = "\ufeff" + end.join(lines).replace("|", separator)
    sheet = tmp_path / "mine.csv"
    sheet.write_bytes(text.format(f'{separator}"old\ntag"{separator}').encode())
    study = Study(sheet)
    label(study, "b", 1, "club", [], judge="mine")
    label(study, "c", 4, "", [], judge="mine")
    expected = text.format("1|club|") + "|4||"
    assert sheet.read_bytes().decode() == expected.replace("|", separator)


def test_a_label_that_is_sent_twice_is_saved_once(folder):
    study = Study(folder)
    row = study.rows("person-1")[0]
    for _ in range(2):
        study.label("person-1", row.id, row.revision, 1, "animal", [])
    assert study.rows("person-1")[0].sense == "animal"
