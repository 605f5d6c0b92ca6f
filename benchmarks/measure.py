"""The time and peak memory of a call, of a whole process, and of a server. Linux only."""

import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.report import duration, memory

ROOT = Path(__file__).parent.parent
_PATIENCE = 120  # seconds for a server to start, or to stop


class BenchmarkError(Exception):
    """Something that was measured did not do its job."""


class Cost(NamedTuple):
    seconds: float
    processor: float
    """Seconds, summed over the threads."""
    megabytes: float
    """The peak of the whole process."""
    result: Any
    """What a call returned, or what a process printed."""

    def __str__(self) -> str:
        return f"{duration(self.seconds)}, {memory(self.megabytes)}"


def require(condition: object, failure: str) -> None:
    if not condition:
        raise BenchmarkError(failure)


def peak(process: int | str = "self") -> float:
    """The most megabytes that a living process has held."""
    status = Path(f"/proc/{process}/status").read_text()
    return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) * 1024 / 1e6


def timed(function: Callable, *arguments: Any) -> Cost:
    start, used = time.perf_counter(), time.process_time()
    result = function(*arguments)
    return Cost(time.perf_counter() - start, time.process_time() - used, peak(), result)


@contextmanager
def process() -> Iterator[Callable]:
    """Yield a function that makes its calls in one new process."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        yield lambda function, *arguments: pool.submit(function, *arguments).result()


def apart(function: Callable, *arguments: Any) -> Any:
    """Make a call in a new process, so that the peak is its own."""
    with process() as call:
        return call(function, *arguments)


def python(*arguments: object, **environment: str) -> Cost:
    """A Python process from start to exit, which must succeed."""
    line = [sys.executable, *map(str, arguments)]
    with tempfile.NamedTemporaryFile("r") as report:
        done = subprocess.run(
            [sys.executable, "-I", "-S", Path(__file__).with_name("launch.py"), report.name, *line],
            capture_output=True,
            text=True,
            cwd=ROOT,
            env=os.environ | environment,
        )
        require(not done.returncode, f"{shlex.join(line)} failed:\n{done.stderr[-2000:]}")
        seconds, processor, kilobytes = map(float, report.read().split())
    return Cost(seconds, processor, kilobytes * 1024 / 1e6, done.stdout + done.stderr)


def command(*arguments: object, **environment: str) -> Cost:
    return python("-m", "polyseme", *arguments, **environment)


@contextmanager
def server(*arguments: object, ready: str) -> Iterator[tuple[int, str]]:
    """Run `python -m …`. Once its log matches `ready`, yield its process id and the match."""
    line = [sys.executable, "-m", *map(str, arguments)]
    with tempfile.NamedTemporaryFile("a") as file:
        log, started = Path(file.name), subprocess.Popen(line, stdout=file, stderr=file, cwd=ROOT)

        def check(alive: bool) -> None:
            require(alive, f"{shlex.join(line)} failed:\n{log.read_text()[-2000:]}")

        try:
            deadline = time.monotonic() + _PATIENCE
            while not (found := re.findall(ready, log.read_text())):
                check(started.poll() is None and time.monotonic() < deadline)
                time.sleep(0.1)
            yield started.pid, found[0]
            check(started.poll() is None)
        finally:
            started.terminate()
            started.wait(_PATIENCE)
