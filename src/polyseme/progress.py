"""Progress bars and messages. Both go to standard error; standard output is for results."""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import timedelta
from time import monotonic

log = logging.getLogger("polyseme")

_FIRST_PAUSE, _LONGEST_PAUSE = 30, 600  # seconds between the lines of a log

observer: ContextVar[Callable[[str, float, float | None], None]] = ContextVar("observer")
"""If set, it is told each bar's label, how much is done and the total, in place of the bar."""


@contextmanager
def progress(
    label: str, total: float | None, done: float = 0, quiet: bool = False
) -> Iterator[Callable[[float], None]]:
    """Yield the function that advances a bar on a terminal or in a notebook.

    Anywhere else, such as in a batch system's log file, there is an occasional line instead.
    """
    if quiet:
        yield lambda _: None
        return
    if observe := observer.get(None):

        def advance(amount: float) -> None:
            nonlocal done
            done += amount
            observe(label, done, total)

        advance(0)
        yield advance
        return
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    if not (console.is_terminal or console.is_jupyter):
        yield _Lines(label, total, done).advance
        return
    with Progress(console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(label, total=total, completed=int(done))
        yield lambda amount: bar.advance(task, amount)


def tracked[T](items: Iterable[T], label: str, total: int) -> Iterator[T]:
    """The items, with a bar that advances as they come."""
    with progress(label, total) as advance:
        for item in items:
            yield item
            advance(1)


class _Lines:
    """Logs how far the work is, ever less often. The time left is at the pace since the last."""

    def __init__(self, label: str, total: float | None, done: float) -> None:
        self._label, self._total, self._done = label, total, done
        self._then, self._done_then, self._pause = monotonic(), done, _FIRST_PAUSE

    def advance(self, amount: float) -> None:
        self._done += amount
        seconds, gain = monotonic() - self._then, self._done - self._done_then
        if seconds < self._pause or gain <= 0:
            return
        line = f"{self._label}: {self._done:,.0f}"
        if self._total:
            left = timedelta(seconds=round(max(0, self._total - self._done) * seconds / gain))
            line += f" of {self._total:,.0f} ({self._done / self._total:.0%}), about {left} left"
        log.info("%s", line)
        self._then, self._done_then = self._then + seconds, self._done
        self._pause = min(2 * self._pause, _LONGEST_PAUSE)
