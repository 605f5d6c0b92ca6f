"""A review's SQLite file: its schema, and transactions that are on the disk when they end."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import chain
from pathlib import Path

from polyseme.files.sqlite import sqlite_uri
from polyseme.review.errors import SaveError

FORMAT = 2
APPLICATION = 0x506F6C79  # "Poly"
LOCK_TIMEOUT = 3.0
"""How many seconds to wait for another program's lock."""

# AUTOINCREMENT never gives an id twice, so an old page cannot reach a newer row through one.
_FORMAT_1 = (
    """CREATE TABLE words (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    word TEXT NOT NULL UNIQUE,
    base_form TEXT,
    model TEXT,
    problem TEXT
)""",
    """CREATE TABLE senses (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    word INTEGER NOT NULL REFERENCES words ON DELETE CASCADE,
    revision INTEGER NOT NULL DEFAULT 0,
    status TEXT NOT NULL
        CHECK (status IN ('machine-written', 'accepted', 'edited', 'added', 'rejected')),
    pos TEXT,
    text TEXT NOT NULL,
    draft TEXT,
    model TEXT,
    nearest TEXT
)""",
    "CREATE INDEX senses_by_word ON senses (word, status)",
    # A change holds the state that it replaced; the status is null where it added the sense.
    """CREATE TABLE changes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    sense INTEGER NOT NULL REFERENCES senses ON DELETE CASCADE,
    time TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    revision INTEGER,
    status TEXT,
    pos TEXT,
    text TEXT
)""",
    "CREATE INDEX changes_by_sense ON changes (sense)",
)
# `details` is an entry's JSON, for its variants, abbreviations and passages. A word of format 1 is
# a vocabulary's key, such as `wal`, until `respell` gives it its headword. A dropped word keeps
# its senses. `outdated` lists the citations that the documents no longer have, as they were found
# at the sense's revision `outdated_at`.
_FORMAT_2 = (
    "ALTER TABLE words ADD COLUMN details TEXT",
    "ALTER TABLE words ADD COLUMN is_key INTEGER NOT NULL DEFAULT 0",
    "UPDATE words SET is_key = 1",
    "ALTER TABLE words ADD COLUMN dropped INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE senses ADD COLUMN confidence REAL",
    "UPDATE senses SET confidence = json_extract(draft, '$.confidence') WHERE json_valid(draft)",
    "ALTER TABLE senses ADD COLUMN outdated TEXT",
    "ALTER TABLE senses ADD COLUMN outdated_at INTEGER",
    "CREATE TABLE term_groups (term TEXT NOT NULL UNIQUE, headword TEXT NOT NULL)",
)
_MIGRATIONS = (_FORMAT_1, _FORMAT_2)
"""The statements that make each format from the one before. A new file goes through them all."""

_REMEDIES = {
    sqlite3.SQLITE_BUSY: "close the program that has it locked, and try again",
    sqlite3.SQLITE_FULL: "free some space, and try again",
    sqlite3.SQLITE_IOERR: "check that the disk has room and works, and try again",
    sqlite3.SQLITE_READONLY: "make the file and its folder writable",
    sqlite3.SQLITE_CANTOPEN: "check that its folder exists and is writable",
    sqlite3.SQLITE_NOTADB: "name a file that `polyseme serve` wrote, or a new one",
}


@contextmanager
def transaction(path: Path, *, write: bool = False) -> Iterator[sqlite3.Connection]:
    """All of a block's statements, or none. Only one that writes creates or upgrades the file."""
    try:
        with ExitStack() as stack:
            database = stack.enter_context(closing(_connect(path, write)))
            database.execute("PRAGMA trusted_schema = OFF")
            database.execute("PRAGMA foreign_keys = ON")
            database.execute("PRAGMA synchronous = EXTRA")
            database.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            if (found := _format(database, path)) < FORMAT:
                if not write:
                    copy = stack.enter_context(closing(_open("file::memory:")))
                    database.backup(copy)
                    database = copy
                    database.execute("PRAGMA trusted_schema = OFF")
                _upgrade(database, found)
            yield database
            database.commit()
    except sqlite3.Error as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        remedy = _REMEDIES.get(code, "restore it from a copy")
        raise SaveError(
            f"cannot {'write' if write else 'read'} the review {path}: {error}; {remedy}"
        ) from error


def _connect(path: Path, write: bool) -> sqlite3.Connection:
    # A reader opens it for writing too, to roll back whatever a crash left half done.
    mode = "rwc" if write else "rw" if path.exists() else "memory"
    return _open(sqlite_uri(path.absolute(), f"mode={mode}"))


def _open(address: str) -> sqlite3.Connection:
    database = sqlite3.connect(address, timeout=LOCK_TIMEOUT, isolation_level=None, uri=True)
    database.row_factory = sqlite3.Row
    return database


def _format(database: sqlite3.Connection, path: Path) -> int:
    """The format of a review, or 0 for an empty file."""
    if not database.execute("SELECT 1 FROM sqlite_master").fetchone():
        return 0
    if database.execute("PRAGMA application_id").fetchone()[0] != APPLICATION:
        raise SaveError(f"{path} is another program's database; {_REMEDIES[sqlite3.SQLITE_NOTADB]}")
    if (found := database.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
        raise SaveError(
            f"{path} has review format {found}, and this polyseme reads up to {FORMAT}; "
            "upgrade polyseme"
        )
    return found


def _upgrade(database: sqlite3.Connection, found: int) -> None:
    for statement in chain(*_MIGRATIONS[found:]):
        database.execute(statement)
    database.execute(f"PRAGMA application_id = {APPLICATION}")
    database.execute(f"PRAGMA user_version = {FORMAT}")
