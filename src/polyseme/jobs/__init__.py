"""Defining a long list of words: in constant memory, resumably, here or on a cluster."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import BinaryIO

from polyseme.entries import Entry
from polyseme.errors import InputError, UnknownTermError, UnknownWordError, require_extra
from polyseme.export import Format, check_format, format_of, write_entries
from polyseme.jobs.batches import Outcome, Settings, define_here
from polyseme.jobs.journal import Journal, journal_of
from polyseme.model import Model, full_digest
from polyseme.progress import log, progress
from polyseme.senses.queries import check_context, distinct, unknown_word
from polyseme.store import hashes

__all__ = ["Job"]

_TABLES = ("csv", "tsv", "xlsx")


class Job:
    """Some words to define, each once. The settings are those of `Model.define`.

    `scheduler` is the address of a Dask scheduler, whose workers then run the definer.
    """

    def __init__(
        self,
        model: Model,
        words: Iterable[str],
        *,
        context: str | None = None,
        keep_all: bool = False,
        hide_word: bool = False,
        scheduler: str | None = None,
    ) -> None:
        if isinstance(words, str):
            raise InputError("a job takes a list of words; for one word, call define")
        check_context(context, hide_word)
        if scheduler is not None:
            require_extra("cluster", "a scheduler")
        self.model, self.scheduler = model, scheduler
        self.settings = Settings(context, keep_all, hide_word)
        given = list(words)
        self.words = distinct(model.space, model.corpus, given)
        if repeats := len(given) - len(self.words):
            log.info("Each word is defined once; repeats left out: %s", f"{repeats:,}")
        self.missing: list[UnknownWordError] = []
        """The unknown words, once the entries have been read or written."""
        self.withheld = 0
        """By then too, how many known words got no definition."""

    def entries(self, *, quiet: bool = False, format: Format = "text") -> Generator[Entry]:
        """The entries in the order of the words, as they come. `quiet` shows no progress.

        For the `format` of a table, a term that the documents lack has an empty entry.
        """
        with closing(self._batches(0, quiet)) as batches:
            yield from self._known((outcome for batch in batches for outcome in batch), format)

    def write(
        self,
        path: str | Path,
        format: Format | None = None,
        *,
        force: bool = False,
        restart: bool = False,
    ) -> None:
        """Write the entries to a file, going on from where an earlier run of this job stopped.

        `force` lets it replace a file. `restart` discards the work of an earlier run.
        """
        format = check_format(format or format_of(path))
        if not self.words:
            raise InputError(f"there is no word to define, so {path} is not written")
        with journal_of(Path(path), self._description(), force, restart) as journal:
            self._complete(journal)
            with journal.output() as file:
                self.export(self._known(journal.outcomes(), format), file, format)

    def export(self, entries: Iterable[Entry], file: BinaryIO, format: Format) -> None:
        """`write_entries`, with the model's field and language."""
        write_entries(entries, file, format, field=self.model.field, language=self.model.language)

    def _complete(self, journal: Journal) -> None:
        total = len(self.words)
        if journal.count:
            log.info("Going on after %s of %s words", f"{journal.count:,}", f"{total:,}")
        if journal.count == total:
            return
        try:
            with closing(self._batches(journal.count)) as batches:
                for batch in batches:
                    journal.add(batch)
        except KeyboardInterrupt:
            done = f"{journal.count:,} of {total:,}"
            log.warning("Stopped after %s words; the same command goes on from there", done)
            raise

    def _batches(self, start: int, quiet: bool = False) -> Generator[Sequence[Outcome]]:
        words = self.words[start:]
        if self.scheduler is None:
            source = define_here(self.model, words, self.settings)
        else:
            from polyseme.jobs.cluster import define_on_cluster

            source = define_on_cluster(self.model, words, self.settings, self.scheduler)
        with closing(source), progress("Defining", len(self.words), start, quiet) as advance:
            for batch in source:
                yield batch
                advance(len(batch))

    def _known(self, outcomes: Iterable[Outcome], format: Format) -> Iterator[Entry]:
        self.missing.clear()
        self.withheld = 0
        for outcome in outcomes:
            if isinstance(outcome, Entry):
                self.withheld += not outcome.definitions
                yield outcome
                continue
            error = unknown_word(self.model.space, self.model.corpus, outcome, len(self.missing))
            self.missing.append(error)
            if format in _TABLES and isinstance(error, UnknownTermError):
                yield Entry(outcome, (), note=error.note)

    def _description(self) -> dict[str, object]:
        """What tells this job from another, under the words in which a refusal names it."""
        backend = self.model.pipeline.backend
        families = [backend.kind, "corpus"] if self.model.corpus else [backend.kind]
        return {
            "another model": full_digest(self.model),
            "another language model": hashes.networks_digest(backend),
            "another version of polyseme": [hashes.RESULTS[family] for family in families],
            "another word list": hashes.digest(self.words),
            "another --context": self.settings.context,
            "another setting of --all": self.settings.keep_all,
            "another setting of --hide-word": self.settings.hide_word,
            "another setting of --unfiltered": self.model.pipeline.filtered,
        }
