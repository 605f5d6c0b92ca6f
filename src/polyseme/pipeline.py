"""The way from a word to its entry: evidence, the result cache, DEFINE and SELECT."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING

from polyseme.atoms.screen import UNFILTERED, is_crude
from polyseme.atoms.space import Space
from polyseme.atoms.spelling import CORRECTION_PRECISION, correction
from polyseme.define.backend import Backend, Definer
from polyseme.entries import Candidate, Definition, Entry
from polyseme.errors import InputError, UnknownWordError
from polyseme.progress import log
from polyseme.senses.labels import labelled
from polyseme.senses.queries import Query, base_form, unknown_word, word_query
from polyseme.senses.usages import uses
from polyseme.store.results import ResultCache

if TYPE_CHECKING:
    from polyseme.corpus import Corpus


class Pipeline:
    def __init__(
        self,
        space: Space,
        corpus: Corpus | None,
        backend: Backend,
        language: str,
        cache: bool,
        filtered: bool,
    ) -> None:
        self.space, self.corpus, self.backend, self._language = space, corpus, backend, language
        self.cache = ResultCache(space, backend, cache)
        self.filtered = filtered
        """Whether offensive atoms and near words are kept from words that are not offensive."""

    @cached_property
    def definer(self) -> Definer:
        self.backend.check_language(self._language)
        with self.cache.loading():
            return self.backend.load(self.space)

    def query(self, word: str, hide_word: bool = False, context: str | None = None) -> Query:
        """What a definer reads of a word."""
        if (query := self.find_query(word, hide_word, context)) is None:
            raise unknown_word(self.space, self.corpus, word)
        return query

    def find_query(
        self, word: str, hide_word: bool = False, context: str | None = None
    ) -> Query | None:
        """Like `query`, but None for an unknown word."""
        query = word_query(self.space, self.corpus, word, hide_word, context, self.filtered)
        if query and self.backend.needs_vector and not query.vector.any():
            return None
        if query and context is not None:
            names = (word, *(query.term.spellings if query.term else ()))
            if not uses(context, names, self._language):
                raise InputError(f"the sentence does not use {word!r}; give one that does")
        plain = not (self.corpus or hide_word or context)
        if query and plain and self._language == "en" and not query.spelling:
            query = replace(query, misspells=correction(self.space, self.space.row(word)))
        return query and self.backend.with_evidence(query, self.corpus)

    def queries(
        self,
        words: Iterable[str],
        hide_word: bool = False,
        context: str | None = None,
        missing: list[UnknownWordError] | None = None,
    ) -> Iterator[Query]:
        """The queries of the known words. The others' errors go to `missing`, or to the log."""
        misses = count()
        for word in words:
            if (query := self.find_query(word, hide_word, context)) is not None:
                yield query
            elif missing is None:
                log.warning("%s", unknown_word(self.space, self.corpus, word, next(misses)))
            else:
                missing.append(unknown_word(self.space, self.corpus, word, next(misses)))

    def cached(self, query: Query, keep_all: bool = False) -> Entry | None:
        """A query's entry if it was defined before. Any thread may ask, and no definer loads."""
        return self.cache.get([query], keep_all)[0]

    def entries(self, queries: Sequence[Query], keep_all: bool = False) -> list[Entry]:
        """The entries of one batch of queries. This is for one thread at a time."""
        found = self.cache.get(queries, keep_all)
        new = [query for query, entry in zip(queries, found, strict=True) if entry is None]
        proposed = zip(new, self.definer.propose(new) if new else [], strict=True)
        made = [self._entry(query, candidates, keep_all) for query, candidates in proposed]
        self.cache.put(new, keep_all, made)
        rest = iter(made)
        return [entry or next(rest) for entry in found]

    def _entry(self, query: Query, candidates: Sequence[Candidate], keep_all: bool) -> Entry:
        if not self.corpus and query.filter(self.space) is not UNFILTERED:
            candidates = [candidate for candidate in candidates if not is_crude(candidate.text)]
        chosen = self.backend.select(self.space, query, candidates, keep_all)
        if self._language == "en" and not self.corpus:
            chosen = [labelled(self.space, query.word, each) for each in chosen]
        if query.misspells:
            pointer = Definition(None, f"misspelling of {query.misspells}", CORRECTION_PRECISION)
            chosen = [pointer, *(chosen if keep_all else ())]
        if query.one_sense and not keep_all:
            del chosen[1:]
        term = query.term
        names = (term.variants, term.abbreviations) if term else ((), ())
        empty = (None, ()) if chosen else self.backend.why_empty(query)
        return Entry(query.headword, tuple(chosen), base_form(self.space, query), *names, *empty)
