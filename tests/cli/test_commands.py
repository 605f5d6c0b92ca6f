import json
import subprocess
import sys

import numpy as np
import pytest

import polyseme
from polyseme import errors


def test_build_then_look(command, toy_file, tmp_path):
    built = command("build", toy_file, "--out", tmp_path / "m", "--atoms", 6, "--sparsity", 3)
    assert (built.status, built.out) == (0, "")
    facts = json.loads(command("info", "--model", tmp_path / "m", "--format", "json").out)
    assert facts.items() >= {"format": 2, "words": 51, "atoms": 6, "sparsity": 3}.items()
    assert (facts["dimensions"], facts["definer"]) == (24, "lm")


def test_unknown_words_do_not_stop_the_others(command, toy_folder, tmp_path):
    (tmp_path / "words.txt").write_text("guitra\r\n\r\n Jam \r\n")
    result = command(
        "senses", "bat", "--input", tmp_path / "words.txt", "--model", toy_folder, "--format=jsonl"
    )
    bat, jam = map(json.loads, result.out.splitlines())
    assert (result.status, bat["word"], jam["word"]) == (1, "bat", "jam")
    assert [sense["atom"] for sense in jam["senses"]] == [2, 3]
    assert result.err == "polyseme: no vector for 'guitra'; did you mean guitar?\n"


def test_exported_atoms_give_the_same_codes(command, toy_folder, toy_file, tmp_path):
    assert command("atoms", tmp_path / "a.npz", "--model", toy_folder).status == 0
    exported = np.load(tmp_path / "a.npz")
    assert exported["words"].tobytes().decode().split("\n")[:2] == ["owl", "fox"]
    np.savetxt(tmp_path / "a.csv", exported["atoms"], delimiter=",")
    for name in ("a.npz", "a.csv"):
        out = tmp_path / f"from-{name}"
        command("build", toy_file, "--out", out, "--atoms-from", tmp_path / name, "--sparsity", 4)
        assert np.array_equal(polyseme.load(out).space.code_atoms, exported["code_atoms"])


def test_a_spreadsheet_error_among_atoms_is_no_comment(command, toy_file, tmp_path):
    (tmp_path / "a.csv").write_text("#N/A" + ",1" * 23 + "\n" + "1" + ",1" * 23)
    result = command("build", toy_file, "--out", tmp_path / "m", "--atoms-from", tmp_path / "a.csv")
    assert result.status == 2
    assert "#N/A" in result.err


def test_a_dictionary_extends_the_parts_of_speech(command, toy_file, topics, tmp_path):
    rows = [f"{word},adv,so to speak" for words in topics.values() for word in words]
    (tmp_path / "d.csv").write_text("\n".join(["word,pos,definition", *rows]))
    command("build", toy_file, "--out", tmp_path / "m", "--dictionary", tmp_path / "d.csv")
    assert polyseme.load(tmp_path / "m").senses("owl")[0].pos == "adverb"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("define", "no word given"),
        ("define bat --model nowhere", "nowhere does not exist"),
        ("define bat --input nothing.txt", "nothing.txt"),
        ("define bat --output vectors.txt", "--force"),
        ("define bat --output no/folder.csv", "there is no folder no"),
        ("define bat --output a.xyz", "cannot tell the format"),
        ("define bat --context hi --hide-word", "context shows the word"),
        ("define bat --vocabulary", "no other words"),
        ("define bat --restart", "pass --output"),
        ("define bat --bogus", "--bogus"),
        ("build nothing.txt --out m", "nothing.txt"),
        ("build --out m", "either a file of vectors or a corpus"),
        ("build vectors.txt --out m --field law", "pass --corpus"),
        ("build vectors.txt --out toy", "--force"),
        ("build vectors.txt --out vectors.txt --force", "not a model"),
        ("build vectors.txt --out m --atoms-from vectors.txt", "one atom a row"),
        ("build vectors.txt --out m --atoms many", "many"),
        ("atoms vectors.txt", "exists"),
        ("terms", "no corpus"),
        ("train --out m", "apt-get install wordnet-base"),
        ("train --out m --max-minutes 0", "more than 0"),
    ],
)
def test_a_mistake_gets_one_line(command, toy_folder, toy_file, monkeypatch, arguments, cause):
    monkeypatch.chdir(toy_file.parent)
    monkeypatch.setenv("WNSEARCHDIR", "no-wordnet")
    before = toy_file.read_bytes()
    result = command(*arguments.split())
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert cause in result.err
    assert toy_file.read_bytes() == before


def test_training_without_its_extra_gives_the_install_line(command, topics, tmp_path, monkeypatch):
    rows = [f"{word}\tthe thing called {word}s" for words in topics.values() for word in words]
    (tmp_path / "d.tsv").write_text("\n".join(["word\tdefinition", *rows]))
    monkeypatch.setattr(errors, "find_spec", lambda _: None)
    result = command("train", "--out", tmp_path / "m", "--dictionary", tmp_path / "d.tsv")
    assert result.status == 2
    assert 'pip install ".[train]"' in result.err
    assert [path.name for path in tmp_path.iterdir()] == ["d.tsv"]


def test_help_and_senses_load_no_engine():
    script = (
        "import sys; from polyseme.cli import main; main(['--help']); main(['senses', 'bat']);"
        "print(sorted({'torch', 'numba', 'transformers'} & set(sys.modules)))"
    )
    lines = subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()
    assert "bat" in lines
    assert lines[-1] == "[]"
