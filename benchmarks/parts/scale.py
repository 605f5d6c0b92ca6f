"""`build` on ten times the usual number of vectors."""

import shutil

import polyseme
from benchmarks.inputs import Run, real_vectors, vector_file
from benchmarks.measure import Cost, command, require
from benchmarks.report import at_most, comparisons, memory, row


def _build(run: Run, count: int) -> tuple[Cost, Cost]:
    """`build` on a word2vec binary file, and then `senses` with that model."""
    out = run.path("model")
    cost = command("build", vector_file(run, count, True), "--out", out)
    kept = len(polyseme.load(out, cache=False).space.words)
    require(kept >= 0.99 * count, f"build kept {kept:,} of {count:,} words")
    senses = command("senses", real_vectors(run).words[100], "--model", out)
    shutil.rmtree(out)
    return cost, senses


def main(run: Run) -> None:
    few, usual, many = run.size((10_000, 100_000, 1_000_000), (200, 500, 5000))
    dimensions = real_vectors(run).values.shape[1]
    comparisons()
    row(f"`build`, {few:,} × {dimensions}", _build(run, few)[0], "", "", "")
    small, small_senses = _build(run, usual)
    row(f"`build`, {usual:,} × {dimensions}", small, "", "", "")
    large, senses = _build(run, many)
    work = f"`build`, {many:,} × {dimensions}; beside {usual:,}"
    row(work, large, small, *at_most(large.seconds / small.seconds, 12))
    row("its peak memory", "", "", *at_most(large.megabytes, 4000, memory))
    ratio = f"{senses.seconds / small_senses.seconds:.2f}"
    row("`senses WORD` with those two models", senses, small_senses, ratio, "")
