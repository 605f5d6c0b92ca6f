"""The commands that look at words: `define`, `senses` and `gaps`."""

import sys
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import Literal

import polyseme
from polyseme.cli.options import Choice, WordFile, load_to_define
from polyseme.cli.output import report, say, say_json, show
from polyseme.dictionary import read_dictionary
from polyseme.dictionary.word_list import read_words
from polyseme.entries import Entry
from polyseme.errors import InputError, UnknownWordError
from polyseme.export import Format, format_of
from polyseme.jobs import Job
from polyseme.progress import log
from polyseme.select.gaps import find_gaps


def define(
    *words: str,
    input: WordFile = None,
    vocabulary: bool = False,
    output: Path | None = None,
    format: Format | None = None,
    context: str | None = None,
    all: bool = False,
    hide_word: bool = False,
    unfiltered: bool = False,
    model: Path | None = None,
    force: bool = False,
    restart: bool = False,
    no_cache: bool = False,
    choice: Choice = None,
    scheduler: str | None = None,
) -> int:
    """Write a definition for each sense of some words.

    Parameters
    ----------
    words
        The words to define.
    input
        A file with one word a line, or - for standard input.
    vocabulary
        Define every word that the model has a vector for, and that its corpus uses if it has one.
    output
        Write to this file, in the format that its extension names. If the run is stopped, the
        same command goes on from there.
    format
        By default text, or the format of --output.
    context
        A sentence. Only the sense that it uses is defined, and the word needs no vector.
    all
        Also give the doubtful definitions.
    hide_word
        Keep the word's spelling from the definer, to see what the vector holds.
    unfiltered
        Let offensive atoms and near words be evidence for any word, to study the vectors' bias.
    model
        A model's folder. By default the embedded English model.
    force
        Let --output replace a file.
    restart
        Discard the unfinished work on --output, and start again.
    no_cache
        Neither read nor fill the cache of words that were defined before.
    scheduler
        The address of a Dask scheduler, such as tcp://HOST:8786, whose workers do the defining.
    """
    if vocabulary and (words or input is not None):
        raise InputError("--vocabulary is every word of the model; give no other words with it")
    if restart and output is None:
        raise InputError("--restart discards the unfinished work on a file; pass --output FILE")
    format = format or (format_of(output) if output else "text")
    on_screen = output is None and sys.stdout.isatty()
    if format == "xlsx" and on_screen:
        raise InputError("a workbook cannot go to the terminal; pass --output FILE.xlsx")
    wanted = [] if vocabulary else _gather(words, input)
    source = load_to_define(model, no_cache, choice, unfiltered)
    if vocabulary:  # a small corpus borrows the English vectors, most of whose words it lacks
        corpus = None if hide_word else source.corpus
        wanted = [word for word in source.space.words if not corpus or corpus.term(word)]
    job = Job(
        source,
        wanted,
        context=context,
        keep_all=all,
        hide_word=hide_word,
        scheduler=scheduler,
    )
    if output is not None:
        job.write(output, format, force=force, restart=restart)
        return report(job.missing)
    with closing(job.entries(quiet=on_screen, format=format)) as entries:
        if format == "text":
            show(entries)
        else:
            job.export(entries, sys.stdout.buffer, format)
    return report(job.missing)


def senses(
    *words: str,
    input: WordFile = None,
    format: Literal["text", "jsonl"] = "text",
    unfiltered: bool = False,
    model: Path | None = None,
) -> int:
    """Show the atoms of some words, with their near words. No language model runs.

    Parameters
    ----------
    words
        The words to look at.
    input
        A file with one word a line, or - for standard input.
    format
        Text to read, or a line of JSON for each word.
    unfiltered
        Let offensive atoms and near words be evidence for any word, to study the vectors' bias.
    model
        A model's folder. By default the embedded English model.
    """
    wanted = _gather(words, input)
    missing: list[UnknownWordError] = []
    for query in polyseme.load(model, unfiltered=unfiltered).pipeline.queries(
        wanted, missing=missing
    ):
        if format == "jsonl":
            found = list(map(asdict, query.senses))
            say_json({"word": query.headword, "misspells": query.misspells, "senses": found})
            continue
        note = f" (a misspelling of {query.misspells})" if query.misspells else ""
        say(f"{query.headword}{note}")
        for sense in query.senses:
            near = ", ".join(sense.neighbors)
            say(f"  atom {sense.atom:<5} {sense.weight:.2f}  {sense.pos or '?':<9}  {near}")
            for usage in sense.usages:
                say(f"    {usage}")
    return report(missing)


def gaps(
    *words: str,
    dictionary: list[Path],
    input: WordFile = None,
    format: Literal["text", "jsonl"] = "text",
    model: Path | None = None,
    no_cache: bool = False,
    choice: Choice = None,
) -> int:
    """List the senses that a dictionary lacks, the likeliest first, each with a draft.

    Parameters
    ----------
    words
        The words to check. By default, all of the dictionary's headwords that the model knows.
    dictionary
        The dictionary to check. Repeat it to combine several.
    input
        A file with one word a line, or - for standard input.
    format
        Text to read, or a line of JSON for each gap.
    model
        A model's folder. By default the embedded English model.
    no_cache
        Neither read nor fill the cache of words that were defined before.
    """
    glosses, source = read_dictionary(dictionary), load_to_define(model, no_cache, choice)
    named = bool(words or input)
    wanted = _gather(words, input) if named else dict.fromkeys(g.word for g in glosses)
    job = Job(source, wanted, keep_all=True)
    with closing(job.entries()) as entries:
        found = find_gaps(entries, glosses, source.corpus)
    if format == "jsonl":
        for gap in found:
            say_json(gap.entry.to_dict() | {"score": gap.score, "nearest": gap.nearest})
    else:
        show(Entry(f"{gap.entry.word}  (gap score {gap.score:.2f})", (gap.draft,)) for gap in found)
    total = len(job.words)
    log.info("%d possible gaps in %d of %d words", len(found), total - len(job.missing), total)
    return report(job.missing) if named else 0


def _gather(words: tuple[str, ...], file: str | None) -> list[str]:
    if not words and file is None:
        raise InputError("no word given; name some words, or pass --input FILE")
    if wanted := [*words, *([] if file is None else read_words(file))]:
        return wanted
    source = "standard input" if file == "-" else file
    raise InputError(f"there is no word to define in {source}; put one on each line")
