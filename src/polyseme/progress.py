"""Progress bars and messages. Both go to standard error; standard output is for results."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TextIO

log = logging.getLogger("polyseme")


@contextmanager
def progress(
    label: str, total: float | None, results: TextIO | None = None
) -> Iterator[Callable[[float], None]]:
    """Show a bar on a terminal or in a notebook, and yield the function that advances it.

    There is no bar when `results` are being written to the terminal meanwhile.
    """
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    hidden = not (console.is_terminal or console.is_jupyter) or bool(results and results.isatty())
    with Progress(console=console, transient=True, disable=hidden, redirect_stdout=False) as bar:
        task = bar.add_task(label, total=total)
        yield lambda amount: bar.advance(task, amount)
