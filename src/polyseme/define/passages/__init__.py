"""The default definer for documents: a chat model that reads a term's passages."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from polyseme.atoms.space import Space
from polyseme.define.backend import Backend, Definer
from polyseme.define.large import BASE, LARGE, load_large
from polyseme.define.lm import LanguageModelBackend
from polyseme.define.passages.style import read_style, typical, write_style
from polyseme.dictionary.splits import Splits
from polyseme.entries import Candidate, Definition, Gloss, Usage
from polyseme.errors import InputError
from polyseme.files.stored import DEFINER, ENGLISH
from polyseme.progress import log
from polyseme.select import grounding
from polyseme.senses.queries import Query, Reading

if TYPE_CHECKING:
    from polyseme.corpus import Corpus
    from polyseme.define.settings import TrainSettings
    from polyseme.engine.chat import ChatModel
    from polyseme.engine.chat_server import ChatServer

PASSAGES, SHOWN = 16, 3
_SMALL = LanguageModelBackend("lm", ENGLISH / DEFINER)


@dataclass(frozen=True)
class PassageBackend(Backend):
    server: ChatServer | None = None
    words: Backend = _SMALL
    """For a context, a hidden word and a bare vector, which have no passages."""

    kind = "passages"
    libraries = _SMALL.libraries
    needs_vector = False

    @property
    def batch_size(self) -> int:
        return 16  # a term in hand takes about 30 MB

    @cached_property
    def style(self) -> tuple[Gloss, ...]:
        return () if self.folder == LARGE else read_style(self.folder)

    def networks(self) -> list[str]:
        return [*self.words.networks(), *([] if self.server else [BASE])]

    def sources(self) -> list[Path | str]:
        writer = [self.server.url, self.server.model] if self.server else [LARGE]
        return [self.folder, *self.words.sources(), *writer]

    def with_evidence(self, query: Query, corpus: Corpus | None) -> Query:
        if not corpus or not query.term or query.hide_word or query.one_sense:
            return query
        passages = tuple(corpus.passages(query.term.headword, PASSAGES))
        title = corpus.title or corpus.field
        return replace(query, reading=Reading(title, corpus.language, passages, self.style))

    def check_language(self, language: str) -> None:
        from polyseme.define.passages.prompts import LANGUAGES

        if not self.server and language.partition("-")[0] not in LANGUAGES:
            log.warning(
                "%s knows %s, so its drafts in %r will be poor; pass --llm URL for another model",
                *(BASE, ", ".join(LANGUAGES.values()), language),
            )

    def load(self, space: Space) -> Definer:
        return _Router(self, space)

    def chat_model(self) -> ChatModel:
        if self.server:
            return self.server
        from polyseme.engine.local_chat import LocalChat

        return LocalChat(load_large())

    def select(
        self, space: Space, query: Query, candidates: Sequence[Candidate], keep_all: bool
    ) -> list[Definition]:
        if query.reading is None:
            return self.words.select(space, query, candidates, keep_all)
        return grounding.select(candidates, keep_all)

    def why_empty(self, query: Query) -> tuple[str | None, tuple[Usage, ...]]:
        if query.reading is None:
            return None, ()
        if not (passages := query.reading.passages[:SHOWN]):
            return "the documents name it, but no sentence uses it", ()
        return "the documents do not say what it is", tuple(passage.usage for passage in passages)

    def training_data(self, space: Space, corpus: Corpus | None, splits: Splits) -> Splits:
        if corpus is None:
            raise InputError(
                "the passages definer reads documents, and this model has none; "
                "make one with: polyseme build --corpus PATH"
            )
        return splits  # style shows in any entry, whatever its word

    def train(self, space: Space, splits: Splits, settings: TrainSettings, work: Path) -> None:
        if not (style := typical([*splits.train, *splits.validation])):
            raise InputError("the dictionary has no definition short enough to be an example")
        write_style(self.folder, style)


class _Router:
    """Loads each model when a query first needs it."""

    def __init__(self, backend: PassageBackend, space: Space) -> None:
        self._backend, self._space = backend, space

    @cached_property
    def large(self) -> Definer:
        from polyseme.define.passages.definer import PassageDefiner
        from polyseme.engine.encoder import load_encoder

        return PassageDefiner(self._backend.chat_model(), load_encoder(), self._space)

    @cached_property
    def words(self) -> Definer:
        return self._backend.words.load(self._space)

    def propose(self, queries: Sequence[Query]) -> list[list[Candidate]]:
        read = [query for query in queries if query.reading]
        rest = [query for query in queries if not query.reading]
        large = iter(self.large.propose(read) if read else ())
        words = iter(self.words.propose(rest) if rest else ())
        return [next(large if query.reading else words) for query in queries]
