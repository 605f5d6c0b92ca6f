"""Where a command's entries go: a terminal, a pipe or a file."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from polyseme.entries import Entry
from polyseme.errors import InputError, UnknownWordError
from polyseme.export.glossary import printable_entry
from polyseme.progress import log

_STYLES = {
    r"\A.*": "bold",
    r"(?<=\d\. )\(\w+\)": "italic cyan",
    r'(?m)\[[\d.]+\]$|^ +(near: |").*': "dim",
}


@contextmanager
def opened(path: Path | None, force: bool) -> Iterator[BinaryIO]:
    """Standard output, or a file that gets its name only once it is whole."""
    if path is None:
        yield sys.stdout.buffer
        return
    if path.exists() and not (force and path.is_file()):
        remedy = "pass --force to replace it" if path.is_file() else "name a file"
        raise InputError(f"{path} exists; {remedy}")
    if not path.parent.is_dir():
        raise InputError(f"cannot write {path}: there is no folder {path.parent}; create it")
    partial = path.with_name(f"{path.name}.partial")
    try:
        with partial.open("wb") as file:
            yield file
        partial.replace(path)
    except InputError:  # after anything else, the entries so far are worth keeping
        partial.unlink()
        raise


def show(entries: Iterable[Entry]) -> None:
    """Print entries for a person, in colour on a terminal."""
    from rich.console import Console
    from rich.text import Text

    console = Console(soft_wrap=True)
    for number, entry in enumerate(entries):
        text = Text(str(printable_entry(entry)))
        for pattern, style in _STYLES.items():
            text.highlight_regex(pattern, style)
        console.print(Text("\n") + text if number else text)


def report(missing: list[UnknownWordError]) -> int:
    """List the unknown words, and return the exit status."""
    for error in missing:
        log.error("polyseme: %s", error)
    return 1 if missing else 0
