"""A list of words under review, their drafts, and every decision on them."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path

from polyseme.entries import Definition, Entry
from polyseme.errors import InputError
from polyseme.review.database import transaction
from polyseme.review.decisions import check_wording, outcome_of
from polyseme.review.errors import ConflictError, MissingError, SaveError
from polyseme.review.records import (
    Action,
    Change,
    Drafted,
    Item,
    Listed,
    Reviewed,
    Scope,
    State,
    spaced,
)
from polyseme.text.words import tidy, tidy_all

MAX_WORDS = 20_000

_FROM_FILE = "file"
"""Stands for the model of drafts that were loaded, which no other model replaces."""
_WORDS = """
SELECT words.*,
    count(*) FILTER (WHERE status = 'machine-written') AS undecided,
    count(*) FILTER (WHERE status IN ('accepted', 'edited', 'added')) AS kept,
    count(*) FILTER (WHERE status = 'rejected') AS rejected,
    count(*) FILTER (WHERE revision > 0) AS changed
FROM words LEFT JOIN senses ON senses.word = words.id
WHERE words.id BETWEEN ? AND ? GROUP BY words.id ORDER BY words.id
"""
_EVERY = (0, 2**63 - 1)
_CHANGED = "this sense was changed elsewhere, perhaps in another tab; look at it again"


class Store:
    """A review on disk. Any number of threads and processes may use one.

    `model` names the model that is drafting. A word that nobody has changed waits for new drafts
    if another model wrote its own, and another model's atom numbers are never given out.
    `headword` gives the spelling under which a word is listed.
    """

    def __init__(
        self, path: str | Path, model: str | None = None, headword: Callable[[str], str] = spaced
    ) -> None:
        self.path, self.model, self._headword = Path(path), model, headword

    def words(self) -> list[Listed]:
        with transaction(self.path) as database:
            return [self._listed(row) for row in database.execute(_WORDS, _EVERY)]

    def word(self, id: int) -> Reviewed:
        with transaction(self.path) as database:
            return self._word(database, id)

    def find(self, word: str) -> Reviewed | None:
        with transaction(self.path) as database:
            id = self._id_of(database, word)
            return None if id is None else self._word(database, id)

    def entries(self, scope: Scope = "reviewed") -> list[Entry]:
        """The entries to export. Rejected senses are in no scope."""
        with transaction(self.path) as database:
            words = self._reviewed(database, _EVERY)
        if scope != "reviewed" and (waiting := sum(word.state == "waiting" for word in words)):
            raise ConflictError(
                f"{waiting:,} of {len(words):,} words have no drafts yet; "
                "draft them all first, or export only what has been reviewed"
            )
        return [entry for word in words if (entry := word.entry(scope))]

    def add_words(self, words: Iterable[str]) -> int:
        """Put words at the end of the list, and return how many were new."""
        headwords = self._headwords(words)
        with transaction(self.path, write=True) as database:
            return len(_insert_words(database, headwords))

    def add_drafts(self, drafts: Sequence[Drafted]) -> int:
        """Like `add_words`, for words that come with drafts, as gaps do.

        A new word gets only these. One that was already listed gets the model's own too.
        """
        headwords = self._headwords(drafted.word for drafted in drafts)
        with transaction(self.path, write=True) as database:
            new = set(_insert_words(database, headwords))
            for drafted in drafts:
                self._put(database, drafted, _FROM_FILE, headwords[tidy(drafted.word)] in new)
            return len(new)

    def fill(self, drafts: Iterable[Drafted]) -> None:
        """Give the model's drafts to those words that are still waiting for them."""
        with transaction(self.path, write=True) as database:
            for drafted in drafts:
                id = self._id_of(database, drafted.word)
                if id is not None and self._word(database, id).state == "waiting":
                    self._put(database, drafted, self.model or _FROM_FILE, ends_wait=True)

    def remove(self, id: int | None = None) -> int:
        """Take a word off the list, or else every word, but never one that has a decision."""
        with transaction(self.path, write=True) as database:
            if id is not None and (word := self._word(database, id)).kept + word.rejected:
                raise ConflictError(f"{word.word!r} has decisions, so it stays on the list")
            return database.execute(
                "DELETE FROM words WHERE id BETWEEN ? AND ? AND id NOT IN "
                "(SELECT word FROM senses WHERE status != 'machine-written')",
                _EVERY if id is None else (id, id),
            ).rowcount

    def add(self, word: int, text: str, pos: str | None = None) -> Change:
        """Add a sense in a reviewer's own words."""
        pos, text = check_wording(pos, text)
        with transaction(self.path, write=True) as database:
            if any((i.pos, i.text) == (pos, text) for i in self._word(database, word).items):
                raise ConflictError("the word already has this sense; accept or edit that one")
            [sense] = database.execute(
                "INSERT INTO senses (word, status, pos, text) VALUES (?, 'added', ?, ?) "
                "RETURNING id",
                (word, pos, text),
            ).fetchone()
            [change] = database.execute(
                "INSERT INTO changes (sense) VALUES (?) RETURNING id", (sense,)
            ).fetchone()
            _set(database, sense, change, "added", pos, text)
            return Change(change, word, sense)

    def decide(
        self, sense: int, revision: int, action: Action, text: str = "", pos: str | None = None
    ) -> Change:
        """Decide on a sense as it stood at `revision`. Only `edit` reads `text` and `pos`."""
        with transaction(self.path, write=True) as database:
            row = database.execute("SELECT * FROM senses WHERE id = ?", (sense,)).fetchone()
            if row is None or row["revision"] != revision:
                raise ConflictError(_CHANGED)
            outcome = outcome_of(self._item(row), action, pos, text)
            [change] = database.execute(
                "INSERT INTO changes (sense, revision, status, pos, text) "
                "SELECT id, revision, status, pos, text FROM senses WHERE id = ? RETURNING id",
                (sense,),
            ).fetchone()
            _set(database, sense, change, *outcome)
            return Change(change, row["word"], sense)

    def undo(self, change: int) -> Change:
        """Take back a change, if it is the latest on its sense."""
        with transaction(self.path, write=True) as database:
            before = database.execute(
                "SELECT changes.*, word FROM changes JOIN senses ON senses.id = sense "
                "WHERE changes.id = ?1 AND senses.revision = ?1",
                (change,),
            ).fetchone()
            if before is None:
                raise ConflictError(_CHANGED)
            sense = before["sense"]
            if before["status"] is None:
                database.execute("DELETE FROM senses WHERE id = ?", (sense,))
            else:
                _set(database, sense, *(before[c] for c in ("revision", "status", "pos", "text")))
            database.execute("DELETE FROM changes WHERE id = ?", (change,))
            return Change(change, before["word"], sense)

    def _headwords(self, words: Iterable[str]) -> dict[str, str]:
        """Asked before a transaction, since a corpus may have to be searched for each."""
        distinct = tidy_all(words)
        _check_room(len(distinct))
        return {word: self._headword(word) for word in distinct}

    def _id_of(self, database: sqlite3.Connection, word: str) -> int | None:
        query, word = "SELECT id FROM words WHERE word = ?", tidy(word)
        row = database.execute(query, (word,)).fetchone()
        row = row or database.execute(query, (self._headword(word),)).fetchone()
        return row and row["id"]

    def _put(
        self, database: sqlite3.Connection, drafted: Drafted, model: str, ends_wait: bool
    ) -> None:
        """Drafts take the place of a waiting word's stale ones, and join those of any other."""
        word = self._word(database, self._id_of(database, drafted.word) or 0)
        if word.state == "waiting":
            database.execute(
                "DELETE FROM senses WHERE word = ? AND revision = 0 AND model != ?",
                (word.id, _FROM_FILE),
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
        for draft in drafted.definitions:
            if sense := seen.get((draft.pos, draft.text)):
                database.execute(
                    "UPDATE senses SET nearest = coalesce(?, nearest) WHERE id = ?",
                    (drafted.nearest, sense),
                )
                continue
            evidence = json.dumps(asdict(draft), ensure_ascii=False)
            [seen[draft.pos, draft.text]] = database.execute(
                "INSERT INTO senses (word, status, pos, text, draft, model, nearest) "
                "VALUES (?, 'machine-written', ?, ?, ?, ?, ?) RETURNING id",
                (word.id, draft.pos, draft.text, evidence, model, drafted.nearest),
            ).fetchone()

    def _word(self, database: sqlite3.Connection, id: int) -> Reviewed:
        if not (found := self._reviewed(database, (id, id))):
            raise MissingError("this word is not on the review's list; add it again")
        return found[0]

    def _reviewed(self, database: sqlite3.Connection, ids: tuple[int, int]) -> list[Reviewed]:
        senses = defaultdict(list)
        query = "SELECT * FROM senses WHERE word BETWEEN ? AND ? ORDER BY id"
        for sense in database.execute(query, ids):
            senses[sense["word"]].append(sense)
        words = []
        for row in database.execute(_WORDS, ids):
            listed = self._listed(row)
            items = tuple(
                self._item(sense)
                for sense in senses[listed.id]
                if listed.state != "waiting" or sense["status"] != "machine-written"
            )
            details = self._parse(Entry.from_dict, row["details"]) or Entry(None, ())
            more = {
                name: getattr(details, name) for name in ("variants", "abbreviations", "usages")
            }
            words.append(Reviewed(**vars(listed), base_form=row["base_form"], items=items, **more))
        return words

    def _listed(self, row: sqlite3.Row) -> Listed:
        id, word, kept, rejected = row["id"], row["word"], row["kept"], row["rejected"]
        foreign = self.model is not None and row["model"] not in (self.model, _FROM_FILE)
        if row["model"] is None or (foreign and not row["changed"]):
            return Listed(id, word, "waiting", 0, kept, rejected, None)
        state: State = "done" if kept + rejected and not row["undecided"] else "open"
        return Listed(id, word, state, row["undecided"], kept, rejected, row["problem"])

    def _parse[T](self, from_dict: Callable[[object], T], stored: str | None) -> T | None:
        try:
            return from_dict(json.loads(stored)) if stored else None
        except (ValueError, TypeError) as error:
            raise SaveError(f"the review {self.path} is damaged; restore it from a copy") from error

    def _item(self, row: sqlite3.Row) -> Item:
        draft = self._parse(Definition.from_dict, row["draft"])
        if draft and row["model"] != self.model:
            draft = replace(draft, atoms=(), weight=0.0)
        fields = (row[name] for name in ("id", "revision", "status", "pos", "text"))
        return Item(*fields, draft=draft, nearest=row["nearest"])  # type: ignore[misc]


def _insert_words(database: sqlite3.Connection, headwords: Mapping[str, str]) -> list[str]:
    listed = {row["word"] for row in database.execute("SELECT word FROM words")}
    unlisted = (headword for word, headword in headwords.items() if word not in listed)
    new = [headword for headword in dict.fromkeys(unlisted) if headword not in listed]
    _check_room(len(listed) + len(new))
    database.executemany("INSERT INTO words (word) VALUES (?)", zip(new))
    return new


def _check_room(words: int) -> None:
    if words > MAX_WORDS:
        raise InputError(
            f"a review holds up to {MAX_WORDS:,} words, and these would make {words:,}; "
            "divide them among several reviews"
        )


def _set(database: sqlite3.Connection, sense: int, *state: object) -> None:
    database.execute(
        "UPDATE senses SET revision = ?, status = ?, pos = ?, text = ? WHERE id = ?",
        (*state, sense),
    )
