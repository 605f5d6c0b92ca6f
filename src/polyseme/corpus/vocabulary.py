"""The words and terms of a corpus: counted from its index, and kept in tables beside it."""

import sqlite3
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path
from typing import TextIO

from polyseme.atoms.space import Space
from polyseme.corpus.fields import UNKNOWN, infer_field
from polyseme.corpus.forms import find_singulars, regular_singulars, usual_pos
from polyseme.corpus.index import Index
from polyseme.corpus.languages import language_of
from polyseme.corpus.matching import Forms
from polyseme.corpus.phrases import Joiner, choose_phrases
from polyseme.corpus.settings import CorpusSettings
from polyseme.corpus.tally import Tally
from polyseme.corpus.terms import rank_terms
from polyseme.corpus.tokens import JUNK, MARKS, is_word, tokenized
from polyseme.errors import InputError

_END = "$"  # of a sentence, in the temporary file
_SCHEMA = """
CREATE TABLE about (field TEXT, size INTEGER);
CREATE TABLE counts (term TEXT PRIMARY KEY, count INTEGER) WITHOUT ROWID;
CREATE TABLE plurals (plural TEXT PRIMARY KEY, singular TEXT) WITHOUT ROWID;
CREATE INDEX singulars ON plurals (singular);
CREATE TABLE phrases (spelling TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE terms (rank INTEGER PRIMARY KEY, term TEXT);
"""


class Vocabulary:
    field: str
    size: int

    def __init__(self, index: Index) -> None:
        self._index = index
        self.english = language_of(index.language).tag == "en"
        self.field, self.size = index.only_row("SELECT field, size FROM about")

    def terms(self, limit: int | None = None) -> list[str]:
        """The words and multi-word terms worth defining, the most particular first."""
        if limit is not None and limit < 1:
            raise InputError(f"the limit is {limit} terms; pass 1 or more")
        ranked = self._index.column("SELECT term FROM terms ORDER BY rank")
        return ranked[:limit]

    def base_form(self, word: str) -> str:
        """A term as `terms` would list it: `page table` for `Page_Tables`."""
        words = tokenized(word.replace("_", " ")).strip(" .,:").split()
        if not words or JUNK in words or MARKS.issuperset(words):
            return ""
        *start, last = words
        if "of" in start and self._count("_".join(words)):  # `statute of limitations`
            return " ".join(words)
        singular = self._index.column("SELECT singular FROM plurals WHERE plural = ?", last)
        if not singular and self.english and not self._count(last):
            singular = [form for form in regular_singulars(last) if self._count(form)]
        return " ".join([*start, singular[0] if singular else last])

    def count(self, word: str) -> int:
        """How often a term occurs, plurals included."""
        if not (term := self.base_form(word)):
            return 0
        if known := self._count(term.replace(" ", "_")):
            return known
        return self._index.count(Forms(self._spellings(term)))

    def forms(self, word: str) -> Forms | None:
        """How a term is written, or None for what cannot be one."""
        if not (term := self.base_form(word)):
            return None
        spellings = self._spellings(term)
        holders = "SELECT spelling FROM phrases WHERE instr(spelling, ?)"
        longer = {phrase for form in spellings for phrase in self._index.column(holders, form)}
        return Forms(spellings, longer=frozenset(longer.difference(spellings)))

    def _spellings(self, term: str) -> tuple[str, ...]:
        *start, last = term.split()
        plurals = self._index.column("SELECT plural FROM plurals WHERE singular = ?", last)
        return tuple(" ".join([*start, form]) for form in (last, *plurals))

    def _count(self, token: str) -> int:
        return sum(self._index.column("SELECT count FROM counts WHERE term = ?", token))


def write_vocabulary(
    index: Index, settings: CorpusSettings, english: Space, text: Path
) -> Counter[str]:
    """Fill the tables, write the text that vectors are trained on, and count its tokens."""
    tally = Tally()
    with tempfile.TemporaryFile("w+", encoding="utf-8") as spool:
        for stretch in index.stretches():
            prose = [
                (sentence.text, tokens)
                for sentence in stretch.sentences
                if 2 * ((tokens := tokenized(sentence.text)).count(JUNK) + tokens.count("_"))
                <= sentence.text.count(" ")
            ]
            tokens = f" . {_END} ".join(tokens for _, tokens in prose)
            words = tokens.replace(f" {_END} ", " ").split()
            is_english = tally.add(" ".join(text for text, _ in prose), words)
            spool.write(f"{is_english:d}{tokens}\n")
        if not tally.total:
            raise InputError("the corpus has no words; pass documents that hold prose")
        singulars = find_singulars(tally.words, english) if tally.english else {}
        pos = partial(usual_pos, english=english) if tally.english else lambda _: None
        least = settings.min_count if tally.total >= settings.min_words else 3
        phrases = choose_phrases(tally.phrases, tally.words, singulars, pos, least)
        joiner = Joiner(phrases)
        vocabulary = {*filter(is_word, tally.words), *phrases.values()}
        spool.seek(0)
        trained, spread = _rewrite(spool, text, tally.english, joiner, vocabulary, singulars)
    counts = Counter(joiner.counts)
    for word, count in tally.words.items():
        counts[singulars.get(word, word)] += count
    terms = rank_terms(counts, spread, singulars, tally, english)
    field = settings.field or (infer_field(terms, english) if tally.english else UNKNOWN)
    index.database.executescript(_SCHEMA)
    insert = index.database.executemany
    insert("INSERT INTO about VALUES (?, ?)", [(" ".join(field.split()), tally.total)])
    insert("INSERT INTO counts VALUES (?, ?)", sorted(counts.items()))
    insert("INSERT INTO plurals VALUES (?, ?)", singulars.items())
    insert("INSERT INTO phrases VALUES (?)", zip(phrases))
    insert("INSERT INTO terms VALUES (?, ?)", enumerate(terms))
    index.database.commit()
    return trained


def migrate_vocabulary(index: Index, old: sqlite3.Connection) -> None:
    """Fill the tables from those of format 1, which kept too few sentences to count again."""
    index.database.executescript(_SCHEMA)
    columns = {"about": "field, size", "counts": "term, count", "plurals": "plural, singular"}
    for table, names in (columns | {"phrases": "spelling", "terms": "rank, term"}).items():
        places = ", ".join("?" * len(names.split()))
        rows = old.execute(f"SELECT {names} FROM {table}")
        index.database.executemany(f"INSERT INTO {table} VALUES ({places})", rows)
    index.database.commit()


def _rewrite(
    spool: TextIO,
    text: Path,
    english: bool,
    joiner: Joiner,
    vocabulary: set[str],
    singulars: dict[str, str],
) -> tuple[Counter[str], Counter[str]]:
    """Write a sentence a line, with its terms joined. Gives each token's count and its spread."""
    counts: Counter[str] = Counter()
    spread: Counter[str] = Counter()
    kept = vocabulary | {_END}
    with text.open("w", encoding="utf-8", newline="\n") as out:
        for passage in spool:
            tokens = list(filter(kept.__contains__, joiner.join(passage[1:].split())))
            if english and passage[0] == "0":  # a translation among English documents
                continue
            counts.update(tokens)
            present = set(tokens) - {_END}
            spread.update({singulars.get(token, token) for token in present})
            out.write(" ".join(tokens).replace(_END, "\n") + "\n")
    del counts[_END]
    return counts, spread
