"""Two one-thread Dask workers beside one, with a real scheduler on the loopback address."""

import os
from contextlib import ExitStack

from distributed import Client

from benchmarks.inputs import Run
from benchmarks.measure import command, peak, require, server
from benchmarks.report import at_least, comparisons, duration, memory, row

# Even with no dashboard, Dask serves a few pages, by default on every address.
_LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"


def main(run: Run) -> None:
    count = run.size(120, 4)
    words, warm = (run.written("words.txt", run.draw(size)) for size in (count, run.size(8, 4)))
    seconds, written = [], []
    comparisons()
    with ExitStack() as stack:
        scheduler = server("dask", "scheduler", "--port", 0, *_LOOPBACK, ready=r"at: +(tcp://\S+)")
        _, address = stack.enter_context(scheduler)
        job = "define", "--no-cache", "--scheduler", address
        for workers in (1, 2):
            worker = "dask", "worker", address, "--nthreads", 1, "--memory-limit", 0, *_LOOPBACK
            stack.enter_context(server(*worker, ready="Registered to"))
            command(*job, "--input", warm)  # so that each worker has loaded the model
            output = run.path("entries.jsonl")
            cost = command(*job, "--input", words, "--output", output)
            seconds.append(cost.seconds)
            written.append(output.read_text("utf-8").splitlines())
            require(len(written[-1]) == count, "the cluster left words out")
            with Client(address, set_as_default=False) as client:
                peaks = [peak(process) for process in client.run(os.getpid).values()]
            require(len(peaks) == workers, f"{len(peaks)} workers ran, not {workers}")
            work = f"`define --scheduler`, {count} words, warm one-thread workers: {workers}"
            if workers == 1:
                row(work, cost, "", "", "")
            else:
                row(work, cost, duration(seconds[0]), *at_least(seconds[0] / cost.seconds, 1.7))
            row("the peak memory of a worker", memory(max(peaks)), "", "", "")
    same = sum(one == other for one, other in zip(*written, strict=True))
    row("entries that are the same in both runs", f"{same} of {count}", "", "", "")
