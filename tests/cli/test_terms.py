import csv
import json

import pytest

import polyseme
from polyseme.define.passages import PassageBackend
from polyseme.dictionary.word_list import read_words

TEXT = """\
A programmable logic controller (PLC) opens each valve of the brewery.
The PLC weighs the malt, and a programmable-logic controller heats the mash tun.
The mash tun is rinsed daily, as are the other mash tuns and the WAL receiver.
The US buys the malt, and the US pays for the WAL receiver.
=SUM(A1) lauter_cfg {x}; the lauter_cfg | y
"""


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("brewery")
    (folder / "notes.txt").write_text(TEXT)
    polyseme.build(corpus=folder / "notes.txt").save(folder / "model")
    return folder / "model"


@pytest.fixture
def no_definer(monkeypatch):
    """Entries are made as ever, with no candidates."""

    class Silent:
        def propose(self, queries):
            return [[] for _ in queries]

    monkeypatch.setattr(PassageBackend, "load", lambda *_: Silent())


def test_a_term_has_its_counts_names_and_an_example(command, model):
    lines = command("terms", "--model", model, "--format", "jsonl").out.splitlines()
    records = {record.pop("term"): record for record in map(json.loads, lines)}
    assert list(records) == command("terms", "--model", model).out.splitlines()
    assert records["programmable logic controller"] == {
        "count": 4,
        "files": 1,
        "variants": ["programmable-logic controller"],
        "abbreviations": ["PLC"],
        "example": {"text": TEXT.splitlines()[0], "file": "notes.txt", "line": 1, "heading": None},
    }


@pytest.mark.parametrize("extension", ["txt", "csv", "tsv", "xlsx", "jsonl"])
def test_every_format_reads_back_as_a_word_list(command, model, tmp_path, extension):
    path = tmp_path / f"terms.{extension}"
    assert command("terms", "--model", model, "--output", path).status == 0
    assert read_words(path) == polyseme.load(model).terms()


def test_an_example_stays_text_in_a_spreadsheet(command, model):
    rows = csv.DictReader(
        command("terms", "--model", model, "--format", "csv").out[1:].splitlines()
    )
    row = next(row for row in rows if row["term"] == "lauter_cfg")
    assert (row["example"][:5], row["example_source"]) == ("'=SUM", "notes.txt:5")


def test_a_file_is_replaced_only_by_force(command, model, tmp_path):
    (path := tmp_path / "terms.txt").write_text("mine")
    assert "--force" in command("terms", "--model", model, "--output", path).err
    assert path.read_text() == "mine"
    command("terms", "--model", model, "--output", path, "--force")
    assert "mash tun" in path.read_text()
    assert ".csv" in command("terms", "--model", model, "--output", tmp_path / "terms.pdf").err


def test_a_dictionary_leaves_out_its_terms(command, model, tmp_path):
    (path := tmp_path / "mine.csv").write_text("term,definition\nPLC,a box\nMash Tuns,vats\n")
    left = command("terms", "--model", model, "--dictionary", path).out.splitlines()
    gone = set(polyseme.load(model).terms()).difference(left)
    assert gone == {"programmable logic controller", "mash tun"}


def test_the_forms_of_a_term_give_one_entry(command, model, no_definer):
    words = "plc", "Programmable Logic Controllers", "mash tuns", "wal receiver", "US"
    result = command("define", *words, "--model", model, "--format", "jsonl")
    entries = [json.loads(line) for line in result.out.splitlines()]
    assert [(e["word"], e["variants"], e["abbreviations"], e["base_form"]) for e in entries] == [
        ("programmable logic controller", ["programmable-logic controller"], ["PLC"], None),
        ("mash tun", ["mash tuns"], [], None),
        ("WAL receiver", [], [], None),
        ("US", [], [], None),
    ]


def test_a_term_with_no_clean_sentence_has_a_passage_and_an_entry(model, no_definer):
    loaded = polyseme.load(model)
    assert [usage.line for usage in loaded.pipeline.query("lauter_cfg").usages] == [5]
    assert [entry.word for entry in loaded.define_many(loaded.terms())] == loaded.terms()


def test_a_missing_term_gets_a_message_and_an_empty_row(command, model, tmp_path, no_definer):
    path = tmp_path / "out.csv"
    words = "mash tunn", "guitar", "malt"
    result = command("define", *words, "--model", model, "--output", path)
    assert result.status == 1
    assert "'mash tunn' is not in your documents; did you mean mash tun?" in result.err
    rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    assert [(row["word"], row["definition"], row["note"]) for row in rows[:2]] == [
        ("mash tunn", "", "not in your documents; did you mean mash tun?"),
        ("guitar", "", "not in your documents"),
    ]
    assert rows[2]["word"] == "malt"


def test_capitals_are_kept_with_no_corpus_too(command, no_definer):
    result = command("define", "US", "us", "AIDS", "aids", "WHO", "Owl", "--format", "jsonl")
    entries = [json.loads(line) for line in result.out.splitlines()]
    assert [(entry["word"], entry["base_form"]) for entry in entries] == [
        ("US", None),
        ("us", "we"),
        ("AIDS", None),
        ("aids", "aid"),
        ("WHO", None),
        ("owl", None),
    ]
