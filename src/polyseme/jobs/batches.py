"""Cutting a list of words into batches, with only the new words left for the definer."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, field

from polyseme.entries import Entry
from polyseme.model import Model
from polyseme.pipeline import Found
from polyseme.senses.queries import Query

type Outcome = Entry | str
"""A word's entry, or the word itself if it is unknown."""

_LONGEST = 256  # words in a batch, counting those that are cached or unknown


@dataclass(frozen=True)
class Settings:
    context: str | None
    keep_all: bool
    hide_word: bool


@dataclass
class Batch:
    places: list[Outcome | None] = field(default_factory=list)
    """One for each word. None stands for the entry of the next query."""
    queries: list[Query] = field(default_factory=list)

    def filled(self, entries: Sequence[Entry]) -> list[Outcome]:
        rest = iter(entries)
        return [next(rest) if place is None else place for place in self.places]


def look_up(model: Model, words: Sequence[str], settings: Settings) -> Iterator[Found]:
    options = settings.hide_word, settings.context, settings.keep_all
    return model.pipeline.look_up_many(words, *options)


def next_batch(found: Iterator[Found], size: int) -> Batch:
    """Take words until `size` of them need the definer, or the words end."""
    batch = Batch()
    for each in found:
        if isinstance(each, Query):
            batch.places.append(None)
            batch.queries.append(each)
        else:
            batch.places.append(each)
        if len(batch.queries) == size or len(batch.places) == _LONGEST:
            break
    return batch


def define_here(
    model: Model, words: Sequence[str], settings: Settings
) -> Generator[Sequence[Outcome]]:
    """The outcomes of the words in order, a batch at a time."""
    found = look_up(model, words, settings)
    while (batch := next_batch(found, model.pipeline.backend.batch_size)).places:
        yield batch.filled(model.pipeline.entries(batch.queries, settings.keep_all))
