"""Opening the corpus of a format 1 model. Its file stays as it is, and may be read-only."""

import sqlite3
from itertools import groupby
from operator import itemgetter

from polyseme.corpus.index import Index
from polyseme.corpus.indexing import IndexWriter
from polyseme.corpus.sentences import Sentence
from polyseme.corpus.vocabulary import migrate_vocabulary

_SENTENCES = """
SELECT name, text, line FROM sentences JOIN files ON files.id = file ORDER BY sentences.id
"""


def is_format_1(database: sqlite3.Connection) -> bool:
    return "english" in [row[1] for row in database.execute("PRAGMA table_info(about)")]


def migrated(old: sqlite3.Connection) -> Index:
    """A temporary index of today's format, with all that the old one holds."""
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
