"""The work on words, through the library and the command line, on few words and on many.

`train` and the paper's pictures are in `training`; `evaluate` and `study` are in `scoring`.
"""

import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import get_args

import polyseme
from benchmarks.inputs import NO_NETWORKS, WARM, Run, cheap_entries
from benchmarks.measure import Cost, apart, command, require, timed
from benchmarks.report import row, table
from polyseme import Entry, Model
from polyseme.dictionary import read_dictionary
from polyseme.export import Format, write_entries
from polyseme.jobs import Job
from polyseme.progress import log
from polyseme.select.gaps import find_gaps

type Words = Sequence[str]


def senses(model: Model, words: Words) -> list:
    return [model.senses(word) for word in words]


def define(model: Model, words: Words, **settings: object) -> list[Entry]:
    return list(model.define_many(words, **settings))


def define_vectors(model: Model, words: Words) -> list[Entry]:
    return [model.define_vector(model.vector(word)) for word in words]


def gaps(model: Model, words: Words, dictionary: Path) -> list:
    return find_gaps(model.define_many(words, keep_all=True), read_dictionary(dictionary))


def library(work: Callable, words: Words, cache: bool = False, folder: Path | None = None) -> Cost:
    """Some work on a model that has done it once before, to a word of its own if that is new."""
    model = polyseme.load(folder, cache=cache)
    work(model, words[:1] if cache else [WARM])
    cost = timed(work, model, words)
    require(cost.result, f"{work} gave nothing")
    require(not cache or "definer" not in vars(model.pipeline), "the result cache was missed")
    return cost._replace(result=None)


def _export(entries: list[Entry], format: Format) -> Cost:
    write_entries(entries[:1], io.BytesIO(), format)
    return timed(write_entries, entries, io.BytesIO(), format)


def _fill_cache(entries: dict[bool, list[Entry]]) -> None:
    """`entries` are by their setting of `keep_all`."""
    model = polyseme.load()
    queries = list(model.pipeline.queries(entry.word for entry in entries[False]))
    for keep_all, own in entries.items():
        model.pipeline.cache.put(queries, keep_all, own)
        define(model, [entry.word for entry in own], keep_all=keep_all)  # which links the words


def _stop_half_way(words: Words, output: Path) -> None:
    model = polyseme.load()
    look_up = model.pipeline.look_up_many

    def interrupting(*arguments: object) -> Iterator[object]:
        yield from islice(look_up(*arguments), len(words) // 2)
        raise KeyboardInterrupt

    model.pipeline.look_up_many, log.disabled = interrupting, True
    with suppress(KeyboardInterrupt):
        Job(model, words).write(output)


def _new_words(run: Run) -> None:
    def measure(name: str, words: Words, *flags: str, **settings: object) -> None:
        loaded = apart(library, partial(define, **settings), words)
        row(name, len(words), loaded, command("define", *words, "--no-cache", *flags))

    for count in run.size((4, 40), (1,)):
        measure("define", run.draw(count))
    for words in map(run.draw, run.size((1, 10), (1,))):
        measure("define, hiding the word", words, "--hide-word", hide_word=True)
        context = f"The report speaks of {', '.join(words)} in some detail."
        measure("define, in a context", words, "--context", context, context=context)
        row("define bare vectors", len(words), apart(library, define_vectors, words), "")


def _known_words(run: Run, words: Words) -> None:
    """The features that only pass entries on, which they take from the result cache."""
    count, given = f"{len(words):,}", ("--input", run.written("words.txt", words))
    row("senses", count, apart(library, senses, words), command("senses", *given))
    whole = command("define", *given, **NO_NETWORKS)
    row("define, cached", count, apart(library, define, words, True), whole)
    dictionary = run.glossary(words)
    found = apart(library, partial(gaps, dictionary=dictionary), words, True)
    row("gaps, cached", count, found, command("gaps", "--dictionary", dictionary))
    for format in get_args(Format):
        job = "define", *given, "--format", format, "--output", run.path("entries")
        whole = command(*job, **NO_NETWORKS) if format in ("jsonl", "xlsx") else ""
        row(f"export as {format}", count, apart(_export, cheap_entries(run, words), format), whole)


def _resume(run: Run, words: Words) -> None:
    apart(_stop_half_way, words, output := run.path("entries.jsonl"))
    given = "--input", run.written("words.txt", words), "--output", output
    resumed = command("define", *given, **NO_NETWORKS)
    require("Going on after" in resumed.result, "the job started again")
    row("resume a cached job half way", f"{len(words):,}", "", resumed)


def _load() -> Cost:
    return timed(lambda: polyseme.load().info())


def main(run: Run) -> None:
    table("work", "words", "library, loaded", "command, whole process")
    row("`--help`", "", "", command("--help"))
    row("load; `info`", "", apart(_load), command("info"))
    row("`atoms`", "", "", command("atoms", run.path("atoms.npz")))
    _new_words(run)
    words = run.defined(run.size(2000, 600))
    apart(_fill_cache, {all: cheap_entries(run, words, all) for all in (False, True)})
    for count in run.size((20, len(words)), (20,)):
        _known_words(run, words[:count])
    _resume(run, words)
