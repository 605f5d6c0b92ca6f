"""Opening the corpus of a format 1 model. Its file stays as it is, and may be read-only."""

import hashlib
import sqlite3
from contextlib import suppress
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from polyseme.corpus.index import Index, connect
from polyseme.corpus.indexing import IndexWriter
from polyseme.corpus.sentences import Sentence
from polyseme.corpus.vocabulary import migrate_vocabulary
from polyseme.errors import ModelError
from polyseme.files.stored import cache_folder
from polyseme.progress import log

_RECIPE = 2  # raise it when the conversion or the tables change
_WORTH_CACHING = 200_000
"""Bytes, which take about half a second to convert."""
_SENTENCES = """
SELECT name, text, line FROM sentences JOIN files ON files.id = file ORDER BY sentences.id
"""


def is_format_1(database: sqlite3.Connection) -> bool:
    return "english" in [row[1] for row in database.execute("PRAGMA table_info(about)")]


def migrated(old: sqlite3.Connection, path: Path) -> Index:
    """An index of today's format, with all that an old one holds. A large one is cached."""
    if path.stat().st_size < _WORTH_CACHING:
        return _converted(old)
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    kept = cache_folder() / "corpora" / f"{digest[:32]}-{_RECIPE}.sqlite"
    with suppress(sqlite3.Error, ModelError):
        return Index(connect(kept), str(kept))
    log.info("Converting %s from format 1. A new build would find more passages", path)
    index = _converted(old)
    with suppress(OSError, ModelError):  # then it is converted each time
        kept.parent.mkdir(0o700, parents=True, exist_ok=True)
        index.save(kept)
    return index


def _converted(old: sqlite3.Connection) -> Index:
    english = old.execute("SELECT 1 FROM about WHERE english").fetchone()
    writer = IndexWriter("en" if english else None)
    for name, rows in groupby(old.execute(_SENTENCES), itemgetter(0)):
        # Paragraphs were not kept. Sentences on one line or the next most likely shared one.
        paragraph, place, last, found = 0, 0, -1, []
        for _, text, line in rows:
            paragraph, place = (paragraph, place + 1) if line - last < 2 else (paragraph + 1, 0)
            found.append(Sentence(text, last := line, paragraph, place))
        writer.add_sentences(name, found)
    index = writer.finish()
    migrate_vocabulary(index, old)
    return index
