"""Spreading a job's batches over a Dask cluster, and putting the results back in order."""

import json
import logging
import pickle
import time
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from math import ceil
from threading import Event
from typing import Any
from uuid import uuid4

from distributed import Client, KilledWorker

from polyseme.errors import InputError, ModelError, PolysemeError
from polyseme.files.stored import ENGLISH
from polyseme.jobs.batches import Batch, Outcome, Settings, look_up, next_batch
from polyseme.jobs.worker import define_batch
from polyseme.model import Model
from polyseme.progress import log
from polyseme.store import hashes

CONNECT_SECONDS = 5
MOST_SENDINGS = 5
"""Dask gives a batch up after four workers die with it. So does the job, the fifth time."""
_RUNNING = 2  # batches a worker: one at work, and the next already there
_HELD = 64  # batches a worker that may wait in memory behind a slow one
_POLL_SECONDS, _FETCH_SECONDS = 0.25, 10


def define_on_cluster(
    model: Model, words: Sequence[str], settings: Settings, address: str
) -> Generator[Sequence[Outcome]]:
    """The outcomes of the words in order, a batch at a time."""
    if model.folder is None:
        raise ModelError("workers read the model from a folder; save it, and load it from there")
    with _hushed(), _connected(address) as client:
        try:
            yield from _Window(client, model, words, settings).run()
        except Exception as error:  # a client that has lost its scheduler fails in many ways
            if client.status == "running" and not isinstance(error, OSError | CancelledError):
                raise
            raise PolysemeError(
                f"the scheduler at {address} was lost, or dropped the job; "
                "run the same command when it is back"
            ) from error


@contextmanager
def _hushed() -> Iterator[None]:
    """Dask's client logs its attempts to reconnect with tracebacks, which would bury the cause."""
    logger = logging.getLogger("distributed.client")
    before, logger.disabled = logger.disabled, True
    try:
        yield
    finally:
        logger.disabled = before


def _connected(address: str) -> Any:
    remedy = "pass the address that `dask scheduler` prints, such as tcp://HOST:8786"
    if not address.strip():
        raise InputError(f"the scheduler's address is empty; {remedy}")
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False, name="polyseme")
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        cause = error.__cause__ or error
        raise InputError(f"no scheduler answers at {address} ({cause}); {remedy}") from error


@dataclass
class _Slot:
    batch: Batch
    outcomes: list[Outcome] | None = None
    future: Any = None
    sendings: int = 0


@dataclass(frozen=True)
class _Call:
    """Unpickling this runs `define_batch`.

    A task of `pickle.loads` and bytes needs no polyseme on the scheduler, and on a worker that
    lacks it the task fails. A task that named our function would break the worker's connection.
    """

    arguments: tuple[object, ...]

    def __reduce__(self) -> tuple[Any, ...]:
        return define_batch, self.arguments


class _Window:
    """The batches between the last that was passed on and the last that was sent."""

    def __init__(self, client: Any, model: Model, words: Sequence[str], settings: Settings) -> None:
        self._client, self._model, self._settings = client, model, settings
        self._found, self._left = look_up(model, words, settings), len(words)
        folder = None if model.folder == ENGLISH.resolve() else str(model.folder)
        networks = hashes.networks_digest(model.pipeline.backend)
        self._expected = (
            hashes.digest(hashes.RESULTS),
            folder,
            hashes.model_digest(model.space, model.pipeline.backend),
            networks,
            json.dumps(asdict(model.choice)),
        )
        self._slots: deque[_Slot] = deque()
        self._running: list[_Slot] = []
        self._news = Event()
        self._workers, self._counted, self._waiting = 0, -_POLL_SECONDS, False

    def run(self) -> Generator[Sequence[Outcome]]:
        while self._left or self._slots:
            self._count_workers()
            if self._has_room():
                self._take()
            else:
                self._announce()
                self._news.wait(_POLL_SECONDS)
                self._news.clear()
            self._running = [slot for slot in self._running if not self._fetched(slot)]
            while self._slots and (outcomes := self._slots[0].outcomes) is not None:
                self._slots.popleft()
                yield outcomes

    def _count_workers(self) -> None:
        if time.monotonic() - self._counted >= _POLL_SECONDS:
            self._workers, self._counted = len(self._client.nthreads()), time.monotonic()

    def _announce(self) -> None:
        if not self._workers and not self._waiting:
            address = self._client.scheduler.address
            log.info("Waiting for a worker; start one with: dask worker %s", address)
        self._waiting = not self._workers

    def _has_room(self) -> bool:
        workers = max(1, self._workers)
        fits = len(self._running) < _RUNNING * workers and len(self._slots) < _HELD * workers
        return fits and self._left > 0

    def _take(self) -> None:
        # Batches shrink as the words run out, so that all workers finish together. They do so late,
        # since a word costs more alone than in a batch.
        share = ceil(self._left / (_RUNNING * max(1, self._workers)))
        size = min(share, self._model.pipeline.backend.batch_size)
        slot = _Slot(next_batch(self._found, size))
        self._left -= len(slot.batch.places)
        self._slots.append(slot)
        if slot.batch.queries:
            self._send(slot)
            self._running.append(slot)
        else:
            slot.outcomes = slot.batch.filled([])

    def _send(self, slot: _Slot) -> None:
        request = pickle.dumps((slot.batch.queries, self._settings.keep_all))
        call = pickle.dumps(_Call((*self._expected, request)))
        slot.future = self._client.submit(pickle.loads, call, key=f"define-{uuid4().hex}")
        slot.future.add_done_callback(lambda _: self._news.set())
        slot.sendings += 1

    def _fetched(self, slot: _Slot) -> bool:
        """Collect a batch if it is done, at once: a result dies with the worker that holds it."""
        if not slot.future.done():
            return False
        if slot.future.status == "error":
            self._recover(slot, slot.future.exception())
            return False
        try:
            scope, entries = slot.future.result(_FETCH_SECONDS)
        except TimeoutError, KilledWorker, ModelError:  # lost just now, and Dask is redoing it
            return False
        if (
            scope == self._model.pipeline.cache.scope
        ):  # else the worker's libraries or device are not ours
            self._model.pipeline.cache.put(slot.batch.queries, self._settings.keep_all, entries)
        slot.outcomes, slot.future = slot.batch.filled(entries), None
        return True

    def _recover(self, slot: _Slot, error: BaseException) -> None:
        if isinstance(error, PolysemeError):
            raise error
        if isinstance(error, ImportError):
            raise ModelError(
                f"a worker lacks polyseme, or has another version ({error}); "
                "install the client's on every worker"
            ) from error
        if not isinstance(error, KilledWorker):
            raise ModelError(f"a worker failed with {error!r}; see the worker's log") from error
        words = f"the words from {slot.batch.queries[0].word!r} on"
        if slot.sendings == MOST_SENDINGS:
            raise ModelError(
                f"every worker dies on {words}; see their logs, and give them more memory "
                "(dask worker --memory-limit 0 lifts Dask's own limit)"
            ) from error
        log.warning("Several workers died on %s; sending those again", words)
        self._send(slot)
