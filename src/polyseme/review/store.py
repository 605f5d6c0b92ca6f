"""A list of words under review, their drafts, and every decision on them."""

import json
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict

from polyseme.entries import Definition, Entry, Usage
from polyseme.errors import InputError
from polyseme.review import changes
from polyseme.review.database import transaction
from polyseme.review.decisions import check_wording, outcome_of
from polyseme.review.errors import ConflictError
from polyseme.review.reader import FROM_FILE, FROM_PASSAGE, Reader
from polyseme.review.records import (
    Action,
    Added,
    Change,
    Drafted,
)
from polyseme.text.words import tidy, tidy_all

MAX_WORDS = 20_000

_DROP = "UPDATE words SET dropped = ?1 WHERE id = ?2 AND dropped != ?1"


class Store(Reader):
    """A review on disk, to read and to change. Any number of threads and processes may use one."""

    def add_words(self, words: Iterable[str], restore: bool = True) -> int:
        """Put words at the end of the list, and return how many were new.

        Those that were dropped come back, if `restore` is set.
        """
        headwords = self._headwords(words)
        with transaction(self.path, write=True) as database:
            new = _insert_words(database, headwords)
            return len(new) + (_restore_words(database, headwords) if restore else 0)

    def add_drafts(self, drafts: Sequence[Drafted]) -> Added:
        """Like `add_words`, for words that come with drafts, as gaps do.

        A new word gets only these. One that was already listed gets the model's own too.
        """
        headwords = self._headwords(drafted.word for drafted in drafts)
        with transaction(self.path, write=True) as database:
            new = set(_insert_words(database, headwords))
            words = len(new) + _restore_words(database, headwords)
            senses = sum(
                self._put(database, drafted, FROM_FILE, headwords[tidy(drafted.word)] in new)
                for drafted in drafts
            )
            return Added(words, senses)

    def offer(self, word: int, definitions: Sequence[Definition]) -> int:
        """Give a word drafts that a reviewer asked for, and return how many were new."""
        with transaction(self.path, write=True) as database:
            drafted = Drafted(self._word(database, word).word, definitions)
            return self._put(database, drafted, FROM_FILE, ends_wait=False)

    def fill(self, drafts: Iterable[Drafted]) -> None:
        """Give the model's drafts to those words that are still waiting for them."""
        with transaction(self.path, write=True) as database:
            for drafted in drafts:
                id = self._id_of(database, drafted.word) or 0
                if any(word.state == "waiting" for word in self._reviewed(database, (id, id))):
                    self._put(database, drafted, self.model or FROM_FILE, ends_wait=True)

    def drop(self, ids: Iterable[int]) -> int:
        """Take words off the list. They keep their senses, and `restore` brings them back."""
        with transaction(self.path, write=True) as database:
            return database.executemany(_DROP, ((True, id) for id in ids)).rowcount

    def restore(self, ids: Iterable[int]) -> int:
        with transaction(self.path, write=True) as database:
            return database.executemany(_DROP, ((False, id) for id in ids)).rowcount

    def remove(self, id: int | None = None) -> int:
        """Drop a word, or else forget every listed word, but never one that has a decision."""
        with transaction(self.path, write=True) as database:
            if id is None:
                return database.execute(
                    "DELETE FROM words WHERE NOT dropped AND id NOT IN "
                    "(SELECT word FROM senses WHERE status != 'machine-written')"
                ).rowcount
            if (word := self._word(database, id)).kept + word.rejected:
                raise ConflictError(f"{word.word!r} has decisions, so it stays on the list")
            return database.execute(_DROP, (True, id)).rowcount

    def add(self, word: int, text: str, pos: str | None = None) -> Change:
        """Add a sense in a reviewer's own words."""
        pos, text = check_wording(pos, text)
        with transaction(self.path, write=True) as database:
            self._check_new(database, word, pos, text)
            [sense] = database.execute(
                "INSERT INTO senses (word, status, text) VALUES (?, 'added', '') RETURNING id",
                (word,),
            ).fetchone()
            return changes.record(database, sense, ("added", pos, text), is_new=True)

    def quote(self, word: int, passage: Usage, pos: str | None = None) -> Change:
        """Take a passage as a definition, which cites it."""
        pos, text = check_wording(pos, passage.text)
        draft = Definition(pos, text, 1.0, usages=(passage,), basis="quoted")
        with transaction(self.path, write=True) as database:
            self._check_new(database, word, pos, text)
            sense = _insert(database, word, draft, FROM_PASSAGE)
            return changes.record(database, sense, ("accepted", pos, text), is_new=True)

    def decide(
        self, sense: int, revision: int, action: Action, text: str = "", pos: str | None = None
    ) -> Change:
        """Decide on a sense as it stood at `revision`. Only `edit` reads `text` and `pos`."""
        with transaction(self.path, write=True) as database:
            row = changes.sense_at(database, sense, revision)
            self._word(database, row["word"])  # which may have been dropped
            return changes.record(database, sense, outcome_of(self._item(row), action, pos, text))

    def undo(self, change: int) -> Change:
        """Take back a change, if it is the latest on its sense."""
        with transaction(self.path, write=True) as database:
            undone = changes.take_back(database, change)
            self._word(database, undone.word)
            return undone

    def _check_new(
        self, database: sqlite3.Connection, word: int, pos: str | None, text: str
    ) -> None:
        if any((item.pos, item.text) == (pos, text) for item in self._word(database, word).items):
            raise ConflictError("the word already has this sense; accept or edit that one")

    def _headwords(self, words: Iterable[str]) -> dict[str, str]:
        """Asked before a transaction, since a corpus may have to be searched for each."""
        distinct = tidy_all(words)
        check_room(len(distinct))
        return {word: self._headword(word) for word in distinct}

    def _put(
        self, database: sqlite3.Connection, drafted: Drafted, model: str, ends_wait: bool
    ) -> int:
        """Drafts take the place of a waiting word's stale ones, and join those of any other.

        Returns how many were new.
        """
        word = self._word(database, self._id_of(database, drafted.word) or 0)
        if word.state == "waiting":
            database.execute(
                "DELETE FROM senses WHERE word = ? AND revision = 0 AND model != ?",
                (word.id, FROM_FILE),
            )
            names = drafted.variants or word.variants, drafted.abbreviations or word.abbreviations
            details = json.dumps(Entry(None, (), None, *names, usages=drafted.usages).to_dict())
            database.execute(
                "UPDATE words SET base_form = ?, model = ?, problem = ?, details = ? WHERE id = ?",
                (
                    drafted.base_form,
                    model if ends_wait else None,
                    drafted.problem,
                    details,
                    word.id,
                ),
            )
        items = map(self._item, database.execute("SELECT * FROM senses WHERE word = ?", (word.id,)))
        seen = {(s.pos, s.text): item.id for item in items for s in (item, item.draft) if s}
        before = len(seen)
        for draft in drafted.definitions:
            if sense := seen.get((draft.pos, draft.text)):
                database.execute(
                    "UPDATE senses SET nearest = coalesce(?, nearest) WHERE id = ?",
                    (drafted.nearest, sense),
                )
                continue
            seen[draft.pos, draft.text] = _insert(database, word.id, draft, model, drafted.nearest)
        return len(seen) - before


