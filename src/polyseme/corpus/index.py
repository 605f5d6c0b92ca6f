"""The text of a corpus as a model keeps it: every sentence in its place, in one SQLite file."""

import re
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import batched
from pathlib import Path
from typing import Any, NamedTuple, cast

from polyseme.corpus.blocks import Mark, MarkKind
from polyseme.corpus.languages import language_of
from polyseme.corpus.sentences import Sentence
from polyseme.entries import Usage
from polyseme.errors import ModelError
from polyseme.files.scratch import scratch_folder
from polyseme.files.sqlite import sqlite_uri

FILE = "corpus.sqlite"
INTRODUCTORY = "0introductory"
"""Stands among the `marks` of the sentences in tutorials and the like, for a search to find."""
LEAD = 7
"""So many sentences and headings at the start of a document speak of what its title names."""

# `search` only narrows down: its words ignore case and punctuation, which `Forms` does not. Its
# `heading` and `label` are filled for the sentences that open what stands under them, and
# `defined` has the words that stand where a defined term would.
SCHEMA = """
CREATE TABLE corpus (language TEXT, title TEXT);
CREATE TABLE files (id INTEGER PRIMARY KEY, name TEXT, start INTEGER);
CREATE TABLE sections (id INTEGER PRIMARY KEY, headings TEXT);
CREATE TABLE stretches (
    id INTEGER PRIMARY KEY, file INTEGER, first INTEGER, last INTEGER, language TEXT,
    history INTEGER
);
CREATE TABLE sentences (
    id INTEGER PRIMARY KEY, text TEXT, line INTEGER, paragraph INTEGER, place INTEGER, marks TEXT,
    label TEXT, heading INTEGER, section INTEGER, stretch INTEGER
);
CREATE VIRTUAL TABLE search USING fts5(
    text, marks, defined, heading, label, content='', columnsize=0,
    tokenize="unicode61 remove_diacritics 0 categories 'L* N* M*'"
);
"""
_HITS = """
SELECT sentences.id, text, line, paragraph, place, marks, label, heading, section, headings, name,
    language, history, sentences.id - start
FROM sentences JOIN sections ON sections.id = section JOIN stretches ON stretches.id = stretch
    JOIN files ON files.id = file
WHERE sentences.id IN (SELECT value FROM json_each(?))
"""
_USAGES = """
SELECT text, name, line, headings, heading, history
FROM sentences JOIN sections ON sections.id = section JOIN stretches ON stretches.id = stretch
    JOIN files ON files.id = file
WHERE sentences.id IN (SELECT value FROM json_each(?)) ORDER BY sentences.id
"""
_BATCH = 500


class Stretch(NamedTuple):
    """Up to 100 sentences in a row. A term's spread is counted in these."""

    file: str
    foreign: bool
    """Whether it is in another language than the corpus."""
    history: bool
    """Whether it is from a change log or release notes."""
    sentences: list[Sentence]


class Hit(NamedTuple):
    """A sentence, and where it stands."""

    id: int
    sentence: Sentence
    section: int
    headings: tuple[str, ...]
    file: str
    foreign: bool
    history: bool
    offset: int
    """How many sentences and headings come before it in its file."""


class Index:
    language: str
    title: str | None

    def __init__(self, database: sqlite3.Connection, name: str = "the corpus index") -> None:
        self.database, self._name = database, name
        self._lock = threading.Lock()  # any thread may ask, and there is one connection
        self.language, self.title = self.only_row("SELECT language, title FROM corpus")
        self._native = (None, language_of(self.language).tag)

    def stretches(self) -> Iterator[Stretch]:
        """The whole text, in order."""
        columns = "text, line, paragraph, place, marks, label, heading"
        for name, first, last, language, history in self.rows(
            "SELECT name, first, last, language, history FROM stretches "
            "JOIN files ON files.id = file ORDER BY stretches.id"
        ):
            rows = self.rows(
                f"SELECT {columns} FROM sentences WHERE id BETWEEN ? AND ?", first, last
            )
            found = [_sentence(*row) for row in rows]
            yield Stretch(name, language not in self._native, bool(history), found)

    def search(self, query: str) -> list[int]:
        """The ids of the sentences that match a full-text query, in the order of the text."""
        return self.column("SELECT rowid FROM search WHERE search MATCH ? ORDER BY rowid", query)

    def hits(self, ids: Iterable[int], batch: int = _BATCH) -> Iterator[Hit]:
        """The sentences with these ids, in that order, fetched as they are needed."""
        for wanted in batched(ids, batch, strict=False):
            rows = {row[0]: row for row in self.rows(_HITS, str(list(wanted)))}
            for number, *own, section, path, file, language, history, offset in filter(
                None, map(rows.get, wanted)
            ):
                headings = tuple(path.split("\n")) if path else ()
                foreign = language not in self._native
                place = section, headings, file, foreign, bool(history), offset
                yield Hit(number, _sentence(*own), *place)

    def usages(
        self, ids: Iterable[int], pattern: re.Pattern[str], headings: bool
    ) -> Iterator[tuple[Usage, bool]]:
        """Quicker than `hits`: the sentences that match, each with whether it is `history`."""
        for wanted in batched(ids, _BATCH, strict=False):
            for text, file, line, path, heading, history in self.rows(_USAGES, str(list(wanted))):
                if (headings or not heading) and pattern.search(text):
                    yield Usage(text, file, line, path.rpartition("\n")[2] or None), history

    def save(self, path: Path) -> None:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with scratch_folder(path.parent) as scratch:
                with self._lock, closing(sqlite3.connect(scratch / FILE)) as copy:
                    self.database.backup(copy)
                (scratch / FILE).replace(path)
        except (OSError, sqlite3.Error) as error:
            raise ModelError(f"cannot write {path}: {error}") from error

    def only_row(self, query: str) -> Any:
        if len(rows := self.rows(query)) != 1:
            raise ModelError(f"{self._name} is damaged (it is unfinished); copy or build it again")
        return rows[0]

    def column(self, query: str, *values: object) -> list[Any]:
        return [row[0] for row in self.rows(query, *values)]

    def rows(self, query: str, *values: object) -> list[Any]:
        try:
            with self._lock:
                return self.database.execute(query, values).fetchall()
        except sqlite3.Error as error:
            raise ModelError(
                f"{self._name} is damaged ({error}); copy or build it again"
            ) from error


def connect(path: Path) -> sqlite3.Connection:
    """Open a file only to read it, which leaves its folder as it is."""
    address = sqlite_uri(path.resolve(), "mode=ro&immutable=1")
    database = sqlite3.connect(address, uri=True, check_same_thread=False)
    database.execute("PRAGMA trusted_schema = OFF")
    database.execute("PRAGMA cache_size = -32000")  # kB
    return database


def any_of(column: str, phrases: Sequence[str], opening: bool = False) -> str:
    """A full-text query for any of some phrases in a column, or at its very start."""
    quoted = ('"' + phrase.replace('"', " ").replace("\0", " ") + '"' for phrase in phrases)
    return f"{column} : ({' OR '.join('^' * opening + phrase for phrase in quoted)})"


def packed(marks: Iterable[Mark]) -> str:
    return "\n".join(f"{kind}\t{text}" for text, kind in marks)


def _sentence(
    text: str, line: int, paragraph: int, place: int, marks: str, label: str | None, heading: int
) -> Sentence:
    pairs = (mark.partition("\t") for mark in marks.split("\n")) if marks else ()
    unpacked = tuple([Mark(words, cast(MarkKind, kind)) for kind, _, words in pairs])
    return Sentence(text, line, paragraph, place, unpacked, label, heading)
