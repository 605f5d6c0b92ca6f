"""The result cache: entries that were defined before, in one SQLite file that processes share.

It only saves time. Whatever goes wrong with it is a miss, and never an error.

An entry is kept under a hash of its query. A word as it was asked for has a link to that hash, so
that its entry can be found with no evidence built. A link that is lost costs only the evidence.
"""

import json
import os
import sqlite3
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import fields
from functools import cached_property
from pathlib import Path

from polyseme.atoms.space import Space
from polyseme.define.backend import Backend
from polyseme.entries import Entry
from polyseme.files.sqlite import sqlite_uri
from polyseme.files.stored import cache_folder
from polyseme.progress import log
from polyseme.senses.queries import Query
from polyseme.store import hashes

MAX_BYTES = 200_000_000
_LOCK_TIMEOUT = 1.0  # seconds to wait for another process
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_SCHEMA = "CREATE TABLE IF NOT EXISTS entries (key TEXT UNIQUE, entry BLOB)"
_ENTRY = "SELECT entry FROM entries WHERE key = ?"
_LINKED = "SELECT entry FROM entries WHERE key = (SELECT entry FROM entries WHERE key = ?)"
_USED = """
SELECT (page_count - freelist_count) * page_size
FROM pragma_page_count, pragma_freelist_count, pragma_page_size
"""
_DROP_OLDEST = """
DELETE FROM entries WHERE rowid IN (
    SELECT rowid FROM entries ORDER BY rowid LIMIT (SELECT count(*) / 10 + 1 FROM entries)
)
"""


class ResultCache:
    """The entries of one model. Any thread may use it."""

    def __init__(self, space: Space, backend: Backend, enabled: bool) -> None:
        self._space, self._backend, self.enabled = space, backend, enabled

    @cached_property
    def scope(self) -> str:
        """What all of its keys have in common."""
        return self._scope(hashes.RESULTS)

    def _scope(self, results: Mapping[str, str]) -> str:
        model = hashes.model_digest(self._space, self._backend)
        code = results[self._backend.kind]  # a corpus's passages are in each query
        return hashes.digest(model, code, hashes.machine_digest(self._backend))

    @contextmanager
    def loading(self) -> Iterator[None]:
        """Turn off if files were replaced under this process, since no key fits what it loads."""
        scope = self.scope if self.enabled else None
        yield
        if scope and scope != self._scope(hashes.results_digests()):
            self.enabled = False

    def get(self, queries: Sequence[Query], keep_all: bool) -> list[Entry | None]:
        if not (self.enabled and queries):
            return [None] * len(queries)
        return recall([self._key(query, keep_all) for query in queries])

    def put(self, queries: Sequence[Query], keep_all: bool, entries: Sequence[Entry]) -> None:
        if self.enabled and queries:
            keys = (self._key(query, keep_all) for query in queries)
            keep(dict(zip(keys, entries, strict=True)))

    def get_linked(
        self, words: Sequence[str], source: str | None, keep_all: bool
    ) -> list[Entry | None]:
        """The entries of some words. `source` is a hash of all else that decides their queries."""
        if not (self.enabled and source):
            return [None] * len(words)
        return recall([self._link(word, source, keep_all) for word in words], _LINKED)

    def link(self, queries: Mapping[str, Query], source: str | None, keep_all: bool) -> None:
        """Note the query of each word, for `get_linked`."""
        if self.enabled and source and queries:
            pairs = queries.items()
            _insert([(self._link(w, source, keep_all), self._key(q, keep_all)) for w, q in pairs])

    @cached_property
    def _link_scope(self) -> str:
        return hashes.digest(self.scope, hashes.evidence_digest())

    def _link(self, word: str, source: str, keep_all: bool) -> str:
        return hashes.digest(self._link_scope, source, keep_all, word)

    def _key(self, query: Query, keep_all: bool) -> str:
        held = (getattr(query, field.name) for field in fields(query))
        return hashes.digest(self.scope, keep_all, *held)


def results_file() -> Path:
    return Path(os.environ.get("POLYSEME_RESULTS") or cache_folder()) / "results.sqlite"


def recall(keys: Sequence[str], lookup: str = _ENTRY) -> list[Entry | None]:
    """The entry that was kept under each key, or None."""
    found: list[Entry | None] = [None] * len(keys)
    with _errors_as_misses(), _connected() as database:
        for place, key in enumerate(keys):
            for (packed,) in database.execute(lookup, (key,)):
                with suppress(zlib.error, TypeError, ValueError):  # a damaged entry
                    found[place] = Entry.from_dict(json.loads(zlib.decompress(packed)))
    return found


def keep(entries: Mapping[str, Entry]) -> None:
    """Add entries by their keys."""
    _insert([(key, zlib.compress(json.dumps(e.to_dict()).encode())) for key, e in entries.items()])


def _insert(rows: Sequence[tuple[str, bytes | str]]) -> None:
    """Add entries or links, and drop the oldest if the file has grown too large."""
    path = results_file()
    with _errors_as_misses():
        path.parent.mkdir(parents=True, exist_ok=True)
        with suppress(FileExistsError):
            # Entries quote the user's documents. SQLite gives its journal the file's mode.
            path.touch(0o600, exist_ok=False)
        with _connected() as database:
            database.execute(_SCHEMA)
            database.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?)", rows)
            while database.execute(_USED).fetchone()[0] > MAX_BYTES:
                if not database.execute(_DROP_OLDEST).rowcount:
                    break


@contextmanager
def _connected() -> Iterator[sqlite3.Connection]:
    """One transaction on a connection of its own, which makes it safe in any thread."""
    address = sqlite_uri(results_file().absolute(), "mode=rw")  # which creates no file
    with closing(sqlite3.connect(address, timeout=_LOCK_TIMEOUT, uri=True)) as database, database:
        database.execute("PRAGMA synchronous = OFF")  # a file that a power cut damages is dropped
        yield database


@contextmanager
def _errors_as_misses() -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        log.debug("The result cache was skipped: %s", error)
        if getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGE:
            with suppress(OSError):
                results_file().unlink()
