"""The interface of a definer. Callers never ask which one they hold."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Protocol

from polyseme.atoms.space import Space
from polyseme.dictionary.splits import Splits, with_vectors
from polyseme.entries import Candidate, Definition, Gloss, Usage
from polyseme.errors import ModelError
from polyseme.senses.queries import Query

if TYPE_CHECKING:
    from polyseme.corpus import Corpus
    from polyseme.define.settings import TrainSettings

TRAINED_ON = "trained-on.txt"


class Definer(Protocol):
    def propose(self, queries: Sequence[Query]) -> list[list[Candidate]]:
        """The candidates for each query."""


@dataclass(frozen=True)
class Backend(ABC):
    """What is known of a definer before it is loaded. Making one imports nothing slow."""

    name: str
    folder: Path

    kind: ClassVar[str]
    """The family that it belongs to, by which pages explain its confidence."""
    libraries: ClassVar[tuple[str, ...]] = ()
    """The distributions whose versions can change its results."""
    needs_vector: ClassVar[bool] = True
    """Whether it reads the vector itself. If not, sentences can stand in for one."""

    @property
    def batch_size(self) -> int:
        """How many words it is best given at once."""
        return 128

    def networks(self) -> list[str]:
        """The pretrained models that it runs."""
        return []

    def sources(self) -> list[Path | str]:
        """The folders whose files decide its results, and the names of what else does."""
        return [self.folder]

    def with_evidence(self, query: Query, corpus: Corpus | None) -> Query:
        """A query with whatever more this definer reads."""
        return query

    def why_empty(self, query: Query) -> tuple[str | None, tuple[Usage, ...]]:
        """For an entry with no definition: the reason, and the passages to show instead."""
        return None, ()

    def check_language(self, language: str) -> None:  # noqa: B027
        """Warn if it does not know a model's language."""

    @abstractmethod
    def load(self, space: Space) -> Definer:
        """Open what `train` wrote."""

    @abstractmethod
    def select(
        self, space: Space, query: Query, candidates: Sequence[Candidate], keep_all: bool
    ) -> list[Definition]:
        """The definitions of an entry, in order."""

    @abstractmethod
    def train(self, space: Space, splits: Splits, settings: TrainSettings, work: Path) -> None:
        """Write a definer into `folder`. Checkpoints go to `work`, and are resumed if present."""

    def training_data(self, space: Space, corpus: Corpus | None, splits: Splits) -> Splits:
        """The glosses that it can learn from, with the evidence that a corpus will give it."""

        def known(word: str) -> bool:
            used = corpus is not None and not self.needs_vector and corpus.count(word) > 0
            return used or space.find(word) is not None

        def illustrated(gloss: Gloss, corpus: Corpus) -> Gloss:
            examples = gloss.examples or tuple(use.text for use in corpus.usages(gloss.word)[:3])
            return replace(gloss, examples=examples, field=gloss.field or corpus.field)

        splits = with_vectors(splits, known)
        if corpus is None:
            return splits
        return replace(splits, train=[illustrated(gloss, corpus) for gloss in splits.train])

    def check_trainable(self) -> None:  # noqa: B027
        """Refuse, before any work, if training needs an extra that is missing."""

    def check_trained_on(self, space: Space) -> None:
        mark = self.folder / TRAINED_ON
        if not mark.is_file() or mark.read_text("ascii") != space.checksum():
            raise ModelError(
                f"the {self.name} definer in {self.folder} was not trained on this model's "
                "vectors; train it again"
            )
