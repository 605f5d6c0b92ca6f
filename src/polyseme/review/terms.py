"""What a reviewer has made of a corpus's terms: kept, dropped, merged or respelled.

A term that is kept or dropped is a word of the review. A group gives terms one headword, so a
respelled term is a group of one.
"""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from polyseme.entries import Entry
from polyseme.review.database import transaction
from polyseme.review.migration import merge_words
from polyseme.review.reader import FROM_FILE
from polyseme.review.store import check_room

Mark = Literal["undecided", "kept", "dropped"]

# Whole lists come and go as one value of JSON: row by row, each would wait behind a busy thread.
_READ = """
SELECT (SELECT json_group_array(json_array(word, id, dropped)) FROM words),
    (SELECT json_group_array(json_array(term, headword)) FROM term_groups)
"""
_AMONG = "word IN (SELECT value FROM json_each(?))"
_DECIDED = "id IN (SELECT word FROM senses WHERE status != 'machine-written')"
_INSERT = """
INSERT INTO words (word, dropped) SELECT value, ? FROM json_each(?) WHERE true
ON CONFLICT (word) DO UPDATE SET dropped = excluded.dropped
"""
_RENAME = """
UPDATE words SET word = ?2, is_key = 0,
    details = json_patch(?3, json_object('usages', details -> 'usages')),
    model = iif(
        model = ?4 OR id IN (SELECT word FROM senses WHERE revision > 0), model, NULL
    )
WHERE id = ?1
"""


@dataclass(frozen=True)
class Choices:
    words: list[tuple[str, int, bool]]
    """Each word, its id, and whether it is dropped."""
    groups: dict[str, list[str]]
    """The terms under each headword, the leading one first."""


def read_choices(path: Path) -> Choices:
    with transaction(path) as database:
        words, members = map(json.loads, database.execute(_READ).fetchone())
    groups: dict[str, list[str]] = {}
    for term, headword in members:
        groups.setdefault(headword, []).append(term)
    return Choices(words, groups)


def mark_words(path: Path, words: Sequence[str], mark: Mark) -> set[str]:
    """Returns the words that stay as they are, since their senses have been decided on."""
    with transaction(path, write=True) as database:
        query = f"SELECT word FROM words WHERE {_AMONG} AND {_DECIDED}"
        rows = () if mark == "kept" else database.execute(query, (json.dumps(words),))
        decided = {word for (word,) in rows}
        free = json.dumps([word for word in words if word not in decided])
        if mark == "undecided":
            database.execute(f"DELETE FROM words WHERE {_AMONG}", (free,))
        else:
            database.execute(_INSERT, (mark == "dropped", free))
            check_room(database.execute("SELECT count(*) FROM words").fetchone()[0])
        return decided


def merge_terms(
    path: Path, terms: Sequence[str], words: Sequence[str], merged: Entry, dropped: bool
) -> None:
    """Make a group of some terms, and one word of their `words`, with all of their decisions."""
    with transaction(path, write=True) as database:
        _ungroup(database, terms)
        pairs = ((term, merged.word) for term in terms)
        database.executemany("INSERT INTO term_groups VALUES (?, ?)", pairs)
        if id := _as_one(database, words, merged):
            database.execute("UPDATE words SET dropped = ? WHERE id = ?", (dropped, id))


def separate_terms(
    path: Path, terms: Sequence[str], words: Sequence[str], parts: Sequence[Entry]
) -> None:
    """Undo a group. Its senses stay with the first part, and all are kept or dropped as it was."""
    with transaction(path, write=True) as database:
        _ungroup(database, terms)
        if id := _as_one(database, words, parts[0]):
            [dropped] = database.execute("SELECT dropped FROM words WHERE id = ?", (id,)).fetchone()
            database.execute(_INSERT, (dropped, json.dumps([part.word for part in parts])))


def follow_dropped(path: Path, headwords: Iterable[tuple[str, int]]) -> None:
    """Give dropped words, by their ids, the headwords that a rebuild has given their terms."""
    with transaction(path, write=True) as database:
        database.executemany("UPDATE OR IGNORE words SET word = ? WHERE id = ?", headwords)


def _ungroup(database: sqlite3.Connection, terms: Sequence[str]) -> None:
    database.executemany("DELETE FROM term_groups WHERE term = ?", zip(terms))


def _as_one(database: sqlite3.Connection, words: Sequence[str], term: Entry) -> int | None:
    """A word whose drafts nobody has touched is drafted again, from its new passages."""
    query, names = f"SELECT id FROM words WHERE {_AMONG} ORDER BY id", [*words, term.word]
    ids = [id for (id,) in database.execute(query, (json.dumps(names),))]
    if not ids:
        return None
    for other in ids[1:]:
        merge_words(database, ids[0], other)
    database.execute(_RENAME, (ids[0], term.word, json.dumps(term.to_dict()), FROM_FILE))
    return ids[0]
