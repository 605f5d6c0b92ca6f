"""Models that earlier versions saved must open, and must give what they gave then."""

import json
import runpy
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

import polyseme
from polyseme.corpus import migration
from polyseme.engine.adapter import Adapter
from polyseme.paper import traces
from polyseme.store import storage

FIXTURES = Path(__file__).parents[1] / "fixtures" / "models"
FIRST = FIXTURES / "format-1"
MAKER = runpy.run_path(str(FIXTURES / "make.py"))
CREATURE, GEAR = "a wild furry creature", "gear for some game"


def load(kind):
    return polyseme.load(FIRST / kind, cache=False)


@pytest.mark.parametrize("kind", [kind for kind in MAKER["KINDS"] if kind != "corpus"])
def test_words_vectors_and_codes(kind):
    model = load(kind)
    definer = "lm" if kind in ("plain", "packed") else kind
    facts = {"words": 25, "dimensions": 8, "atoms": 3, "sparsity": 3, "definer": definer}
    assert model.info().items() >= facts.items()
    senses = model.senses("bat")
    assert [(sense.atom, sense.pos) for sense in senses] == [(0, "noun"), (1, "noun")]
    assert [sense.weight for sense in senses] == pytest.approx([0.7005, 0.4552], abs=1e-3)
    tolerance = 0.15 if kind == "packed" else 1e-3
    assert model.vector("bat")[:3] == pytest.approx([1.2435, 0.998, -0.0113], abs=tolerance)


@pytest.mark.parametrize("format", range(1, storage.FORMAT + 1))
def test_a_corpus(format):
    model = polyseme.load(FIXTURES / f"format-{format}" / "corpus", cache=False)
    assert (model.info()["format"], model.language) == (format, "en")
    assert model.corpus.passages("owl")[0].text.startswith("The owl is a wild furry creature")
    assert model.info()["field"] == "country life"
    assert {"wild furry creature", "cricket pitch"} <= set(model.terms())
    assert model.corpus.count("cricket pitches") == 4
    assert [(usage.text, usage.file, usage.line) for usage in model.corpus.usages("moles")] == [
        ("The mole is a wild furry creature, and we like it.", "notes.txt", 7),
        ("Two moles dug under the cricket pitch.", "notes.txt", 49),
    ]


def test_a_corpus_of_format_1_is_kept_whole_and_is_saved_in_the_new_one(tmp_path):
    folder = shutil.copytree(FIRST / "corpus", tmp_path / "old")
    with closing(sqlite3.connect(folder / "corpus" / "corpus.sqlite")) as old:
        sentences = old.execute("SELECT text, line FROM sentences").fetchall()
        terms = [term for (term,) in old.execute("SELECT term FROM terms ORDER BY rank")]
    before = {path: path.read_bytes() for path in folder.rglob("*.*")}
    for path in folder, folder / "corpus", *before:
        path.chmod(0o555)
    polyseme.load(folder).save(tmp_path / "new")
    assert {path: path.read_bytes() for path in folder.rglob("*.*")} == before
    model = polyseme.load(tmp_path / "new")
    assert (model.info()["format"], model.corpus.size, model.terms()) == (
        storage.FORMAT,
        292,
        terms,
    )
    found = {(u.text, u.line) for word in ("like", "pitch") for u in model.usages(word)}
    assert found == set(sentences)


def test_a_large_corpus_of_format_1_is_converted_once(tmp_path, monkeypatch):
    monkeypatch.setattr(migration, "_WORTH_CACHING", 0)
    (tmp_path / "no folder").touch()
    monkeypatch.setenv("POLYSEME_CACHE", str(tmp_path / "no folder"))
    terms = load("corpus").terms()
    monkeypatch.setenv("POLYSEME_CACHE", str(tmp_path))
    load("corpus")
    (kept,) = tmp_path.glob("corpora/*")
    kept.write_bytes(b"damaged")
    load("corpus")
    monkeypatch.setattr(migration, "_converted", None)
    assert load("corpus").terms() == terms


