"""Changing a sense, with a record of the state that the change replaced."""

import sqlite3

from polyseme.review.errors import ConflictError
from polyseme.review.records import Change

type Outcome = tuple[str, str | None, str]
"""A sense's status, part of speech and text."""

_FATES = {"machine-written": "reopened", "added": "edited"}


def sense_at(database: sqlite3.Connection, id: int, revision: int) -> sqlite3.Row:
    """A sense's row, if it is still as it was at a revision. If not, the error says why."""
    row = database.execute("SELECT * FROM senses WHERE id = ?", (id,)).fetchone()
    if row is None and revision:
        raise ConflictError("this sense is gone, as its adding was undone; add it again")
    if row is None:
        raise ConflictError(
            "this draft has been replaced, since the model was rebuilt or changed; "
            "look at the new ones"
        )
    if row["revision"] != revision:
        raise _overtaken(row)
    return row


def record(
    database: sqlite3.Connection, sense: int, outcome: Outcome, is_new: bool = False
) -> Change:
    state = "NULL, NULL, NULL, NULL" if is_new else "revision, status, pos, text"
    [change] = database.execute(
        "INSERT INTO changes (sense, revision, status, pos, text) "
        f"SELECT id, {state} FROM senses WHERE id = ? RETURNING id",
        (sense,),
    ).fetchone()
    return Change(change, _set(database, sense, change, *outcome), sense)


def take_back(database: sqlite3.Connection, change: int) -> Change:
    before = database.execute("SELECT * FROM changes WHERE id = ?", (change,)).fetchone()
    if before is None:
        raise ConflictError("that change has already been undone")
    sense = sense_at(database, before["sense"], change)
    if before["status"] is None:
        database.execute("DELETE FROM senses WHERE id = ?", (sense["id"],))
    else:
        _set(database, sense["id"], *(before[c] for c in ("revision", "status", "pos", "text")))
    database.execute("DELETE FROM changes WHERE id = ?", (change,))
    return Change(change, sense["word"], sense["id"])


def _overtaken(sense: sqlite3.Row) -> ConflictError:
    fate = _FATES.get(sense["status"], sense["status"])
    return ConflictError(f"this sense has since been {fate} elsewhere; look at it again")


def _set(database: sqlite3.Connection, sense: int, *state: object) -> int:
    """Returns the id of the sense's word."""
    return database.execute(
        "UPDATE senses SET revision = ?, status = ?, pos = ?, text = ? WHERE id = ? RETURNING word",
        (*state, sense),
    ).fetchone()[0]
