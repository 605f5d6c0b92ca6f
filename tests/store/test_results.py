import json
import os
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import pytest

import polyseme
from polyseme.define import backend_for
from polyseme.entries import Definition, Entry, Usage
from polyseme.jobs import Job
from polyseme.senses.queries import Query
from polyseme.store import hashes, results

KEPT = Entry(
    "bat",
    (Definition("noun", "kept ✓", 0.5, (3, 1), 0.25, ("owl",), (Usage("A bat.", "a.md", 2),)),),
    "ba",
)


def loaded_definer(model):
    return "definer" in vars(model.pipeline)


def test_an_entry_survives_json():
    assert Entry.from_dict(json.loads(json.dumps(KEPT.to_dict()))) == KEPT


def test_a_word_is_defined_once(quick_folder):
    first, second = polyseme.load(quick_folder), polyseme.load(quick_folder)
    assert first.cached(first.query("owl")) is None
    assert not loaded_definer(first)
    owl = first.define("owl")
    assert (second.define(" Owl"), loaded_definer(second)) == (owl, False)
    texts = [entry.definitions[0].text for entry in second.define_many(["soup", "owl", "drum"])]
    assert texts == ["the food called soup", "the animal called owl", "the music called drum"]
    assert results.results_file().stat().st_mode & 0o777 == 0o600


def test_no_cache_neither_reads_nor_fills(command, quick_folder):
    assert command("define", "fox", "--model", quick_folder, "--no-cache").status == 0
    assert not results.results_file().exists()
    model = polyseme.load(quick_folder)
    model.pipeline.cache.put([model.pipeline.query("bat")], False, [KEPT])
    assert "kept" in command("define", "bat", "--model", quick_folder).out
    assert "kept" not in command("define", "bat", "--model", quick_folder, "--no-cache").out


def test_a_word_asked_before_needs_no_evidence(quick_folder):
    words = ["owl", " Soup", "owl"]
    entries = list(polyseme.load(quick_folder).define_many(words))
    model = polyseme.load(quick_folder)
    model.pipeline.find_query = None
    assert list(model.define_many(words)) == entries
    assert model.define("owl") == entries[0]
    assert list(Job(model, words).entries()) == entries[:2]


def test_a_link_is_for_one_way_of_asking(monkeypatch):
    def look_up(word="bat", unfiltered=False, **options):
        return polyseme.load(unfiltered=unfiltered).pipeline.look_up(word, **options)

    pipeline = polyseme.load().pipeline
    pipeline.cache.put([look_up()], False, [KEPT])
    assert look_up() == KEPT
    for change in (
        {"word": "BAT"},
        {"unfiltered": True},
        {"hide_word": True},
        {"context": "A bat flew by."},
        {"keep_all": True},
    ):
        assert isinstance(look_up(**change), Query)
    monkeypatch.setattr("polyseme.senses.neighbors.NEIGHBORS", 2)
    monkeypatch.setattr(hashes, "_INSTALLED", ["other code"])
    assert isinstance(look_up(), Query)


def test_a_link_follows_the_corpus(tmp_path, monkeypatch):
    def build(text):
        (tmp_path / "docs/pumps.md").write_text(text * 3)
        polyseme.build(corpus=tmp_path / "docs").save(tmp_path / "model", force=True)
        return polyseme.load(tmp_path / "model")

    monkeypatch.setattr("polyseme.corpus.reranking._embedder", lambda: None)
    (tmp_path / "docs").mkdir()
    first = build("A pump moves water. The blower moves air. ")
    first.pipeline.cache.put([first.pipeline.look_up("pump")], False, [KEPT])
    again = polyseme.load(tmp_path / "model").pipeline
    again.find_query = None
    assert again.look_up("pump") == KEPT
    first.corpus.regroup({"pump": ["pump", "blower"]})
    assert isinstance(first.pipeline.look_up("pump"), Query)
    first.corpus.regroup({})
    assert first.pipeline.look_up("pump") == KEPT
    second = build("A pump moves syrup. The blower moves air. ")
    assert isinstance(second.pipeline.look_up("pump"), Query)
    assert first.pipeline.look_up("pump") == KEPT
    assert polyseme.build(corpus=tmp_path / "docs").corpus.stamp() is None


def test_all_that_a_query_holds_is_in_the_key(toy_folder):
    model = polyseme.load(toy_folder)
    query = model.pipeline.query("bat")
    model.pipeline.cache.put([query], False, [KEPT])
    assert model.pipeline.cached(model.pipeline.query("bat"), False) == KEPT
    assert model.pipeline.cached(query, True) is None
    for change in (
        {"word": "bats"},
        {"vector": query.vector * 1.0001},
        {"senses": query.senses[:1]},
        {"hide_word": True},
        {"field": "law"},
        {"usages": (Usage("A bat."),)},
        {"one_sense": True},
    ):
        assert model.pipeline.cached(replace(query, **change), False) is None


