"""Drafting a review's next words while the model has nothing else to do."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from polyseme.corpus.concordance import Passage
from polyseme.define.passages.style import typical
from polyseme.entries import Gloss, Usage
from polyseme.errors import PolysemeError, UnknownWordError
from polyseme.model import Model
from polyseme.progress import log
from polyseme.review.records import Drafted, Listed, unfinished
from polyseme.review.store import Store
from polyseme.senses.queries import Query
from polyseme.senses.usages import with_usages

LOOKAHEAD_WORDS = 24  # words
STEP, READING_STEP = 4, 2
"""Words drafted at a time: few, since a request that arrives meanwhile has to wait for them."""
RETRY_SECONDS = 20.0  # seconds
STYLE_FROM = (5, 20, 80)
"""The style is taken anew when so many senses have been kept. Each change costs seconds."""


class Drafter:
    def __init__(self, model: Model, store: Store, query: Callable[[str], Query]) -> None:
        self._model, self._store, self._query = model, store, query
        self._step = READING_STEP if model.pipeline.backend.kind == "passages" else STEP
        self._failed = 0.0
        self.start = 0
        """The id of the word that a reviewer is looking at."""
        self.everything = False
        """Whether to draft the whole list, and not just the next words."""
        self.trouble: str | None = None
        """Why drafting has stopped."""
        self.asked: dict[int, tuple[str, Sequence[Usage]]] = {}
        """By id, the words that are to be drafted again, with the passages to draft them from."""
        self.outcomes: dict[int, str] = {}
        """By id, what came of drafting a word again."""

    def redraft(self, word: Listed, passages: Sequence[Usage]) -> None:
        self.outcomes.pop(word.id, None)
        self.asked[word.id] = word.word, passages

    def step(self) -> bool:
        """Draft a few words, and say whether there may be more."""
        for id, request in self.asked.copy().items():
            self.outcomes[id] = self._redraft(id, *request)
            if self.asked[id] is request:
                del self.asked[id]
            return True
        if self.trouble and time.monotonic() < self._failed + RETRY_SECONDS:
            return False
        try:
            coming = [w for w in unfinished(self._store.words(), self.start) if w.state != "done"]
            coming = coming if self.everything else coming[:LOOKAHEAD_WORDS]
            if words := [word.word for word in coming if word.state == "waiting"][: self._step]:
                self._store.fill(self._draft_each(words))
        except Exception as error:
            self.trouble = _log_error("drafting has stopped", error)
            self._failed = time.monotonic()
            return False
        self.trouble = None
        return bool(words)

    def _redraft(self, id: int, word: str, passages: Sequence[Usage]) -> str:
        """Add what the model makes of some passages, even if doubtful, and say how that went."""
        try:
            query = self._from_passages(_styled(self._query(word), self._style()), passages)
            [entry] = self._model.pipeline.entries([query], keep_all=query.reading is not None)
            if self._store.offer(id, entry.definitions):
                return "drafted again from your passages"
        except Exception as error:
            return f"drafting again failed: {_log_error(f'cannot draft {word!r}', error)}"
        return "those passages gave no new draft; choose others, or take one as the definition"

    def _from_passages(self, query: Query, chosen: Sequence[Usage]) -> Query:
        if query.reading is None:
            senses = with_usages(self._model.space, query.word or "", query.senses, chosen)
            used = tuple(sense for sense in senses if sense.usages)
            return replace(query, usages=tuple(chosen), senses=used, one_sense=True)
        known = {passage.usage: passage for passage in query.reading.passages}
        passages = tuple(known.get(usage) or _passage(usage) for usage in chosen)
        return replace(query, reading=replace(query.reading, passages=passages))

    def _style(self) -> tuple[Gloss, ...]:
        kept = self._store.wordings(STYLE_FROM[-1])
        return typical(kept[: max((n for n in STYLE_FROM if n <= len(kept)), default=0)])

    def _draft_each(self, words: list[str]) -> list[Drafted]:
        """Draft a batch. If it fails, retry word by word, and record each word's failure."""
        try:
            return self._draft(words)
        except Exception as error:
            # If the definer fails on any word at all, this raises, and no word is blamed.
            self._model.pipeline.definer.propose(
                [self._model.pipeline.query(self._model.space.words[0], hide_word=True)]
            )
            if len(words) > 1:
                return [drafted for word in words for drafted in self._draft_each([word])]
            cause = _log_error(f"cannot draft {words[0]!r}", error)
            return [Drafted(words[0], problem=f"drafting failed: {cause}")]

    def _draft(self, words: list[str]) -> list[Drafted]:
        queries, drafts, style = {}, [], self._style()
        for word in words:
            try:
                queries[word] = _styled(self._query(word), style)
            except UnknownWordError as error:
                drafts.append(Drafted(word, problem=str(error)))
        entries = self._model.pipeline.entries(list(queries.values())) if queries else []
        pairs = zip(queries, entries, strict=True)
        return drafts + [Drafted.of(replace(entry, word=word)) for word, entry in pairs]


def _styled(query: Query, style: tuple[Gloss, ...]) -> Query:
    if not (style and query.reading):
        return query
    return replace(query, reading=replace(query.reading, style=style))


def _passage(usage: Usage) -> Passage:
    headings = (usage.heading,) if usage.heading else ()
    return Passage(usage.text, usage.file or "", usage.line or 0, headings=headings)


def _log_error(event: str, error: Exception) -> str:
    """Log an error, and give what a page should say of it."""
    expected = isinstance(error, PolysemeError)
    log.error("%s: %s", event, error, exc_info=not expected)
    return str(error) if expected else "a fault in polyseme; see the terminal"
