import json

import pytest

from polyseme.cli import main


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "gold.csv").write_text("Term,Meaning\nbat,a flying mammal\nbat,to wink briefly\n")
    (tmp_path / "one.jsonl").write_text(
        '{"word": "bat", "definitions": [{"text": "a flying mammal"}]}'
    )
    (tmp_path / "two.tsv").write_text("bat\ta flying mammal\nbat\tto wink briefly\n")


def run(capsys, arguments):
    assert main(["evaluate", *arguments.split(), "--dictionary", "gold.csv"]) == 0
    return capsys.readouterr().out


def test_json_for_one_system(capsys):
    result = json.loads(run(capsys, "one.jsonl --format json"))
    assert (result["bleu"], result["rbleu"], result["words"]) == (100, 50, 1)
    assert result["fbleu"] == pytest.approx(200 / 3)
    assert result["signature"].startswith("bleu:default|")


def test_json_for_several_systems_with_the_moses_variant(capsys):
    result = json.loads(run(capsys, "one.jsonl two.tsv --bleu moses --format json"))
    assert result["baseline"] == "one"
    gain = result["systems"]["two"]["differences"]["rbleu"]["value"]
    assert gain == pytest.approx(50 - 50 * (1 / 24) ** 0.25)


def test_the_table(capsys):
    lines = [" ".join(line.split()) for line in run(capsys, "one.jsonl two.tsv").splitlines()]
    assert lines[1] == "one 100.0 [100.0, 100.0] 50.0 [50.0, 50.0] 66.7 [66.7, 66.7] 1.0"
    assert lines[4] == "less one BLEU rBLEU fBLEU"
    assert "+50.0 [+50.0, +50.0]" in lines[5]
    assert lines[-1].startswith("signature: ")


@pytest.mark.parametrize(
    ("outputs", "message"), [(["gone.tsv"], "cannot read"), (["two.tsv", "two.tsv"], "twice")]
)
def test_bad_input_is_status_2(capsys, outputs, message):
    assert main(["evaluate", *outputs, "--dictionary", "gold.csv"]) == 2
    assert message in capsys.readouterr().err


def test_a_word_is_found_in_another_case_and_with_loose_accents(capsys, tmp_path):
    (tmp_path / "gold.csv").write_text("word,definition\ncafé noir,black coffee\n", "utf-8")
    entry = {"word": "Cafe\u0301_noir", "definitions": [{"text": "black coffee"}]}
    (tmp_path / "one.jsonl").write_text(json.dumps(entry))
    assert json.loads(run(capsys, "one.jsonl --format json"))["bleu"] == 100
