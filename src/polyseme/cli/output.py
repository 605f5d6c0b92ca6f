"""Showing a command's entries and unknown words to a person."""

import json
from collections.abc import Iterable

from polyseme.entries import Entry
from polyseme.errors import UnknownWordError
from polyseme.export.glossary import printable_entry
from polyseme.progress import log
from polyseme.text.controls import spell_controls

_STYLES = {
    r"\A.*": "bold",
    r"(?<=\d\. )\(\w+\)": "italic cyan",
    r'(?m)\[[\d.]+\]$|^ +(near: |").*': "dim",
}


def show(entries: Iterable[Entry]) -> None:
    """Print entries for a person, in colour on a terminal."""
    from rich.console import Console
    from rich.text import Text

    console = Console(soft_wrap=True)
    for number, entry in enumerate(entries):
        text = Text(str(printable_entry(entry)))
        for pattern, style in _STYLES.items():
            text.highlight_regex(pattern, style)
        with console.capture() as styled:  # rich would answer a closed pipe with exit status 1
            console.print(Text("\n") + text if number else text)
        print(styled.get(), end="", flush=True)


def say(line: str) -> None:
    """Print a line that may hold users' text, which a terminal must not obey."""
    print(spell_controls(line))


def say_json(value: object) -> None:
    say(json.dumps(value, ensure_ascii=False))


def report(missing: list[UnknownWordError]) -> int:
    """List the unknown words, and return the exit status."""
    for error in missing:
        log.error("polyseme: %s", error)
    return 1 if missing else 0