def test_the_model_and_the_code_are_in_the_key(quick_folder, tmp_path, monkeypatch):
    copy = shutil.copytree(quick_folder, tmp_path / "copy")
    query = polyseme.load(quick_folder).pipeline.query("owl")
    polyseme.load(quick_folder).pipeline.entries([query])
    assert polyseme.load(copy).pipeline.cached(query)
    retagged = polyseme.load(copy)
    retagged.space = replace(retagged.space, word_pos=retagged.space.word_pos + 1)
    assert retagged.pipeline.cached(query) is None
    with monkeypatch.context() as patch:
        patch.setitem(hashes.RESULTS, "nearest", "later")
        assert polyseme.load(copy).pipeline.cached(query) is None
    (copy / "definer/definitions.json").write_text('{"owl": {"a bird": "noun"}}')
    assert polyseme.load(copy).define("owl").definitions[0].text == "a bird"


def test_a_definer_replaced_under_a_process_does_not_fill_the_cache(quick_folder, tmp_path):
    copy = shutil.copytree(quick_folder, tmp_path / "copy")
    model = polyseme.load(copy)
    assert model.pipeline.cached(model.pipeline.query("owl")) is None
    (copy / "definer/definitions.json").write_text('{"owl": {"a bird": "noun"}}')
    assert model.define("owl").definitions[0].text == "a bird"
    assert polyseme.load(quick_folder).define("owl").definitions[0].text == "the animal called owl"


@pytest.mark.parametrize(
    ("name", "matters"),
    [
        ("select/ranker.json", True),
        ("store/probes/lm.json", True),
        ("store/probes/lstm.json", False),
        ("text/words.py", False),
    ],
)
def test_the_key_is_the_probe_and_the_weights(tmp_path, monkeypatch, name, matters):
    monkeypatch.setattr(hashes, "_PACKAGE", tmp_path / "package")
    path = tmp_path / "package" / name
    for file in (hashes.probe_file("lm"), path):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("1")
    before = hashes.results_digests()["lm"]
    path.write_text("2")
    assert (hashes.results_digests()["lm"] != before) == matters


def test_a_hit_imports_no_engine():
    model = polyseme.load()
    model.pipeline.cache.put([model.pipeline.query("bat")], False, [KEPT])
    script = (
        "import sys; from polyseme.cli import main; main(['define', 'bat']);"
        "print({'numba', 'tokenizers', 'torch'} & set(sys.modules))"
    )
    out = subprocess.check_output([sys.executable, "-c", script], encoding="utf-8")
    assert "kept" in out
    assert out.endswith("set()\n")


def test_the_oldest_entries_make_room(monkeypatch):
    monkeypatch.setattr(results, "MAX_BYTES", 40_000)
    for number in range(600):
        results.keep({str(number): KEPT})
    assert results.recall(["0", "599"]) == [None, KEPT]
    assert results.results_file().stat().st_size < 60_000


def test_threads_share_the_file(monkeypatch):
    monkeypatch.setattr(results, "_LOCK_TIMEOUT", 60)

    def use(key):
        results.keep({key: Entry(key, ())})
        return results.recall([key])[0].word

    keys = list(map(str, range(40)))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(use, keys)) == keys


@pytest.mark.parametrize("harm", ["junk", "cut", "entry"])
def test_a_damaged_cache_mends_itself(quick_folder, harm):
    model, path = polyseme.load(quick_folder), results.results_file()
    owl = model.define("owl")
    if harm == "entry":
        with closing(sqlite3.connect(path)) as database, database:
            database.execute("UPDATE entries SET entry = substr(entry, 1, 40)")
    else:
        path.write_bytes(b"junk" * 999 if harm == "junk" else path.read_bytes()[:5000])
    assert model.pipeline.cached(model.pipeline.query("owl")) is None
    assert model.define("owl") == owl == model.pipeline.cached(model.pipeline.query("owl"))


def test_an_unusable_cache_stops_nothing(quick_folder, monkeypatch):
    model = polyseme.load(quick_folder)
    owl = model.define("owl")
    monkeypatch.setattr(results, "_LOCK_TIMEOUT", 0)
    with closing(sqlite3.connect(results.results_file())) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert model.define("owl") == owl
    monkeypatch.setenv("POLYSEME_RESULTS", str(results.results_file() / "below a file"))
    assert model.define("owl") == owl


def test_a_language_model_in_a_folder_is_in_the_key(tmp_path):
    (tmp_path / "base").mkdir()
    (tmp_path / "base/model.safetensors").touch()
    adapter = {"base": str(tmp_path / "base"), "revision": ""}
    (tmp_path / "adapter.json").write_text(json.dumps(adapter))
    before = hashes.machine_digest(backend_for("lm", tmp_path))
    os.utime(tmp_path / "base/model.safetensors", (1, 1))
    assert hashes.machine_digest(backend_for("lm", tmp_path)) != before
