"""The workbench on a model of documents: headwords, withheld drafts, and older reviews."""

import io
import json
import shutil
from pathlib import Path

import pytest
from lxml import html

import polyseme
from polyseme.entries import UNSOURCED, Definition, Entry, Usage
from polyseme.export import write_entries
from polyseme.pipeline import Pipeline

RELEASED = Path(__file__).parents[1] / "fixtures/reviews/format-1-terms.sqlite"
MANUAL = """\
Every change goes to the write-ahead log (WAL) first. The write-ahead log is kept on disk.
A crash is mended from the WAL. Nobody edits the write-ahead log by hand.

A savepoint marks a place in a transaction. You can roll back to a savepoint.
Two savepoints may share a name. Release the savepoint when you are done.

The system catalog describes each table. Never alter a system catalog.
Run pg_dump to copy the system catalog. The output of pg_dump is a script.
"""
PASSAGE = Usage("A crash is mended from the WAL.", "manual.md", 2, "Crashes")
ENTRIES = [
    Entry(
        "write-ahead log",
        (
            Definition("noun", "a record", 0.9, usages=(PASSAGE,), basis="quoted"),
            Definition("noun", "a diary", 0.4, basis="general knowledge"),
        ),
        variants=("write ahead log",),
        abbreviations=("WAL",),
    ),
    Entry("pg_dump", (), note="the documents do not explain it", usages=(PASSAGE,)),
]


@pytest.fixture(scope="module")
def documents(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual")
    (folder / "manual.md").write_text(MANUAL)
    return polyseme.build(corpus=folder, field="databases")


@pytest.fixture(autouse=True)
def _no_language_model(monkeypatch):
    def entries(self, queries, keep_all=False):
        known = {entry.word: entry for entry in ENTRIES}
        return [known.get(query.headword, Entry(query.headword, ())) for query in queries]

    monkeypatch.setattr(Pipeline, "entries", entries)


def exported(client, scope):
    lines = client.get(f"/api/review/export?scope={scope}").text.splitlines()
    return [Entry.from_dict(json.loads(line)) for line in lines]


def text_of(client, address):
    return " ".join(
        html.fromstring(client.get(address).text).find(".//main").text_content().split()
    )


@pytest.mark.parametrize("own_model", [True, False])
def test_a_file_of_entries_comes_out_as_it_went_in(connect, documents, own_model):
    client, file = connect(documents if own_model else None), io.BytesIO()
    write_entries(ENTRIES, file, "jsonl", field="databases")
    assert client.post("/api/review/words", content=file.getvalue()).json()["drafts"] == 2
    assert exported(client, "drafts") == ENTRIES


def test_every_form_is_listed_as_one_term_and_drafted_whole(connect, documents, until):
    client = connect(documents)
    added = client.post("/api/review/words", content=b"WAL\nWrite-ahead logs\npg_dump")
    assert added.json()["words"] == 2
    until(lambda: not client.get("/api/review").json()["progress"]["waiting"])
    assert exported(client, "drafts") == ENTRIES
    for address in ("/review/next?word=WAL", "/word/WAL?wait=true"):
        shown = text_of(client, address)
        for part in ("abbreviated WAL", "manual.md:2, Crashes", "quoted from the", UNSOURCED):
            assert part in shown
        assert "the <b>WAL</b>." in client.get(address).text
    for address in ("/review/next?word=pg_dump", "/word/pg_dump?wait=true"):
        shown = text_of(client, address)
        assert all(part in shown for part in ("pg_dump", "do not explain it.", PASSAGE.text))
    assert "not in your documents" in text_of(client, "/word/savepont")


def test_a_released_review_keeps_every_decision_under_the_headwords(
    open_bench, documents, tmp_path
):
    shutil.copy(RELEASED, tmp_path / "review.sqlite")
    open_bench().store.add_words([])  # a model with no documents renames nothing
    store = open_bench(documents).store
    decided = {
        word.word: [(item.status, item.text) for item in store.word(word.id).items]
        for word in store.words()
    }
    assert decided == {
        "system catalog": [("accepted", "tables of metadata")],
        "write-ahead log": [
            ("edited", "a record of changes"),
            ("rejected", "a wall"),
            ("added", "a journal"),
        ],
        "savepoint": [
            ("accepted", "a mark in a transaction"),
            ("rejected", "a bank"),
            ("machine-written", "a marker"),
            ("accepted", "a mark in a transaction"),
            ("edited", "a point to roll back to"),
        ],
        "pg_dump": [("accepted", "a backup tool")],
        "qzx": [("added", "a placeholder")],
    }
    _, log, savepoint, *_ = store.entries()
    assert (log.abbreviations, savepoint.base_form) == (("WAL",), None)
    assert len(savepoint.definitions) == 2
    store.undo(store.find("savepoints").items[-1].revision)
    assert store.find("savepoint").items[-1].text == "a place"
    before = store.path.read_bytes()
    open_bench(documents)
    assert store.path.read_bytes() == before
