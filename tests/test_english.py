"""The real default model, end to end. The first run downloads its language model."""

import csv
import json
import os
import subprocess
import sys

import pytest

import polyseme
from polyseme.engine.encoder import Encoder
from polyseme.engine.generator import Generator
from polyseme.entries import Definition, Entry, Gloss
from polyseme.files.stored import ENGLISH
from polyseme.select.gaps import find_gaps

HANDBOOK = """# Bread

A levain is a mixture of flour and water in which wild yeast grows.
Feed the levain with fresh flour on the evening before you bake.
A ripe levain floats when it is dropped in a bowl of water.

Knead the dough for ten minutes and then leave it to rise in a warm place.
Shape the dough into a loaf and bake it in a very hot oven.
"""


@pytest.fixture(scope="module")
def english():
    return polyseme.load()


def says(definition, *words):
    return any(word in definition["text"] for word in words)


def test_define_writes_distinct_senses_without_torch():
    script = (
        "import sys; sys.modules['torch'] = sys.modules['transformers'] = None;"
        "from polyseme.cli import main; sys.exit(main())"
    )
    arguments = ["define", "Python", "pyhton", "moles", "--format", "jsonl"]
    run = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, text=True)
    assert run.returncode == 1, run.stderr
    assert "did you mean python" in run.stderr
    python, moles = map(json.loads, run.stdout.splitlines())
    assert moles["base_form"] == "mole"
    assert any(says(found, "snake", "reptile") for found in python["definitions"])
    assert any(says(found, "language") for found in python["definitions"])
    assert not any(says(found, "python") for found in python["definitions"])
    assert all(0.5 < found["confidence"] <= 1 for found in python["definitions"])


def test_a_context_chooses_the_sense(english):
    for context, words in {
        "A mole in the ministry passed its secrets to the enemy.": ("spy", "agent", "secret"),
        "A mole dug a tunnel under the lawn to hunt for worms.": ("mammal", "rodent", "animal"),
    }.items():
        (found,) = english.define("mole", context=context).to_dict()["definitions"]
        assert says(found, *words)
    entry = english.define("zorblat", context="She poured hot zorblat into a cup and drank it.")
    assert says(entry.to_dict()["definitions"][0], "drink", "beverage", "liquid", "tea")


def test_a_context_credits_the_atom_of_its_sense(english):
    entry = english.define("bat", context="The bat hung from the roof of the cave.")
    (animal,) = (sense for sense in english.senses("bat") if "roost" in sense.neighbors)
    assert entry.definitions[0].atoms == (animal.atom,)


def test_bytes_that_are_not_text_are_refused(english):
    with pytest.raises(polyseme.InputError, match="not UTF-8"):
        english.define("bat", context="a bat \udcff flew")
    with pytest.raises(polyseme.UnknownWordError):
        english.define("b\udcfft", context="a bat flew")


def test_new_kernels_give_what_those_from_the_disk_do(tmp_path):
    script = (
        "import polyseme; model = polyseme.load(cache=False);"
        "print(model.definer.propose([model.pipeline.query('violin')]))"
    )
    fresh = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    first, second = (
        subprocess.check_output([sys.executable, "-c", script], env=fresh) for _ in range(2)
    )
    assert b"likelihood" in first
    assert first == second
    assert list(tmp_path.rglob("*.nbc"))


def test_an_entry_does_not_depend_on_its_batch():
    model, words = polyseme.load(cache=False), ["violin", "mole", "scale"]
    assert list(model.define_many(words))[1] == model.define("mole")


def test_hopeless_evidence_is_not_written_for(english, monkeypatch):
    queries = [english.pipeline.query("violin")]
    (few,) = english.definer.propose(queries)
    monkeypatch.setattr("polyseme.define.lm.definer.ALWAYS_KEEP", 100)
    (every,) = english.definer.propose(queries)
    assert 5 <= len(few) < 0.7 * len(every)
    assert {candidate.text for candidate in few} < {candidate.text for candidate in every}
    assert any("instrument" in candidate.text for candidate in few)


def test_no_network_sees_a_hidden_word(english, monkeypatch):
    seen = []
    for kind, name in ((Generator, "ids"), (Encoder, "embed")):

        def spy(self, texts, original=getattr(kind, name)):  # noqa: B008
            seen.append(str(texts))
            return original(self, texts)

        monkeypatch.setattr(kind, name, spy)
    assert english.define("violin", hide_word=True).definitions
    assert any("cello" in text for text in seen)
    assert not any("violin" in text for text in seen)


def test_a_word_whose_drafts_are_all_circular_is_still_defined(english):
    (first, *_) = english.define("asparagus").definitions  # "… of the genus Asparagus"
    assert "asparagus" not in first.text.lower()


def test_a_bare_vector_is_defined(english):
    entry = english.define_vector(english.vector("sparrow") + english.vector("finch"))
    assert entry.word is None
    assert any(says(found, "bird", "finch") for found in entry.to_dict()["definitions"])
    with pytest.raises(polyseme.InputError, match="300 finite numbers"):
        english.define_vector([1, 2])


def test_other_vectors_need_no_training(command, toy_folder):
    result = command("define", "guitar", "--model", toy_folder)
    assert result.out.startswith("guitar\n  1. (")
    assert "instrument" in result.out
    assert "near: " in result.out


def test_from_a_handbook_to_an_exported_glossary(command, tmp_path):
    (tmp_path / "bread.md").write_text(HANDBOOK)
    model, out = tmp_path / "model", tmp_path / "glossary.csv"
    command("build", "--corpus", tmp_path / "bread.md", "--field", "baking", "--out", model)
    assert "levain" in command("terms", "--model", model).out.split("\n")
    assert command("define", "levain", "--model", model, "--fast", "--output", out).status == 0
    row, *_ = csv.DictReader(out.read_text("utf-8-sig").splitlines(keepends=True))
    assert (row["word"], row["status"], row["field"]) == ("levain", "machine-written", "baking")
    assert "flour" in row["definition"]
    assert row["usage_sources"].startswith("bread.md:3")


def test_a_gap_is_a_draft_unlike_the_dictionary(command, tmp_path):
    drafts = (Definition("noun", "a small flying mammal", 0.9), Definition("noun", "a club", 0.7))
    (gap,) = find_gaps(
        [Entry("bat", drafts)], [Gloss("Bat", "a winged mammal that flies at night")]
    )
    assert (gap.draft.text, gap.nearest) == ("a club", "a winged mammal that flies at night")

    (tmp_path / "mine.csv").write_text("Term;Meaning\npython;a large snake\n")
    result = command("gaps", "--dictionary", tmp_path / "mine.csv", "--format", "jsonl")
    assert says(json.loads(result.out.splitlines()[0])["definitions"][0], "language")


def test_foreign_vectors_are_called_out(toy_vectors, caplog):
    class Foreign:
        index_to_key = tuple(f"{word[::-1]}ungen" for word in toy_vectors.index_to_key)
        vectors = toy_vectors.vectors

    assert polyseme.build(Foreign).definer
    assert "not English" in caplog.text


def test_the_embedded_model_is_within_its_budget():
    assert sum(path.stat().st_size for path in ENGLISH.rglob("*") if path.is_file()) < 30_000_000
