"""What is kept of a user's documents: their terms, and the passages that use them."""

import os
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from functools import lru_cache
from pathlib import Path
from typing import Self

from polyseme.corpus.citations import Citations
from polyseme.corpus.concordance import Concordance, Passage
from polyseme.corpus.examples import quick_examples
from polyseme.corpus.headwords import Term
from polyseme.corpus.index import FILE, Index, connect
from polyseme.corpus.languages import language_of
from polyseme.corpus.migration import is_format_1, migrated
from polyseme.corpus.reranking import encoder_missing
from polyseme.corpus.termbase import Termbase
from polyseme.entries import Usage
from polyseme.errors import ModelError
from polyseme.files.stored import file_stamp


class Corpus:
    """Get one from `read_corpus` or `Corpus.load`."""

    def __init__(self, index: Index, file: object = None) -> None:
        self._index, self._termbase = index, Termbase(index)
        self._citations, self._file = Citations(index), file
        self._concordance_of = lru_cache(4)(self._new_concordance)  # a query asks several times
        self.language = index.language
        """A BCP 47 tag, or `und`."""
        self.english = language_of(index.language).tag == "en"
        self.title = index.title
        """A short name for the documents, if their titles give one."""
        field, size = index.only_row("SELECT field, size FROM about")
        self.field: str = field
        """What the documents are about."""
        self.size: int = size
        """Words of prose."""

    @classmethod
    def load(cls, folder: str | os.PathLike[str]) -> Self:
        path = Path(folder, FILE)
        before = file_stamp(path)
        try:
            database = connect(path)
        except sqlite3.Error as error:
            raise ModelError(f"cannot open {path}; copy or build the model again") from error
        file = before if before == file_stamp(path) else None
        try:
            if not is_format_1(database):
                return cls(Index(database, str(path)), file)
            with closing(database):
                return cls(migrated(database, path), file)
        except sqlite3.Error as error:
            raise ModelError(f"{path} is damaged ({error}); copy or build it again") from error

    def stamp(self) -> object:
        """A value whose `repr` changes whenever its answers may. None unless it was loaded."""
        about = self.field, self.title, self.language
        return self._file and (self._file, about, self._termbase.grouped, encoder_missing.is_set())

    def save(self, folder: str | os.PathLike[str]) -> None:
        self._index.save(Path(folder, FILE))

    def term(self, word: str) -> Term | None:
        """The term that a word or phrase is a form of, or None if the documents never use it."""
        return self._termbase.term(word)

    def regroup(self, groups: Mapping[str, Iterable[str]]) -> Mapping[str, Term]:
        """From now on, `term` gives each group of terms as one, under the group's headword.

        Returns those terms, by their own headwords and by those of their members.
        """
        return self._termbase.regroup(groups)

    def own_term(self, word: str) -> Term | None:
        """Like `term`, whatever group it is in."""
        return self._termbase.own_term(word)

    def ranked_terms(self, limit: int | None = None, without: Iterable[str] = ()) -> list[Term]:
        """The terms worth defining, best first, less those that a word of `without` names."""
        return self._termbase.ranked(limit, without)

    def terms(self, limit: int | None = None) -> list[str]:
        """The headwords of `ranked_terms`."""
        return [term.headword for term in self.ranked_terms(limit)]

    def suggestions(self, word: str) -> list[str]:
        """The headwords of the few terms that are spelled most like a word."""
        return self._termbase.suggestions(word)

    def count(self, word: str) -> int:
        """How often a term occurs, in any of its forms."""
        term = self.term(word)
        return term.count if term else 0

    def passages(self, word: str, limit: int = 8) -> list[Passage]:
        """The passages that best say what a term is, in that order, with no near-duplicates."""
        found = self._concordance(word)
        return found.best(limit) if found else []

    def sample(self, word: str, size: int = 100) -> list[Passage]:
        """A fair sample of a term's passages, the same each time."""
        found = self._concordance(word)
        return found.sample(size) if found else []

    def concordance(self, word: str, limit: int | None = None) -> list[Usage]:
        """Every sentence with a term: the most defining first, and change logs last."""
        found = self._concordance(word)
        return found.every(limit) if found else []

    def example(self, word: str) -> Usage | None:
        """One telling sentence with a term."""
        found = self._concordance(word)
        return found.example() if found else None

    def quick_examples(self, terms: Sequence[Term]) -> list[Usage | None]:
        """A sentence with each term. It is less telling than `example`, and far sooner found."""
        return quick_examples(self._index, terms)

    def usages(self, word: str) -> list[Usage]:
        """Short clean sentences with a term: those that say what it is, then a fair sample."""
        found = self._concordance(word)
        return found.clean() if found else []

    def locate(self, cited: Usage) -> Usage | None:
        """A passage that was cited earlier, as and where it stands now. None if it has gone."""
        return self._citations.locate(cited)

    def _concordance(self, word: str) -> Concordance | None:
        term = self.term(word)
        return self._concordance_of(term) if term else None

    def _new_concordance(self, term: Term) -> Concordance:
        return Concordance(self._index, self._termbase.forms(term))
