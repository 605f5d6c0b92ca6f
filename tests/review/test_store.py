import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from polyseme.entries import Definition
from polyseme.errors import InputError
from polyseme.review import database
from polyseme.review import store as module
from polyseme.review.errors import ConflictError, MissingError, SaveError
from polyseme.review.records import Added, Drafted, ordered
from polyseme.review.store import Store

FLIER = Definition("noun", "a night flier", 0.9, (7,), 0.5, ("owl",))
CLUB = Definition("noun", "a club", 0.8, (2,), 0.4)
HAT = Definition("noun", "a hat", 0.3)


def drafted_store(path):
    store = Store(path, "first")
    store.add_words(["bat", "jam"])
    store.fill([Drafted("bat", [FLIER, CLUB, HAT]), Drafted("jam", [HAT])])
    return store


@pytest.fixture
def store(tmp_path):
    return drafted_store(tmp_path / "review.sqlite")


def decide(store, place, action, *wording):
    item = store.find("bat").items[place]
    return store.decide(item.id, item.revision, action, *wording)


def exported(store, scope):
    return {e.word: [(d.text, d.status) for d in e.definitions] for e in store.entries(scope)}


def test_looking_creates_no_file(tmp_path):
    store = Store(tmp_path / "review.sqlite")
    assert (store.words(), store.find("bat"), store.entries()) == ([], None, [])
    assert not list(tmp_path.iterdir())


def test_a_file_left_empty_by_a_crash_is_a_new_review(tmp_path):
    store = Store(tmp_path / "review.sqlite")
    store.path.touch()
    assert (store.words(), store.path.stat().st_size, store.add_words(["bat"])) == ([], 0, 1)


def test_a_word_is_listed_once(store):
    assert store.add_words([" bat ", "cafe\u0301", "café", "page  table", ""]) == 2
    assert [word.word for word in store.words()] == ["bat", "jam", "café", "page table"]


def test_scopes_keep_reviewed_and_machine_written_apart(store):
    decide(store, 1, "edit", "a wooden\n club", "noun")
    decide(store, 2, "reject")
    store.add(1, "blink", "verb")
    kept = [("a wooden club", "edited"), ("blink", "added")]
    flier, hat = ("a night flier", "machine-written"), ("a hat", "machine-written")
    assert exported(store, "reviewed") == {"bat": kept}
    assert exported(store, "drafts") == {"bat": [flier], "jam": [hat]}
    assert exported(store, "all") == {"bat": [*kept, flier], "jam": [hat]}


def test_an_export_leaves_out_no_word_in_silence(store):
    store.add_words(["qzx"])
    with pytest.raises(ConflictError, match="1 of 3 words have no drafts yet"):
        store.entries("all")
    store.fill([Drafted("qzx", problem="no vector")])
    assert exported(store, "drafts")["qzx"] == []


def test_the_status_follows_the_wording(store):
    steps = [
        (("edit", "a night flier", "noun"), "accepted", "a night flier"),
        (("edit", "a night flier", "verb"), "edited", "a night flier"),
        (("edit", "a mammal", "noun"), "edited", "a mammal"),
        (("reject",), "rejected", "a mammal"),
        (("accept",), "edited", "a mammal"),
        (("reopen",), "machine-written", "a night flier"),
    ]
    for action, status, text in steps:
        decide(store, 0, *action)
        item = store.find("bat").items[0]
        assert (item.status, item.text) == (status, text)


@settings(derandomize=True, max_examples=12, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 2), st.sampled_from(["accept", "reject", "edit", "add"]))))
def test_undo_walks_back_through_every_state(tmp_path_factory, steps):
    store, history = drafted_store(tmp_path_factory.mktemp("undo") / "review"), []
    for number, (place, action) in enumerate(steps):
        before, text = store.word(1), f"wording {number}"
        change = store.add(1, text) if action == "add" else decide(store, place, action, text)
        assert store.word(1) != before
        history.append((change, before))
    for change, before in reversed(history):
        store.undo(change.id)
        assert store.word(1) == before


def test_of_racing_decisions_one_is_saved(store):
    def attempt(number):
        try:
            Store(store.path).decide(1, 0, "edit", f"wording {number}")
        except ConflictError:
            return None
        return f"wording {number}"

    with ThreadPoolExecutor(6) as pool:
        saved = list(filter(None, pool.map(attempt, range(6))))
    assert saved == [store.word(1).items[0].text]


def test_undo_never_takes_back_a_later_change(store):
    mine = decide(store, 0, "accept")
    decide(store, 0, "edit", "theirs")
    with pytest.raises(ConflictError):
        store.undo(mine.id)
    assert store.word(1).items[0].text == "theirs"


def test_decisions_outlive_the_model(store):
    decide(store, 0, "accept")
    assert store.entries()[0].definitions[0].atoms == (7,)
    undecided = store.find("jam").items[0]
    rebuilt = Store(store.path, "second")
    assert [word.state for word in rebuilt.words()] == ["open", "waiting"]
    other = Definition("noun", "something else", 0.5, (7,))
    rebuilt.fill([Drafted("bat", [other]), Drafted("jam", [other])])
    [kept] = rebuilt.entries()[0].definitions
    assert (kept.pos, kept.text, kept.neighbors, kept.atoms) == ("noun", FLIER.text, ("owl",), ())
    assert [item.text for item in rebuilt.find("jam").items] == ["something else"]
    with pytest.raises(ConflictError):  # from a page that still shows the old draft
        rebuilt.decide(undecided.id, undecided.revision, "accept")


