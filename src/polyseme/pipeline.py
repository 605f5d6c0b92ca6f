"""The way from a word to its entry: evidence, the result cache, DEFINE and SELECT."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import batched, count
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
from polyseme.store import hashes
from polyseme.store.results import ResultCache

if TYPE_CHECKING:
    from polyseme.corpus import Corpus

type Found = Entry | Query | str
"""A word's entry if it is cached, else its query, or the word itself if it is unknown."""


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
        found = (self.find_query(word, hide_word, context) or word for word in words)
        return self.known(found, missing)

    def known[T](
        self, found: Iterable[T | str], missing: list[UnknownWordError] | None
    ) -> Iterator[T]:
        """Without the unknown words, whose errors go to `missing`, or to the log."""
        misses = count()
        for each in found:
            if not isinstance(each, str):
                yield each
            elif missing is None:
                log.warning("%s", unknown_word(self.space, self.corpus, each, next(misses)))
            else:
                missing.append(unknown_word(self.space, self.corpus, each, next(misses)))

    def look_up(
        self, word: str, hide_word: bool = False, context: str | None = None, keep_all: bool = False
    ) -> Entry | Query:
        """A word's entry if it is cached, and else its query. Any thread may ask."""
        [found] = self.look_up_many([word], hide_word, context, keep_all)
        if isinstance(found, str):
            raise unknown_word(self.space, self.corpus, word)
        return found

    def look_up_many(
        self, words: Iterable[str], hide_word: bool, context: str | None, keep_all: bool
    ) -> Iterator[Found]:
        """Like `look_up`, reading a batch ahead. A word that was asked before needs no evidence."""
        for some in batched(words, self.backend.batch_size, strict=False):
            source = self._source(hide_word, context)
            entries = dict(zip(some, self.cache.get_linked(some, source, keep_all), strict=True))
            queries = {
                word: query
                for word, entry in entries.items()
                if entry is None and (query := self.find_query(word, hide_word, context))
            }
            if queries and source == self._source(hide_word, context):  # not regrouped meanwhile
                self.cache.link(queries, source, keep_all)
            entries |= zip(queries, self.cache.get([*queries.values()], keep_all), strict=True)
            yield from (entries[word] or queries.get(word, word) for word in some)

    def _source(self, hide_word: bool, context: str | None) -> str | None:
        """Hash of what decides a query besides the word, the model and the code, if it is known."""
        stamp = self.corpus.stamp() if self.corpus else "no corpus"
        settings = self._language, self.filtered, hide_word, context
        return None if stamp is None else hashes.digest(stamp, *settings)

    def complete(self, found: Sequence[Entry | Query], keep_all: bool) -> list[Entry]:
        """The entries of one batch of what was looked up."""
        made = iter(self.entries([each for each in found if isinstance(each, Query)], keep_all))
        return [next(made) if isinstance(each, Query) else each for each in found]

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
