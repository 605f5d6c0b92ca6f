"""`build --corpus`, beside a tenth of the text."""

import polyseme
from benchmarks.inputs import Run
from benchmarks.measure import command
from benchmarks.report import at_most, comparisons, memory, row


def main(run: Run) -> None:
    tenth, out = run.tenth_of_corpus(), run.path("model")
    comparisons()
    small = command("build", "--corpus", tenth, "--min-words", 1, "--out", run.path("model"))
    folder = run.size(run.corpus, tenth)
    whole = command("build", "--corpus", folder, "--min-words", 1, "--out", out)
    work = "`build --corpus`; beside a tenth of the files"
    row(work, whole, small, *at_most(whole.seconds / small.seconds, 12))
    peaks = memory(whole.megabytes), memory(small.megabytes)
    row("its peak memory", *peaks, *at_most(whole.megabytes / small.megabytes, 2))
    row("`terms`", command("terms", "--model", out), "", "", "")
    terms = polyseme.load(out, cache=False).terms(run.size(10, 1))
    defined = command("define", *terms, "--no-cache", "--model", out)
    row(f"`define`, {len(terms)} terms from their sentences", defined, "", "", "")
