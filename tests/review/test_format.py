"""Every released format has a review in tests/fixtures/reviews, which is never written again."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from polyseme.dictionary import read_dictionary
from polyseme.entries import Definition, Entry, Gloss, Usage
from polyseme.errors import InputError
from polyseme.review.database import FORMAT
from polyseme.review.records import Outdated
from polyseme.review.store import Store

FIXTURES = Path(__file__).parents[1] / "fixtures" / "reviews"


@pytest.fixture
def first(tmp_path):
    return Path(shutil.copy(FIXTURES / "format-1.sqlite", tmp_path / "old review?.db"))


def run(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        return database.execute(statement).fetchall()


@pytest.mark.parametrize("upgraded", [False, True])
def test_a_review_of_format_1_opens_whole(first, upgraded):
    store = Store(first, "first")
    if upgraded:
        store.add_words([])
    assert run(first, "PRAGMA user_version") == [(FORMAT if upgraded else 1,)]
    assert [(w.word, w.state, w.problem) for w in store.words()] == [
        ("bat", "done", None),
        ("mole", "open", None),
        ("qzx", "open", "no vector for 'qzx'"),
        ("café", "waiting", None),
        ("jams", "open", None),
    ]
    flier, hit, hat = store.find("bat").items
    usage = Usage("The bat flew.", "cave.md", 4)
    assert flier.definition() == Definition(
        "noun", "a night flier", 0.9, (3, 1), 0.5, ("owl",), (usage,), "accepted"
    )
    assert (hit.status, hit.text, hit.draft.text) == ("edited", "strike a ball", "hit")
    assert (hat.status, hat.text) == ("rejected", "a hat")
    gap = store.find("jams")
    assert (gap.base_form, gap.items[0].nearest) == ("jam", "a crowd")
    store.undo(hit.revision)
    assert store.find("bat").items[1].text == "hit"


def test_a_review_of_format_2_opens_whole(tmp_path):
    store = Store(shutil.copy(FIXTURES / "format-2.sqlite", tmp_path))
    usages = (Usage("Changes go to the WAL.", "wal.md", 3, "Reliability"),)
    log = Definition("noun", "a record", 0.9, usages=usages, status="accepted", basis="quoted")
    assert store.entries("all") == [
        Entry("write-ahead log", (log,), None, ("write ahead log",), ("WAL",)),
        Entry("pg_dump", (), note="the documents do not explain it", usages=usages),
    ]
    assert [word.word for word in store.dropped()] == ["example"]
    assert store.word(1).items[0].outdated == (Outdated(usages[0], None),)


def test_the_schema_changes_only_with_the_format(tmp_path):
    """To change it: raise FORMAT, add a migration, and add a fixture."""
    Store(tmp_path / "new").add_words(["bat"])
    released = shutil.copy(FIXTURES / f"format-{FORMAT}.sqlite", tmp_path)
    for query in ("SELECT sql FROM sqlite_master ORDER BY name", "PRAGMA user_version"):
        assert run(tmp_path / "new", query) == run(released, query)


def test_a_review_is_a_dictionary_of_what_was_kept(first):
    before = first.read_bytes()
    assert read_dictionary(first) == [
        Gloss("bat", "a night flier", "noun", ("The bat flew.",)),
        Gloss("bat", "strike a ball", "verb"),
        Gloss("café", "a small restaurant"),
    ]
    assert first.read_bytes() == before


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        (f"PRAGMA user_version = {FORMAT + 1}", "upgrade polyseme"),
        ("PRAGMA application_id = 0", "another program's database"),
        ("UPDATE senses SET draft = '{'", "is damaged"),
        ("DROP TABLE senses", "restore it from a copy"),
        ("UPDATE senses SET status = 'rejected'", "has no accepted definition"),
    ],
)
def test_a_file_that_cannot_serve_is_refused(first, statement, message):
    run(first, statement)
    with pytest.raises(InputError, match=message):
        read_dictionary(first)


def test_train_learns_from_a_review(command, toy_folder, topics, tmp_path):
    store = Store(tmp_path / "review.sqlite")
    store.add_words(topics["animal"] + topics["food"])
    for word in store.words():
        store.add(word.id, f"kept for {word.word}", "noun")
        wrong = store.add(word.id, f"rejected for {word.word}")
        store.decide(wrong.sense, wrong.id, "reject")
    out = tmp_path / "trained"
    arguments = ["--definer", "ne", "--dictionary", store.path, "--out", out]
    assert command("train", "--model", toy_folder, *arguments).status == 0
    written = command("define", *topics["animal"], "--model", out).out
    assert "kept for fox" in written
    assert "rejected" not in written
