"""Building a model in a process of its own, which can be stopped, and which slows no page."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path

import polyseme
from polyseme.corpus.omissions import Report
from polyseme.errors import PolysemeError
from polyseme.progress import observer

_DIED = "the build was cut short, perhaps for lack of memory; the terminal may have the cause"
_NO_TEXT = "no file has text to read; add text, Markdown, HTML, PDF or office files with prose"


@dataclass(frozen=True)
class Step:
    label: str
    done: int = 0
    total: int | None = None


@dataclass(frozen=True)
class Outcome:
    report: Report
    problem: str | None = None


class Build:
    """`finish` is called from another thread when the process has ended, for whatever cause."""

    def __init__(
        self, documents: Path, model: Path, finish: Callable[[Build, Outcome], None]
    ) -> None:
        self.step = Step("Starting")
        context = multiprocessing.get_context("spawn")
        receiver, sender = context.Pipe(duplex=False)
        self._process = context.Process(target=_work, args=(documents, model, sender), daemon=True)
        with sender:
            self._process.start()
        threading.Thread(target=self._follow, args=(receiver, finish), daemon=True).start()

    def stop(self) -> None:
        self._process.kill()
        self._process.join()

    def _follow(self, receiver: Connection, finish: Callable[[Build, Outcome], None]) -> None:
        outcome = Outcome(Report(), _DIED)
        with receiver, suppress(EOFError, OSError):
            while isinstance(message := receiver.recv(), Step):
                self.step = message
            outcome = message
        finish(self, outcome)


def _work(documents: Path, model: Path, sender: Connection) -> None:
    def observe(label: str, done: float, total: float | None) -> None:
        ended = done == total  # what lies between two bars has none
        sender.send(Step("Analysing") if ended else Step(label, int(done), int(total or 0) or None))

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the server decides when to stop
    threading.Thread(target=_end_with_parent, daemon=True).start()
    observer.set(observe)
    report = Report()
    try:
        polyseme.build(corpus=documents, sealed=True, report=report).save(model, force=True)
    except PolysemeError as error:
        sender.send(Outcome(report, str(error) if report.read else _NO_TEXT))
    else:
        sender.send(Outcome(report))


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
