"""Reading vectors, beside gensim."""

from pathlib import Path

from benchmarks.gensim_peer import digest, with_gensim
from benchmarks.inputs import Run, vector_file
from benchmarks.measure import Cost, apart, require, timed
from benchmarks.report import at_least, comparisons, row
from polyseme.vectors import read_vectors

TURNS = 3  # of each side, of which the fastest counts


def with_polyseme(path: Path) -> Cost:
    read_vectors(path, 1)  # imports are timed on neither side
    cost = timed(read_vectors, path)
    return cost._replace(result=digest(cost.result.words, cost.result.values))


def main(run: Run) -> None:
    few, usual, many = run.size((10_000, 100_000, 1_000_000), (200, 500, 5000))
    comparisons()
    for count, binary in ((few, False), (usual, False), (usual, True), (many, True)):
        path = vector_file(run, count, binary)
        # On a virtual machine, whoever first touches some memory pays the host for it.
        turns = [
            (apart(with_polyseme, path), with_gensim(run.gensim_python, "read", path))
            for _ in range(TURNS)
        ]
        ours, theirs = (min(side, key=lambda c: c.seconds) for side in zip(*turns, strict=True))
        require(ours.result == theirs.result, f"gensim reads other vectors from {path.name}")
        ratio = theirs.seconds / ours.seconds
        work = f"{count:,} vectors as {'binary' if binary else 'text'}; beside gensim"
        row(work, ours, theirs, *((f"{ratio:.2f}", "") if binary else at_least(ratio, 5)))
