"""A corpus as a model keeps it: one SQLite file of sentences, counts and terms."""

import os
import sqlite3
import threading
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, Self

from polyseme.corpus.forms import regular_singulars
from polyseme.corpus.ranking import Found, best_usages, telling_queries
from polyseme.corpus.sentences import Sentence
from polyseme.corpus.tokens import JUNK, MARKS, tokenized
from polyseme.entries import Usage
from polyseme.errors import InputError, ModelError

FILE = "corpus.sqlite"
_SAMPLE = 600
"""How many sentences of each kind are weighed for one term."""

_SCHEMA = """
CREATE TABLE about (field TEXT, english INTEGER, size INTEGER);
CREATE TABLE files (id INTEGER PRIMARY KEY, name TEXT);
CREATE TABLE sentences (
    id INTEGER PRIMARY KEY, text TEXT, file INTEGER, line INTEGER, english INTEGER
);
CREATE VIRTUAL TABLE search USING fts5(
    tokens, content='', columnsize=0, tokenize="ascii tokenchars '-''_/#(),:.'"
);
CREATE TABLE counts (term TEXT PRIMARY KEY, count INTEGER) WITHOUT ROWID;
CREATE TABLE plurals (plural TEXT PRIMARY KEY, singular TEXT) WITHOUT ROWID;
CREATE INDEX singulars ON plurals (singular);
CREATE TABLE phrases (spelling TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE terms (rank INTEGER PRIMARY KEY, term TEXT);
"""
# Ordering by a multiplicative hash draws the same fair sample each time.
_MATCHES = """
SELECT text, name, line, english FROM sentences JOIN files ON files.id = file
WHERE sentences.id IN (
    SELECT rowid FROM search WHERE search MATCH ? ORDER BY rowid * 2654435761 % 4294967296 LIMIT ?
)
"""


class Corpus:
    """What is kept of a user's documents. Get one from `read_corpus` or `Corpus.load`."""

    field: str
    """What the documents are about."""
    english: bool
    size: int
    """Words of prose."""

    def __init__(self, database: sqlite3.Connection, name: str = "the corpus index") -> None:
        self._database, self._name = database, name
        self._lock = threading.Lock()  # any thread may ask, and there is one connection
        about = self._rows("SELECT field, english, size FROM about")
        if len(about) != 1:
            raise ModelError(f"{name} is damaged (it is unfinished); copy or build it again")
        self.field, english, self.size = about[0]
        self.english = bool(english)

    @classmethod
    def load(cls, folder: str | os.PathLike[str]) -> Self:
        path = Path(folder, FILE)
        try:
            address = f"{path.resolve().as_uri()}?mode=ro&immutable=1"
            database = sqlite3.connect(address, uri=True, check_same_thread=False)
        except sqlite3.Error as error:
            raise ModelError(f"cannot open {path}; copy or build the model again") from error
        database.execute("PRAGMA trusted_schema = OFF")
        return cls(database, str(path))

    def save(self, folder: str | os.PathLike[str]) -> None:
        partial = Path(folder, f"{FILE}.partial")
        try:
            partial.parent.mkdir(parents=True, exist_ok=True)
            partial.unlink(missing_ok=True)
            with self._lock, closing(sqlite3.connect(partial)) as copy:
                self._database.backup(copy)
            partial.replace(partial.with_name(FILE))
        except (OSError, sqlite3.Error) as error:
            raise ModelError(f"cannot write {Path(folder, FILE)}: {error}") from error

    def terms(self, limit: int | None = None) -> list[str]:
        """The words and multi-word terms worth defining, the most particular first."""
        if limit is not None and limit < 1:
            raise InputError(f"the limit is {limit} terms; pass 1 or more")
        ranked = self._column("SELECT term FROM terms ORDER BY rank")
        return ranked[:limit]

    def base_form(self, word: str) -> str:
        """A term as `terms` would list it: `page table` for `Page_Tables`."""
        words = tokenized(word.replace("_", " ")).strip(" .,:").split()
        if not words or JUNK in words or MARKS.issuperset(words):
            return ""
        *start, last = words
        if "of" in start and self._count("_".join(words)):  # `statute of limitations`
            return " ".join(words)
        singular = self._column("SELECT singular FROM plurals WHERE plural = ?", last)
        if not singular and self.english and not self._count(last):
            singular = [form for form in regular_singulars(last) if self._count(form)]
        return " ".join([*start, singular[0] if singular else last])

    def count(self, word: str) -> int:
        """How often a term occurs, plurals included.

        For a run of words that was not kept as a term, this counts the clean sentences with it.
        """
        if not (term := self.base_form(word)):
            return 0
        if known := self._count(term.replace(" ", "_")):
            return known
        query = _any_of(self._spellings(term))
        return int(self._rows("SELECT count(*) FROM search WHERE search MATCH ?", query)[0][0])

    def usages(self, word: str) -> list[Usage]:
        """Clean sentences with a term: those that say what it is, then a fair sample."""
        if not (term := self.base_form(word)):
            return []
        spellings = self._spellings(term)
        found = {
            (text, file, line): Found(Usage(text, file, line), self.english and not english)
            for query in (spellings, *telling_queries(spellings))
            for text, file, line, english in self._rows(_MATCHES, _any_of(query), _SAMPLE)
        }
        holders = "SELECT spelling FROM phrases WHERE instr(spelling, ?)"
        longer = {phrase for form in spellings for phrase in self._column(holders, form)}
        return best_usages(list(found.values()), spellings, longer.difference(spellings))

    def _spellings(self, term: str) -> list[str]:
        *start, last = term.split()
        plurals = self._column("SELECT plural FROM plurals WHERE singular = ?", last)
        forms = (gap.join([*start, form]) for gap in " _-" for form in (last, *plurals))
        return list(dict.fromkeys(forms))

    def _count(self, token: str) -> int:
        return sum(row[0] for row in self._rows("SELECT count FROM counts WHERE term = ?", token))

    def _column(self, query: str, *values: object) -> list[str]:
        return [row[0] for row in self._rows(query, *values)]

    def _rows(self, query: str, *values: object) -> list[Any]:
        try:
            with self._lock:
                return self._database.execute(query, values).fetchall()
        except sqlite3.Error as error:
            raise ModelError(
                f"{self._name} is damaged ({error}); copy or build it again"
            ) from error