def test_gaps_keep_their_drafts_and_bring_back_no_rejected_one(store):
    decide(store, 2, "reject")
    gaps = [
        Drafted("bat", [HAT]),
        Drafted("mole", [FLIER], nearest="a spy"),
        Drafted("mole", [CLUB]),
    ]
    assert (store.add_drafts(gaps), store.add_drafts(gaps)) == (Added(1, 2), Added(0, 0))
    assert [item.status for item in store.find("bat").items][2:] == ["rejected"]
    mole = Store(store.path, "second").find("mole")
    assert [(i.text, i.nearest, i.draft.atoms) for i in mole.items] == [
        (FLIER.text, "a spy", ()),
        (CLUB.text, None, ()),
    ]


def test_a_word_with_a_decision_is_never_removed(store):
    decide(store, 0, "reject")
    with pytest.raises(ConflictError):
        store.remove(1)
    assert store.remove() == 1
    assert [word.word for word in store.words()] == ["bat"]


@pytest.mark.parametrize(
    "wording", [(" ",), ("x" * 2001,), ("a\0b",), ("\ud800",), ("a", "gerund"), ("a hat", "noun")]
)
def test_bad_wording_is_refused(store, wording):
    with pytest.raises(InputError):
        store.add(1, *wording)
    assert len(store.word(1).items) == 3


def test_a_list_past_the_limit_adds_nothing(store, monkeypatch):
    monkeypatch.setattr(module, "MAX_WORDS", 3)
    with pytest.raises(InputError, match="up to 3 words"):
        store.add_words(["owl", "fox"])
    assert len(store.words()) == 2


def test_a_locked_review_says_so(store, monkeypatch):
    monkeypatch.setattr(database, "LOCK_TIMEOUT", 0.01)
    with closing(sqlite3.connect(store.path)) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(SaveError, match="close the program that has it locked"):
            decide(store, 0, "accept")
    assert store.entries() == []


def test_a_read_only_review_can_be_read(store):
    decide(store, 0, "accept")
    with store.path.open("r+b") as file:  # SQLite's own mark, which unlike a mode binds root too
        file.seek(18)
        file.write(b"\x03")
    with pytest.raises(SaveError, match="make the file and its folder writable"):
        decide(store, 1, "accept")
    assert exported(store, "reviewed") == {"bat": [("a night flier", "accepted")]}


def test_another_file_is_left_alone(tmp_path):
    path = tmp_path / "notes.txt"
    path.write_text("my notes\n" * 100)
    with pytest.raises(SaveError, match="not a database"):
        Store(path).add_words(["bat"])
    assert path.read_text() == "my notes\n" * 100


def test_a_reopened_sense_outlives_the_model(store):
    decide(store, 0, "edit", "my own words")
    rebuilt = Store(store.path, "second")
    reopening = decide(rebuilt, 0, "reopen")
    assert rebuilt.find("bat").state == "open"
    rebuilt.fill([Drafted("bat", [HAT])])
    rebuilt.undo(reopening.id)
    assert exported(rebuilt, "reviewed") == {"bat": [("my own words", "edited")]}


def test_gaps_leave_the_models_own_drafts_as_they_were(store):
    store.add_words(["bats"])
    store.fill([Drafted("bats", [FLIER], "bat")])
    store.add_drafts([Drafted("bats", [FLIER, CLUB], nearest="a stick")])
    bats = store.find("bats")
    assert bats.base_form == "bat"
    assert [(i.draft.atoms, i.nearest) for i in bats.items] == [((7,), "a stick"), ((), "a stick")]
    rebuilt = Store(store.path, "second")
    assert rebuilt.find("bats").state == "waiting"
    rebuilt.fill([Drafted("bats", [HAT, CLUB])])
    assert [item.text for item in rebuilt.find("bats").items] == [CLUB.text, HAT.text]


def test_a_word_that_gets_gaps_while_it_waits_is_still_drafted(store):
    store.add_words(["mole"])
    store.add_drafts([Drafted("mole", [HAT])] * 2)
    store.fill([Drafted("mole", [FLIER, HAT])])
    assert [item.text for item in store.find("mole").items] == [HAT.text, FLIER.text]


def test_a_phrase_is_one_word_however_it_is_joined(store):
    store.add_words(["page table", "__init__"])
    assert store.add_drafts([Drafted("page_table", [HAT])]) == Added(0, 1)
    store.fill([Drafted("page_table")])
    assert [word.word for word in store.words()][2:] == ["page table", "__init__"]
    assert store.find("page_table").items[0].text == HAT.text


def test_a_removed_word_comes_back_whole_and_only_when_asked_for(store):
    before = store.word(1)
    store.remove(1)
    assert (store.find("bat"), store.remove(), store.entries("all")) == (None, 1, [])
    assert store.add_words(["bat"], restore=False) == 0
    with pytest.raises(MissingError):
        store.decide(1, 0, "accept")
    assert (store.restore([1]), store.word(1)) == (1, before)
    store.drop([1])
    assert (store.add_words(["bat"]), store.word(1)) == (1, before)


def test_least_sure_first_keeps_its_order_through_decisions(store):
    store.add_words(["owl", "fox", "qzx"])
    store.fill([Drafted("fox", [replace(HAT, confidence=0.1)]), Drafted("qzx")])
    for _ in range(2):
        words = ordered(store.words(), "confidence")
        assert [word.word for word in words] == ["qzx", "fox", "bat", "jam", "owl"]
        decide(store, 2, "reject")
