import json

import pytest

import polyseme

NOTES = """# Rigging

Ease the vang in a \x1b[2J gust.

A vang is a tackle that holds the boom down.
"""


@pytest.fixture
def build(command, tmp_path):
    (tmp_path / "rig.md").write_text(NOTES)
    return lambda *flags: command(
        "build", "--corpus", tmp_path / "rig.md", "--out", tmp_path / "m", *flags
    )


def test_usages_give_the_definition_first_and_no_control_character(command, build, tmp_path):
    assert "Not used" not in build().err
    found = command("usages", "Vangs", "--model", tmp_path / "m", "--format=jsonl", "--limit=1")
    text = "A vang is a tackle that holds the boom down."
    assert json.loads(found.out) == {
        "text": text,
        "file": "rig.md",
        "line": 5,
        "heading": "Rigging",
    }
    shown = command("usages", "vang", "--model", tmp_path / "m").out
    assert shown.startswith(f"rig.md:5 [Rigging]\n    {text}\nrig.md:3")
    assert "\x1b" not in shown


def test_usages_refuse_what_they_cannot_show(command, build, tmp_path):
    build()
    unknown = command("usages", "vanf", "--model", tmp_path / "m")
    assert (unknown.status, unknown.out) == (1, "")
    assert "not in your documents; did you mean vang?" in unknown.err
    assert "pass 1 or more" in command("usages", "vang", "--model", tmp_path / "m", "--limit=0").err
    assert "no corpus" in command("usages", "vang").err


def test_options_that_a_small_corpus_cannot_use_are_named(build, tmp_path):
    (tmp_path / "d.csv").write_text("word,pos,definition\nvang,noun,a tackle")
    built = build("--atoms", 9, "--dictionary", tmp_path / "d.csv", "--language", "en-GB")
    assert built.status == 0
    assert "no vectors of its own: --atoms, --dictionary." in built.err
    assert polyseme.load(tmp_path / "m").language == "en-GB"
