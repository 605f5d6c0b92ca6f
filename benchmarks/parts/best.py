"""`--best` for words beside the default, on polysemous words. Loading is not timed."""

import random

import polyseme
from benchmarks.inputs import WARM, Run
from benchmarks.measure import ROOT, Cost, apart, require, timed
from benchmarks.report import at_most, comparisons, row
from polyseme.files.tables import read_records


def _define(words: list[str], best: bool) -> Cost:
    model = polyseme.load(cache=False, best=best)
    model.define(WARM)
    return timed(lambda: sum(len(entry.definitions) for entry in model.define_many(words)))


def main(run: Run) -> None:
    rows = read_records(ROOT / "data/dev-words.tsv", ("word", "use", "kind"))
    listed = [row["word"] for row in rows if (row["use"], row["kind"]) == ("tune", "polysemous")]
    random.Random(run.seed).shuffle(listed)
    words = listed[: run.size(run.best_words, 1)]
    best, default = (apart(_define, words, best) for best in (True, False))
    require(best.result and default.result, "a side defined nothing")
    comparisons()
    work = f"`--best` on {len(words)} polysemous words; beside the default"
    row(work, best, default, *at_most(best.seconds / default.seconds, 8))