def _any_of(phrases: Sequence[str]) -> str:
    """A full-text query. A phrase that opens with `^` must open the sentence."""
    return " OR ".join(f'^"{text[1:]}"' if text[0] == "^" else f'"{text}"' for text in phrases)


class IndexWriter:
    def __init__(self) -> None:
        # With no name, SQLite keeps the database in a temporary file that it removes itself.
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.executescript(_SCHEMA)
        self._sentences = self._files = 0
        self._last_file: str | None = None

    def add(self, file: str, passage: Sequence[Sentence], english: bool) -> None:
        if file != self._last_file:
            self._files, self._last_file = self._files + 1, file
            self._database.execute("INSERT INTO files VALUES (?, ?)", (self._files, file))
        clean = list(enumerate((s for s in passage if s.clean), self._sentences))
        self._sentences += len(clean)
        self._database.executemany(
            "INSERT INTO sentences VALUES (?, ?, ?, ?, ?)",
            [(row, s.text, self._files, s.line, english) for row, s in clean],
        )
        self._database.executemany(
            "INSERT INTO search (rowid, tokens) VALUES (?, ?)",
            [(row, s.tokens) for row, s in clean],
        )

    def add_vocabulary(
        self,
        counts: Counter[str],
        singulars: Mapping[str, str],
        phrases: Mapping[str, str],
        terms: Sequence[str],
    ) -> None:
        insert = self._database.executemany
        insert("INSERT INTO counts VALUES (?, ?)", sorted(counts.items()))
        insert("INSERT INTO plurals VALUES (?, ?)", singulars.items())
        insert("INSERT INTO phrases VALUES (?)", zip(phrases))
        insert("INSERT INTO terms VALUES (?, ?)", enumerate(terms))

    def finish(self, field: str, english: bool, size: int) -> Corpus:
        self._database.execute("INSERT INTO about VALUES (?, ?, ?)", (field, english, size))
        self._database.commit()
        return Corpus(self._database)
