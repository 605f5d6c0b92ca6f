"""The one thread that runs the model: requests in batches, and other work when there are none."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, InvalidStateError
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from polyseme.errors import PolysemeError
from polyseme.progress import log
from polyseme.senses.queries import Query

BATCH = 8
MAX_QUEUE = 64
LINGER_SECONDS = 0.02
"""Seconds to wait for one more request, when several clients are at work. Those that were just
answered are back within it."""
MAX_GATHER_SECONDS = 0.3
"""Seconds that a batch may wait in all, while requests keep arriving."""
IDLE_SECONDS = 0.3
"""Seconds without a request before background work may start."""


class BusyError(PolysemeError):
    """The model takes no more requests for now."""


@dataclass(eq=False)
class _Job:
    work: Callable[[Sequence[Query]], Sequence[Any]]
    query: Query
    future: Future[Any]


class Batcher:
    """`background` does one short piece of work, and says whether there may be more."""

    def __init__(self, background: Callable[[], bool] = lambda: False) -> None:
        self._background = background
        self._queue: list[_Job] = []
        self._changed = threading.Condition()
        self._arriving = self._last_size = 0
        self._last_request = 0.0
        self._woken = self._closed = False
        self._thread = threading.Thread(target=self._run, name="polyseme-model", daemon=True)
        self._thread.start()

    @property
    def waiting(self) -> int:
        return len(self._queue)

    @contextmanager
    def arriving(self) -> Iterator[None]:
        """Mark a request that is being prepared, so that the next batch waits a moment for it."""
        with self._changed:
            self._arriving += 1
        try:
            yield
        finally:
            with self._changed:
                self._arriving -= 1
                self._changed.notify()

    def submit[T](self, work: Callable[[Sequence[Query]], Sequence[T]], query: Query) -> Future[T]:
        """Queue a query, to run with others of the same `work`. Cancelling gives up its place."""
        job = _Job(work, query, Future())
        with self._changed:
            if self._closed:
                raise BusyError("the workbench is stopping; start it again")
            if len(self._queue) >= MAX_QUEUE:
                raise BusyError(f"{MAX_QUEUE} words are waiting for the model; try again shortly")
            self._queue.append(job)
            self._changed.notify()
        job.future.add_done_callback(lambda _: self._withdraw(job))
        return job.future

    def wake(self) -> None:
        """Say that there may be background work."""
        with self._changed:
            self._woken = True
            self._changed.notify()

    def close(self) -> None:
        """Refuse what is waiting. The thread ends after the batch that it is on."""
        with self._changed:
            self._closed = True
            refused, self._queue = self._queue, []
            self._changed.notify()
        for job in refused:
            with suppress(InvalidStateError):  # cancelled meanwhile
                job.future.set_exception(BusyError("the workbench has stopped; start it again"))

    def join(self) -> None:
        """Wait for the thread to end."""
        self._thread.join()

    def _withdraw(self, job: _Job) -> None:
        with self._changed:
            if job in self._queue:
                self._queue.remove(job)

    def _run(self) -> None:
        while (batch := self._next()) is not None:
            if batch:
                _answer([job for job in batch if job.future.set_running_or_notify_cancel()])
                self._last_request = time.monotonic()
                continue
            try:
                if self._background():
                    self.wake()
            except Exception:  # which must not end the thread that every request needs
                log.exception("background work failed")

    def _next(self) -> list[_Job] | None:
        """A batch; an empty one when it is the background's turn; None once closed."""
        with self._changed:
            while not self._closed:
                rest = self._last_request + IDLE_SECONDS - time.monotonic()
                if self._queue:
                    if batch := self._gather():
                        return batch
                elif self._woken and rest <= 0 and not self._arriving:
                    self._woken = False
                    return []
                else:
                    self._changed.wait(rest if self._woken and rest > 0 else None)
            return None

    def _gather(self) -> list[_Job]:
        deadline = time.monotonic() + MAX_GATHER_SECONDS
        while 0 < len(self._queue) < BATCH and time.monotonic() < deadline:
            alone = len(self._queue) == 1 and self._last_size <= 1 and not self._arriving
            if alone or not (self._changed.wait(LINGER_SECONDS) or self._arriving):
                break
        batch = [job for job in self._queue if job.work == self._queue[0].work][:BATCH]
        self._queue = [job for job in self._queue if job not in batch]
        self._last_size = len(batch)
        return batch


def _answer(batch: list[_Job]) -> None:
    if not batch:
        return
    try:
        results = list(zip(batch, batch[0].work([job.query for job in batch]), strict=True))
    except Exception as error:
        # A model that cannot load fails alike for all. Any other fault may be one query's alone.
        for job in batch:
            if len(batch) == 1 or isinstance(error, PolysemeError):
                job.future.set_exception(error)
            else:
                _answer([job])
    else:
        for job, result in results:
            job.future.set_result(result)
