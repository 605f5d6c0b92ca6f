"""The application's state: a model with its queue, a review, and maybe a study."""

import asyncio
import hashlib
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, cast

from fastapi import Depends, HTTPException, Request
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect

from polyseme.atoms.screen import Rating
from polyseme.define.choice import DefinerChoice
from polyseme.entries import Entry
from polyseme.errors import InputError
from polyseme.model import Model, full_digest
from polyseme.progress import log
from polyseme.review.citations import mark_outdated
from polyseme.review.errors import MissingError, SaveError
from polyseme.review.migration import respell
from polyseme.review.records import spaced
from polyseme.review.store import MAX_WORDS, Store
from polyseme.senses.queries import Query
from polyseme.web.batcher import Batcher
from polyseme.web.drafter import Drafter
from polyseme.web.judging import Study
from polyseme.web.terms import TermTable, entry_of


class Workbench:
    def __init__(self, model: Model, store: Path, study: Study | None = None) -> None:
        self.model, self.study = model, study
        self.kind = model.pipeline.backend.kind
        self.has_language_model = self.kind in ("lm", "best", "listing", "passages")
        """Whether the definer reads a context, and gives each draft a confidence."""
        self.terms = model.terms(MAX_WORDS) if model.corpus else []
        self.store = Store(store, full_digest(model), self.headword)
        self.store.words()  # a file that is no review is refused now, not at the first decision
        self._query = lru_cache(256)(model.pipeline.query)  # a page asks several times
        with suppress(SaveError):  # a read-only review can still be looked at and exported
            if count := respell(store, self._term):
                log.info("%s words of the review now have the documents' spelling", f"{count:,}")
            if model.corpus:
                mark_outdated(self.store, model.corpus.locate)
        corpus = model.corpus
        self._table = TermTable(corpus, store, self._query.cache_clear) if corpus else None
        sheets = [sheet for parts in study.judges.values() for sheet in parts] if study else []
        files = [str(path.resolve()) for path in (store, *sheets)]
        self.identity = hashlib.sha256(ascii(files).encode()).hexdigest()[:16]
        """Tells this server from one that takes its port for another review or study."""
        self.offers_best = self.kind == "lm" and not model.corpus
        """Whether a word's page has a switch for the large model."""
        other = model.choosing(DefinerChoice(best=True)) if self.offers_best else model
        self.pipelines = {False: model.pipeline, True: other.pipeline}
        """By whether that switch is on."""
        self._entries = {
            (best, all): partial(pipeline.entries, keep_all=all)
            for best, pipeline in self.pipelines.items()
            for all in (False, True)
        }
        self.drafter = Drafter(model, self.store, self.query)
        self.batcher = Batcher(self.drafter.step)

    def headword(self, word: str) -> str:
        """The documents' spelling of a word. With no documents, `ice cream` for `ice_cream`."""
        if term := self._term(word):
            return term.word or word
        return spaced(word) if not self.model.corpus and word in self.model else word

    def _term(self, word: str) -> Entry | None:
        term = self.model.corpus.term(word) if self.model.corpus else None
        return entry_of(term) if term else None

    def query(self, word: str, context: str | None = None) -> Query:
        return self._query(word, context=_sentence(context))

    async def define(
        self, request: Request, word: str, context: str | None, keep_all: bool, best: bool
    ) -> Entry:
        """A word's entry: at once if it is cached, and else when its batch is done."""
        if best and not self.offers_best and self.kind != "best":
            raise InputError("only the small model for words can switch; pass --best to serve")
        with self.batcher.arriving():
            options = False, _sentence(context), keep_all
            found = await run_in_threadpool(self.pipelines[best].look_up, word, *options)
            if isinstance(found, Entry):
                return found
            future = self.batcher.submit(self._entries[best, keep_all], found)
        return await _await_unless_disconnected(request, future)

    async def gates(self, request: Request, word: str) -> list[Any]:
        """The `GateTrace` of each definition that an LSTM writes for a word."""
        if self.kind != "lstm":
            raise InputError("this model has no gate; serve one with an LSTM, such as gs")
        query = await run_in_threadpool(self.query, word)
        return await _await_unless_disconnected(request, self.batcher.submit(self._gates, query))

    def _gates(self, queries: Sequence[Query]) -> list[list[Any]]:
        from polyseme.paper.traces import gates  # which needs torch

        return [gates(self.model, query.word or "") for query in queries]

    def draft_from(self, word: int) -> None:
        """Have the review's words drafted, from the one with this id on."""
        self.drafter.start = word
        self.batcher.wake()

    def complete(self, start: str, limit: int) -> list[str]:
        """Words that start so: itself, then a corpus's terms, then the most frequent."""
        key = spaced(start).lstrip().casefold()
        starting = (other for other in self._spellings if other.startswith(key))
        longer = islice(filter(self._may_offer, starting), limit)
        keys = [key, *longer] if key in self._spellings else list(longer)
        return [self._spellings[key] for key in dict.fromkeys(keys)][:limit] if key else []

    def _may_offer(self, key: str) -> bool:
        """An offensive word is not offered to someone who has not typed it, unless it is theirs."""
        model, word = self.model, self._spellings[key]
        if not model.pipeline.filtered or (model.corpus and model.corpus.term(word)):
            return True
        row = model.space.find(word)
        return row is None or model.space.screen.rating(row) is not Rating.OFFENSIVE

    @cached_property
    def _spellings(self) -> dict[str, str]:
        spellings: dict[str, str] = {}
        for word in [*self.terms, *map(spaced, self.model.space.words)]:
            spellings.setdefault(spaced(word).casefold(), word)
        return spellings

    def term_table(self) -> TermTable:
        if self._table is None:
            raise MissingError("this model has no documents, and so no terms; start a glossary")
        return self._table

    def judging(self) -> Study:
        if self.study is None:
            raise MissingError("no study is open; start the workbench with --study FOLDER")
        return self.study


def _sentence(context: str | None) -> str | None:
    """A form sends a blank field for no context."""
    return context if context and context.strip() else None


async def _await_unless_disconnected[T](request: Request, future: Future[T]) -> T:
    """Await a job's result, and cancel the job if the client disconnects first."""

    async def gone() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass

    result, left = asyncio.wrap_future(future), asyncio.create_task(gone())
    try:
        await asyncio.wait(
            cast(list[asyncio.Future[Any]], [result, left]), return_when=asyncio.FIRST_COMPLETED
        )
        if not result.done():
            raise ClientDisconnect
        return result.result()
    finally:
        result.cancel()
        left.cancel()


async def _workbench(request: Request) -> Workbench:
    bench = request.app.state.workbench
    if request.headers.get("x-workbench", bench.identity) != bench.identity:
        raise HTTPException(412, "the workbench now has another review or study; reload the page")
    return bench


Bench = Annotated[Workbench, Depends(_workbench)]
