"""Training a corpus's vectors, beside gensim's skip-gram on the same tokens and cores."""

from collections import Counter
from pathlib import Path

import polyseme
from benchmarks.gensim_peer import with_gensim
from benchmarks.inputs import Run
from benchmarks.measure import apart, require, timed
from benchmarks.neighbors import NEAREST, find_kin, hit_rate
from benchmarks.report import at_least, comparisons, row
from polyseme.corpus.reading import prepare
from polyseme.corpus.settings import CorpusSettings
from polyseme.corpus.training import train_vectors
from polyseme.engine.kernels.threads import cores
from polyseme.vectors import read_vectors


def write_tokens(folder: Path, text: Path) -> Counter[str]:
    return prepare(folder, CorpusSettings(), polyseme.load(cache=False).space, text)[1]


def main(run: Run) -> None:
    settings = CorpusSettings(epochs=run.size(CorpusSettings().epochs, 1), workers=cores())
    text, saved = run.path("tokens.txt"), run.path("gensim.bin")
    counts = apart(write_tokens, run.size(run.corpus, run.tenth_of_corpus()), text)
    ours = apart(timed, train_vectors, text, counts, settings, run.seed)
    require(ours.result, f"{run.corpus} is too small to train on")
    shared = {name: getattr(settings, name) for name in ("epochs", "min_count", "workers")}
    options = shared | {"vector_size": settings.dimensions, "seed": run.seed}
    theirs = with_gensim(run.gensim_python, "train", text, saved, options)
    comparisons()
    work = f"training on {counts.total():,} tokens; beside gensim"
    row(work, ours, theirs, *at_least(theirs.seconds / ours.seconds, 2))
    sides = ours.result, read_vectors(saved)
    words = sides[1].words
    for relation, kin in find_kin(words).items():
        our_rate, their_rate = (hit_rate(vectors, words, kin) for vectors in sides)
        work = f"of {len(kin):,} words, those with {relation} among their {NEAREST} nearest"
        row(work, f"{our_rate:.1%}", f"{their_rate:.1%}", *at_least(our_rate / their_rate, 1))
