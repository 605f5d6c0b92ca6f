"""Drafting a review's next words while the model has nothing else to do."""

import time
from collections.abc import Callable
from dataclasses import replace

from polyseme.errors import PolysemeError, UnknownWordError
from polyseme.model import Model
from polyseme.progress import log
from polyseme.review.records import Drafted, unfinished
from polyseme.review.store import Store
from polyseme.senses.queries import Query

LOOKAHEAD_WORDS = 24  # words
STEP = 4
"""Words drafted at a time: few, since a request that arrives meanwhile has to wait for them."""
RETRY_SECONDS = 20.0  # seconds


class Drafter:
    def __init__(self, model: Model, store: Store, query: Callable[[str], Query]) -> None:
        self._model, self._store, self._query = model, store, query
        self._failed = 0.0
        self.start = 0
        """The id of the word that a reviewer is looking at."""
        self.everything = False
        """Whether to draft the whole list, and not just the next words."""
        self.trouble: str | None = None
        """Why drafting has stopped."""

    def step(self) -> bool:
        """Draft a few words, and say whether there may be more."""
        if self.trouble and time.monotonic() < self._failed + RETRY_SECONDS:
            return False
        try:
            coming = unfinished(self._store.words(), self.start)
            coming = coming if self.everything else coming[:LOOKAHEAD_WORDS]
            if words := [word.word for word in coming if word.state == "waiting"][:STEP]:
                self._store.fill(self._draft_each(words))
        except Exception as error:
            self.trouble = _log_error("drafting has stopped", error)
            self._failed = time.monotonic()
            return False
        self.trouble = None
        return bool(words)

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
        queries, drafts = {}, []
        for word in words:
            try:
                queries[word] = self._query(word)
            except UnknownWordError as error:
                drafts.append(Drafted(word, problem=str(error)))
        entries = self._model.pipeline.entries(list(queries.values())) if queries else []
        pairs = zip(queries, entries, strict=True)
        return drafts + [Drafted.of(replace(entry, word=word)) for word, entry in pairs]


def _log_error(event: str, error: Exception) -> str:
    """Log an error, and give what a page should say of it."""
    expected = isinstance(error, PolysemeError)
    log.error("%s: %s", event, error, exc_info=not expected)
    return str(error) if expected else "a fault in polyseme; see the terminal"
