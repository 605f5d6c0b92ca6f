"""Spreading work that holds no GIL over the cores."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, as_completed
from contextlib import AbstractContextManager, nullcontext
from functools import cache

from threadpoolctl import ThreadpoolController

_here = threading.local()


def cores() -> int:
    """How many threads the caller may keep busy: all, or its part of them inside `spread`."""
    if hasattr(_here, "part"):
        return _here.part()
    if (asked := os.environ.get("OMP_NUM_THREADS", "")).isdecimal() and int(asked):
        return int(asked)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


def without_blas_threads() -> AbstractContextManager[object]:
    """BLAS's threads compete with ours, and waking them takes longer than a small product."""
    return nullcontext() if hasattr(_here, "part") else _blas().limit(limits=1)


def spread[T, R](work: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """The result of `work` for each item. As items finish, the others get their cores.

    After an error or Ctrl-C, the work in hand stops when it next asks for its `cores`.
    """
    threads, unfinished, stopped = cores(), list(items), threading.Event()
    if min(threads, len(items)) < 2:
        with without_blas_threads():
            return [work(item) for item in items]

    def part() -> int:
        if stopped.is_set():
            raise CancelledError
        return max(1, threads // len(unfinished))

    def run(item: T) -> R:
        _here.part = part
        result = work(item)
        unfinished.pop()
        return result

    with without_blas_threads(), ThreadPoolExecutor(threads) as pool:
        try:
            futures = [pool.submit(run, item) for item in items]
            for future in as_completed(futures):
                future.result()
            return [future.result() for future in futures]
        finally:
            stopped.set()
            pool.shutdown(wait=False, cancel_futures=True)


def shares[T](items: Sequence[T], count: int) -> list[Sequence[T]]:
    """The items in order, cut into at most so many parts of like size."""
    count = min(count, len(items))
    return [items[i * len(items) // count : (i + 1) * len(items) // count] for i in range(count)]
