"""Filling the tables that keep a corpus's terms beside its index."""

import sqlite3
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from polyseme.atoms.space import Space
from polyseme.corpus.extraction import Extraction
from polyseme.corpus.fields import UNKNOWN, infer_field
from polyseme.corpus.headwords import Term
from polyseme.corpus.index import Index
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
    """Fill the tables. A corpus that is large enough for vectors also gets the text that they are
    trained on, whose tokens are counted."""
    found = Extraction(index, english)
    size = found.lexicon.size
    if not size:
        raise InputError("the corpus has no words; pass documents that hold prose")
    terms = {key: found.term(key) for key in rank_terms(found, english)}
    field = settings.field or UNKNOWN
    if not settings.field and found.lexicon.language.tag == "en":
        field = infer_field([term.headword.lower() for term in terms.values()], english)
    _write(index, found, terms, len(terms), " ".join(field.split()), size)
    if size < settings.min_words:
        return Counter()
    return write_training_text(
        index, found.lexicon, _phrases(found, terms, settings.min_count), text
    )


def migrate_vocabulary(index: Index, old: sqlite3.Connection) -> None:
    """Give the terms of format 1 their headwords, from the sentences that it kept.

    Those were too few to count again, so the old counts and the old order stay.
    """
    found = Extraction(index, None)
    counts = {
        word.replace("_", " "): n for word, n in old.execute("SELECT term, count FROM counts")
    }
    ranked = [word for (word,) in old.execute("SELECT term FROM terms ORDER BY rank")]
    terms: dict[str, Term] = {}

    def add(word: str) -> None:
        for spelling in (word, word.upper()):
            key = found.candidates.key(split_tokens(spelling))
            if key in found.spellings:
                term = found.term(key)
                terms.setdefault(key, replace(term, count=max(term.count, counts.get(word, 0))))
                return
        key = found.candidates.key(split_tokens(word))
        terms.setdefault(key, Term(word, count=counts.get(word, 0), files=1))

    for word in ranked:
        add(word)
    listed = len(terms)
    for word in counts:
        if any(map(str.isalpha, word)):
            add(word)
    for plural, singular in old.execute("SELECT plural, singular FROM plurals"):
        found.lexicon.singulars.setdefault(plural, singular)
    _write(index, found, terms, listed, *old.execute("SELECT field, size FROM about").fetchone())


def _write(
    index: Index, found: Extraction, terms: dict[str, Term], listed: int, field: str, size: int
) -> None:
    long_forms = found.candidates.long_forms
    linked = (key for key in long_forms.values() if key not in terms and key in found.spellings)
    terms = terms | {key: found.term(key) for key in linked}
    database, lexicon = index.database, found.lexicon
    database.executescript(f"CREATE TABLE about (field TEXT, size INTEGER); {SCHEMA}")
    write_terms(index, terms, listed, long_forms)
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
        if found.candidates.whole.get(key, 0) >= least
        for spelling in term.spellings
        if " " in spelling
    }
