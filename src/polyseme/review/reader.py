"""Reading a review: its words, their senses, and the entries to export."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from polyseme.entries import Definition, Entry, Gloss
from polyseme.review.database import transaction
from polyseme.review.errors import ConflictError, MissingError, SaveError
from polyseme.review.records import (
    Item,
    Listed,
    Outdated,
    Reviewed,
    Scope,
    State,
    spaced,
)
from polyseme.text.words import tidy

FROM_FILE = "file"
"""Stands for the model of drafts that were loaded, which no other model replaces."""
FROM_PASSAGE = "passage"
"""And for the model of a passage that a reviewer took as the definition."""
_WORDS = """
SELECT words.*, min(confidence) AS confidence,
    count(*) FILTER (WHERE status = 'machine-written') AS undecided,
    count(*) FILTER (WHERE status IN ('accepted', 'edited', 'added')) AS kept,
    count(*) FILTER (WHERE status = 'rejected') AS rejected,
    count(*) FILTER (WHERE revision > 0) AS changed,
    count(outdated) FILTER (WHERE outdated_at = revision AND status != 'rejected') AS outdated
FROM words LEFT JOIN senses ON senses.word = words.id
WHERE words.id BETWEEN ? AND ? AND dropped = ? GROUP BY words.id ORDER BY words.id
"""
_WORDINGS = """
SELECT words.word, text, pos FROM senses JOIN words ON words.id = senses.word
WHERE status IN ('accepted', 'edited', 'added') AND NOT dropped
    AND NOT (status = 'accepted' AND senses.model IS ?)
ORDER BY revision LIMIT ?
"""
_EVERY = (0, 2**63 - 1)


class Reader:
    """A review on disk, as one model sees it.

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
            return [self._listed(row) for row in database.execute(_WORDS, (*_EVERY, False))]

    def dropped(self) -> list[Listed]:
        with transaction(self.path) as database:
            return [self._listed(row) for row in database.execute(_WORDS, (*_EVERY, True))]

    def word(self, id: int) -> Reviewed:
        with transaction(self.path) as database:
            return self._word(database, id)

    def find(self, word: str) -> Reviewed | None:
        with transaction(self.path) as database:
            id = self._id_of(database, word)
            return None if id is None else next(iter(self._reviewed(database, (id, id))), None)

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

    def wordings(self, limit: int) -> list[Gloss]:
        """The first senses that were kept, but for passages that were taken whole."""
        with transaction(self.path) as database:
            return [Gloss(*row) for row in database.execute(_WORDINGS, (FROM_PASSAGE, limit))]

    def _id_of(self, database: sqlite3.Connection, word: str) -> int | None:
        query, word = "SELECT id FROM words WHERE word = ?", tidy(word)
        row = database.execute(query, (word,)).fetchone()
        row = row or database.execute(query, (self._headword(word),)).fetchone()
        return row and row["id"]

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
        for row in database.execute(_WORDS, (*ids, False)):
            listed = self._listed(row)
            items = tuple(
                self._item(sense)
                for sense in senses[listed.id]
                if listed.state != "waiting" or sense["status"] != "machine-written"
            )
            details = self.parse(Entry.from_dict, row["details"]) or Entry(None, ())
            more = {
                name: getattr(details, name) for name in ("variants", "abbreviations", "usages")
            }
            words.append(Reviewed(**vars(listed), base_form=row["base_form"], items=items, **more))
        return words

    def _listed(self, row: sqlite3.Row) -> Listed:
        id, word, kept, rejected = row["id"], row["word"], row["kept"], row["rejected"]
        foreign = self.model is not None and row["model"] not in (self.model, FROM_FILE)
        if row["model"] is None or (foreign and not row["changed"]):
            return Listed(id, word, "waiting", 0, kept, rejected, None)
        more = row["problem"], row["confidence"], row["outdated"]
        state: State = "done" if kept + rejected and not row["undecided"] else "open"
        return Listed(id, word, state, row["undecided"], kept, rejected, *more)

    def parse[T](self, from_dict: Callable[[object], T], stored: str | None) -> T | None:
        try:
            return from_dict(json.loads(stored)) if stored else None
        except (ValueError, TypeError, KeyError) as error:
            raise SaveError(f"the review {self.path} is damaged; restore it from a copy") from error

    def _item(self, row: sqlite3.Row) -> Item:
        draft = self.parse(Definition.from_dict, row["draft"])
        if draft and row["model"] != self.model:
            draft = replace(draft, atoms=(), weight=0.0)
        fields = {name: row[name] for name in ("id", "revision", "status", "pos", "text")}
        is_marked = row["outdated_at"] == row["revision"] and row["status"] != "rejected"
        outdated = self.parse(Outdated.from_list, row["outdated"]) if is_marked else None
        return Item(**fields, draft=draft, nearest=row["nearest"], outdated=outdated or ())
