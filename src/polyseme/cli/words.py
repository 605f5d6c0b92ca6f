"""The commands that look at words: `define` and `senses`."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal, TextIO

from cyclopts import Parameter

import polyseme
from polyseme.entries import Entry
from polyseme.errors import InputError, UnknownWordError
from polyseme.progress import log, progress

Format = Literal["text", "jsonl"]
WordFile = Annotated[str | None, Parameter(allow_leading_hyphen=True)]


def define(
    *words: str,
    input: WordFile = None,
    output: Path | None = None,
    format: Format | None = None,
    all: bool = False,
    hide_word: bool = False,
    model: Path | None = None,
    force: bool = False,
) -> int:
    """Write a definition for each sense of some words.

    Parameters
    ----------
    words
        The words to define.
    input
        A file with one word a line, or - for standard input.
    output
        Write to this file, not to standard output.
    format
        By default jsonl for a file named .jsonl, and otherwise text.
    all
        Also give the doubtful definitions.
    hide_word
        Keep the word's spelling from the definer, to see what the vector holds.
    model
        A model's folder. By default the embedded English model.
    force
        Let --output replace a file.
    """
    wanted = _gather(words, input)
    as_json = format == "jsonl" or (not format and output and output.suffix.lower() == ".jsonl")
    missing: list[UnknownWordError] = []
    entries = polyseme.load(model).define_many(
        wanted, keep_all=all, hide_word=hide_word, missing=missing
    )
    with _writing(output, force) as out, progress("Defining", len(wanted), out) as advance:
        for number, entry in enumerate(entries):
            if as_json:
                print(json.dumps(entry.to_dict(), ensure_ascii=False), file=out, flush=True)
            else:
                _show(entry, out, first=not number)
            advance(1)
    return _report(missing)


def senses(
    *words: str, input: WordFile = None, format: Format = "text", model: Path | None = None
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
    model
        A model's folder. By default the embedded English model.
    """
    wanted = _gather(words, input)
    missing: list[UnknownWordError] = []
    for query in polyseme.load(model).queries(wanted, False, missing):
        if format == "jsonl":
            found = [asdict(sense) for sense in query.senses]
            print(json.dumps({"word": query.word, "senses": found}, ensure_ascii=False))
            continue
        print(query.word)
        for sense in query.senses:
            print(
                f"  atom {sense.atom:<5} {sense.weight:.2f}  {sense.pos or '?':<9}  "
                + ", ".join(sense.neighbors)
            )
    return _report(missing)


def _gather(words: tuple[str, ...], file: str | None) -> list[str]:
    from polyseme.dictionary.table import read_words

    if not words and file is None:
        raise InputError("no word given; name some words, or pass --input FILE")
    return [*words, *([] if file is None else read_words(file))]


@contextmanager
def _writing(path: Path | None, force: bool) -> Iterator[TextIO]:
    """Standard output, or a file that gets its name only once it is whole."""
    if path is None:
        yield sys.stdout
        return
    if path.exists() and not (force and path.is_file()):
        remedy = "pass --force to replace it" if path.is_file() else "name a file"
        raise InputError(f"{path} exists; {remedy}")
    partial = path.with_name(f"{path.name}.partial")
    try:
        with partial.open("w", encoding="utf-8") as file:
            yield file
        partial.replace(path)
    finally:
        if partial.exists() and not partial.stat().st_size:
            partial.unlink()


def _show(entry: Entry, out: TextIO, first: bool) -> None:
    if not first:
        print(file=out)
    if not out.isatty():
        print(entry, file=out, flush=True)
        return
    from rich.console import Console
    from rich.text import Text

    text = Text(str(entry))
    for pattern, style in (
        (r"\A.*", "bold"),
        (r"(?<=\d\. )\(\w+\)", "italic cyan"),
        (r"(?m)\[[\d.]+\]$|^ +near: .*", "dim"),
    ):
        text.highlight_regex(pattern, style)
    Console(file=out).print(text)


def _report(missing: list[UnknownWordError]) -> int:
    for error in missing:
        log.error("polyseme: %s", error)
    return 1 if missing else 0
