"""Filling the tables that keep a corpus's terms beside its index."""

import sqlite3
import tempfile
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from polyseme.atoms.space import Space
from polyseme.corpus.encoding import EncodedText
from polyseme.corpus.extraction import Extraction
from polyseme.corpus.fields import UNKNOWN, infer_field
from polyseme.corpus.headwords import Term
from polyseme.corpus.index import Index
from polyseme.corpus.languages import language_of
from polyseme.corpus.phrases import write_training_text
from polyseme.corpus.settings import CorpusSettings
from polyseme.corpus.termbase import SCHEMA, write_terms
from polyseme.corpus.terms import rank_terms
from polyseme.corpus.tokens import split_tokens
from polyseme.errors import InputError

_MIN_PHRASE_COUNT = 2.5
"""A multi-word term is settled if it stands whole about this often."""


def write_vocabulary(
    index: Index, settings: CorpusSettings, english: Space, text: Path
) -> Counter[str]:
    """Fill the tables.

    For a corpus large enough for vectors, also write their training text and count its tokens.
    """
    language = language_of(index.language)
    with tempfile.TemporaryFile() as spool:
        encoded = EncodedText(index, spool)
        found = Extraction(encoded, language, english)
        if not (size := found.lexicon.size):
            raise InputError("the corpus has no words; pass documents that hold prose")
        terms = dict(map(found.term, rank_terms(found, english)))
        field = settings.field or UNKNOWN
        if not settings.field and language.tag == "en":
            field = infer_field([term.headword.lower() for term in terms.values()], english)
        _write(index, found, terms, len(terms), " ".join(field.split()), size)
        if size < settings.min_words:
            return Counter()
        phrases = _phrases(found, terms, settings.min_count)
        return write_training_text(encoded, found.lexicon, phrases, text)


def migrate_vocabulary(index: Index, old: sqlite3.Connection) -> None:
    """Give the terms of format 1 their headwords, from the sentences that it kept.

    Those were too few to count again, so the old counts and the old order stay.
    """
    with tempfile.TemporaryFile() as spool:
        found = Extraction(EncodedText(index, spool), language_of(index.language), None)
    for plural, singular in old.execute("SELECT plural, singular FROM plurals"):
        found.lexicon.singulars.setdefault(plural, singular)
    counts = {w.replace("_", " "): n for w, n in old.execute("SELECT term, count FROM counts")}
    terms: dict[str, Term] = {}

    def add(word: str) -> None:
        keys = [found.keys.key(split_tokens(spelling)) for spelling in (word, word.upper())]
        rows = [row for row in map(found.find, keys) if row is not None]
        key, term = found.term(rows[0]) if rows else (keys[0], Term(word, files=1))
        terms.setdefault(key, replace(term, count=max(term.count, counts.get(word, 0))))

    for (word,) in old.execute("SELECT term FROM terms ORDER BY rank"):
        add(word)
    listed = len(terms)
    for word in counts:
        if any(map(str.isalpha, word)):
            add(word)
    _write(index, found, terms, listed, *old.execute("SELECT field, size FROM about").fetchone())


def _write(
    index: Index, found: Extraction, terms: dict[str, Term], listed: int, field: str, size: int
) -> None:
    """An abbreviation is linked to its long form even if they are not listed."""
    linked = (found.find(key) for key in found.keys.spelled_out if key not in terms)
    terms = terms | dict(found.term(row) for row in linked if row is not None)
    database, lexicon = index.database, found.lexicon
    database.executescript(f"CREATE TABLE about (field TEXT, size INTEGER); {SCHEMA}")
    write_terms(index, terms, listed, found.keys.long_forms)
    phrases = {spelling.lower() for spelling in _phrases(found, terms, _MIN_PHRASE_COUNT)}
    database.execute("INSERT INTO about VALUES (?, ?)", (field, size))
    database.executemany("INSERT INTO plurals VALUES (?, ?)", sorted(lexicon.singulars.items()))
    database.executemany("INSERT INTO acronyms VALUES (?)", zip(sorted(lexicon.acronyms)))
    database.executemany("INSERT INTO phrases VALUES (?)", zip(sorted(phrases)))
    database.commit()


def _phrases(found: Extraction, terms: Mapping[str, Term], least: float) -> dict[str, str]:
    """The headword of each multi-word spelling of the terms that stand whole so often."""
    return {
        spelling: term.headword
        for key, term in terms.items()
        if term.count >= least
        and (row := found.find(key)) is not None
        and found.counts["whole"][row] >= least
        for spelling in term.spellings
        if " " in spelling
    }
