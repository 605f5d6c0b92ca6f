"""Reading and indexing beside the release, and `usages` with the model loaded."""

import statistics
import subprocess
from pathlib import Path

import polyseme
from benchmarks.inputs import Run
from benchmarks.measure import command, python, require, timed
from benchmarks.report import at_most, comparisons, duration, memory, row

_OURS = """
from polyseme.corpus.documents import read_documents
from polyseme.corpus.indexing import IndexWriter
start, writer = time.perf_counter(), IndexWriter()
for document in read_documents(folder):
    writer.add(document)
writer.finish()
"""
_RELEASED = """
from polyseme.corpus.index import IndexWriter
from polyseme.corpus.reading import _passages
start, writer = time.perf_counter(), IndexWriter()
for file, passage in _passages(folder):
    writer.add(file, passage, True)
writer.finish("", True, 0)
"""
_SCRIPT = """
import pathlib, sys, time
folder = pathlib.Path(sys.argv[1])
{}
print(time.perf_counter() - start)
"""
_NO_VECTORS = "--min-words", 10**12
_USAGES = 0.05  # seconds


def main(run: Run) -> None:
    comparisons()
    folders = {"text": run.tenth_of_corpus(), "HTML": run.html}
    for kind, folder in folders.items():
        ours = python("-c", _SCRIPT.format(_OURS), folder)
        seconds = float(ours.result.split()[0])
        before = float(_released(run, "-c", _SCRIPT.format(_RELEASED), folder))
        cells = duration(seconds), duration(before), *at_most(seconds / before, 1)
        row(f"reading and indexing {kind}; beside release 0.1.0", *cells)
        build = "build", "--corpus", folder, *_NO_VECTORS, "--out"
        whole = command(*build, out := run.path("model"))
        before = timed(_released, run, "-m", "polyseme", *build, run.path("model")).seconds
        row(
            "… the whole build, with terms but no vectors",
            whole,
            duration(before),
            f"{whole.seconds / before:.2f}",
            "",
        )
        _usages(run, out)
    small, large = (
        python("-c", _SCRIPT.format(_OURS), folder)
        for folder in (folders["text"], run.size(run.corpus, folders["text"]))
    )
    row(
        "reading and indexing ten times the text",
        large,
        small,
        *at_most(large.seconds / small.seconds, 12),
    )
    peaks = memory(large.megabytes), memory(small.megabytes)
    row("… its peak memory", *peaks, *at_most(large.megabytes / small.megabytes, 2))


def _usages(run: Run, folder: Path) -> None:
    model = polyseme.load(folder, cache=False)
    first, *terms = model.terms(run.size(101, 4))
    model.usages(first)  # which loads the encoder
    times = sorted(timed(model.usages, term).seconds for term in terms)
    slow, median = times[len(times) * 95 // 100 - 1], duration(statistics.median(times))
    work = (
        f"… all `usages` of each of its first {len(terms)} terms: the median; the 95th percentile"
    )
    row(work, median, "", *at_most(slow, _USAGES, duration))


def _released(run: Run, *arguments: object) -> str:
    line = [run.release_python, "-I", *map(str, arguments)]
    done = subprocess.run(line, capture_output=True, text=True)
    require(not done.returncode, f"the release failed:\n{done.stderr[-2000:]}")
    return done.stdout
