"""Progress bars and messages. Both go to standard error; standard output is for results."""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")

log = logging.getLogger("polyseme")


@contextmanager
def progress(label: str, total: float | None) -> Iterator[Callable[[float], None]]:
    """Show a bar on a terminal or in a notebook, and yield the function that advances it."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    hidden = not (console.is_terminal or console.is_jupyter)
    with Progress(console=console, transient=True, disable=hidden, redirect_stdout=False) as bar:
        task = bar.add_task(label, total=total)
        yield lambda amount: bar.advance(task, amount)


def tracked(items: Iterable[T], label: str, total: int) -> Iterator[T]:
    """The items, with a bar that advances as they come."""
    with progress(label, total) as advance:
        for item in items:
            yield item
            advance(1)
