"""One word in a whole process: beside a plain transformers script, and from the result cache."""

from statistics import median

from benchmarks.inputs import NO_NETWORKS, Run
from benchmarks.measure import Cost, command, python, require
from benchmarks.parts.defining import best_peer
from benchmarks.report import at_least, at_most, comparisons, memory, row


def _median(costs: list[Cost]) -> Cost:
    seconds, processor, megabytes, _ = zip(*costs, strict=True)
    return Cost(median(seconds), median(processor), max(megabytes), None)


def main(run: Run) -> None:
    peer, words = best_peer(run), run.draw(run.size(9, 1))
    results = str(run.path("results"))  # an empty result cache, which the first run fills
    new, plain, again = [], [], []
    for word in words:
        new.append(command("define", word, POLYSEME_RESULTS=results))
        plain.append(python("-m", "benchmarks.peer", peer.folder, peer.batch, word))
        require(all(" 1. " in side[-1].result for side in (new, plain)), f"{word} is undefined")
        again.append(command("define", word, POLYSEME_RESULTS=results, **NO_NETWORKS))
        require(again[-1].result == new[-1].result, f"the cache gave another entry for {word}")
    ours, theirs, cached = map(_median, (new, plain, again))
    comparisons()
    work = f"`define WORD`, median of {len(words)}; beside a transformers script"
    row(work, ours, theirs, *at_least(theirs.seconds / ours.seconds, 5))
    row("its peak memory", "", "", *at_most(ours.megabytes, 1500, memory))
    faster = f"{ours.seconds / cached.seconds:.2f}"
    row("a word defined before; beside a new one", cached, ours, faster, "no language model, met")
