"""Giving the words of a format 1 review, such as `wal` and `savepoints`, their headwords."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from polyseme.entries import Entry
from polyseme.review.database import transaction

_WORDS = """
SELECT words.id, words.word, is_key FROM words LEFT JOIN senses ON senses.word = words.id
GROUP BY words.id ORDER BY count(senses.id) DESC, words.id
"""
_DROP_REPEATS = """
DELETE FROM senses WHERE word = ?2 AND revision = 0 AND text IN (
    SELECT text FROM senses WHERE word = ?1
    UNION SELECT json_extract(draft, '$.text') FROM senses WHERE word = ?1
)
"""


def respell(path: Path, lookup: Callable[[str], Entry | None]) -> int:
    """Rename each old word that `lookup` has a term for, and return how many there were.

    Words of one term become one, with all their decisions and what undoes them.
    """
    with transaction(path) as database:
        keys = [word for (word,) in database.execute("SELECT word FROM words WHERE is_key")]
    terms = {key: term for key in keys if (term := lookup(key))}  # which is slow, so holds no lock
    if not terms:
        return 0
    with transaction(path, write=True) as database:
        groups = defaultdict(list)
        for id, word, is_key in database.execute(_WORDS).fetchall():
            groups[terms[word].word if is_key and word in terms else word].append(id)
        for headword, term in {term.word: term for term in terms.values()}.items():
            if not groups[headword]:  # another process has just removed it
                continue
            kept, *others = groups[headword]
            for other in others:
                merge_words(database, kept, other)
            database.execute(
                "UPDATE OR IGNORE words SET word = ?, details = ?, base_form = NULL, is_key = 0 "
                "WHERE id = ?",
                (headword, json.dumps(term.to_dict()), kept),
            )
    return len(terms)


def merge_words(database: sqlite3.Connection, kept: int, other: int) -> None:
    """Only an untouched draft is dropped, and only if the other word has the same one."""
    database.execute(_DROP_REPEATS, (kept, other))
    database.execute(_DROP_REPEATS, (other, kept))
    database.execute("UPDATE senses SET word = ? WHERE word = ?", (kept, other))
    database.execute(
        "UPDATE words SET model = coalesce(model, (SELECT model FROM words WHERE id = ?2)) "
        "WHERE id = ?1",
        (kept, other),
    )
    database.execute("DELETE FROM words WHERE id = ?", (other,))