@pytest.mark.parametrize(
    ("kind", "texts"),
    [
        ("ne", [CREATURE]),
        ("gs", [CREATURE, GEAR]),
        ("stgs", [CREATURE, "a for for some game"]),
        ("heu", [CREATURE, GEAR]),
        ("w2def", [CREATURE]),
        ("random", ["something good to eat"]),
    ],
)
def test_a_definer_writes_what_it_wrote(kind, texts):
    assert [definition.text for definition in load(kind).define("bat").definitions] == texts


def test_the_history_of_matching():
    (trace,) = traces.matching(load("gs"), "owl")
    assert (trace.text, len(trace.weights)) == (CREATURE, 60)


def test_an_adapter():
    adapter = Adapter.load(load("lm").pipeline.backend.folder)
    assert (adapter.base, adapter.shape, adapter.max_tokens) == ("toy-llama", (2, 1), 24)
    total = sum(np.abs(matrix, dtype=float).sum() for matrix in adapter.matrices.values())
    assert (len(adapter.matrices), total) == (18, pytest.approx(79.68084))


def layout(folder):
    """Each file's keys, tensors or tables. The record of settings is never read, and may vary."""
    found = {}
    for path in filter(Path.is_file, folder.rglob("*")):
        content = None
        if path.suffix == ".safetensors":
            content = {name: (t.dtype, t.ndim) for name, t in load_file(path).items()}
        elif path.suffix == ".json":
            content = json_layout(json.loads(path.read_bytes()))
        elif path.suffix == ".sqlite":
            with closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as database:
                content = sorted(
                    database.execute("SELECT name, ifnull(sql, '') FROM sqlite_master")
                )
        found[path.relative_to(folder).as_posix()] = content
    return found


def json_layout(data):
    if isinstance(data, dict):
        return {k: json_layout(v) for k, v in data.items() if k not in ("build", "training")}
    return [json_layout(item) for item in data[:1]] if isinstance(data, list) else type(data)


@pytest.mark.parametrize("kind", MAKER["KINDS"])
def test_the_layout_changes_only_with_the_format(kind, tmp_path):
    MAKER["make"](kind, tmp_path / kind, epochs=1)
    kept = max(FIXTURES.glob(f"format-*/{kind}"))
    assert layout(tmp_path / kind) == layout(kept), "see tests/fixtures/models/make.py"


def test_no_fixture_names_a_folder():
    for path in FIXTURES.rglob("*.json"):
        assert '"/' not in path.read_text("utf-8")


@pytest.mark.parametrize(
    ("kind", "name", "content"),
    [
        ("plain", "polyseme.json", "[" * 100_000),
        ("plain", "words.json", json.dumps(list(range(25)))),
        ("plain", "words.json", json.dumps("a" * 25)),
        ("plain", "vectors.safetensors", FIRST / "packed"),
        ("plain", "space.safetensors", FIRST / "corpus"),
        ("ne", "definer/definitions.json", '["owl"]'),
        ("ne", "definer/definitions.json", "{}"),
        ("gs", "definer/network.safetensors", FIRST / "heu"),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_a_file_that_does_not_belong_is_reported(tmp_path, kind, name, content):
    folder = shutil.copytree(FIRST / kind, tmp_path / kind)
    data = (content / name).read_bytes() if isinstance(content, Path) else content.encode()
    (folder / name).write_bytes(data)
    with pytest.raises(polyseme.ModelError, match="is damaged"):
        polyseme.load(folder).define("bat")


def test_a_code_with_no_such_atom_is_reported(tmp_path):
    path = shutil.copytree(FIRST / "plain", tmp_path / "plain") / "space.safetensors"
    arrays = load_file(FIRST / "plain" / path.name)
    save_file(arrays | {"code_atoms": arrays["code_atoms"] + 1}, path)
    with pytest.raises(polyseme.ModelError, match="code_atoms are out of range"):
        polyseme.load(path.parent)