def _insert_words(database: sqlite3.Connection, headwords: Mapping[str, str]) -> list[str]:
    listed = {row["word"] for row in database.execute("SELECT word FROM words")}
    unlisted = (headword for word, headword in headwords.items() if word not in listed)
    new = [headword for headword in dict.fromkeys(unlisted) if headword not in listed]
    check_room(len(listed) + len(new))
    database.executemany("INSERT INTO words (word) VALUES (?)", zip(new))
    return new


def check_room(words: int) -> None:
    if words > MAX_WORDS:
        raise InputError(
            f"a review holds up to {MAX_WORDS:,} words, and these would make {words:,}; "
            "divide them among several reviews"
        )


def _restore_words(database: sqlite3.Connection, headwords: Mapping[str, str]) -> int:
    statement = "UPDATE words SET dropped = 0 WHERE dropped AND word IN (?, ?)"
    return max(database.executemany(statement, headwords.items()).rowcount, 0)


def _insert(
    database: sqlite3.Connection,
    word: int,
    draft: Definition,
    model: str,
    nearest: str | None = None,
) -> int:
    evidence = json.dumps(asdict(draft), ensure_ascii=False)
    return database.execute(
        "INSERT INTO senses (word, status, pos, text, draft, confidence, model, nearest) "
        "VALUES (?, 'machine-written', ?, ?, ?, ?, ?, ?) RETURNING id",
        (word, draft.pos, draft.text, evidence, draft.confidence, model, nearest),
    ).fetchone()[0]
