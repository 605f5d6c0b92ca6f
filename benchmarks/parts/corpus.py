"""`build --corpus`, beside gensim's training alone and beside a tenth of the text.

gensim reads the very tokens that polyseme trains on, from a file, with the same settings. On a
virtual machine the speed of its threads can change by half from one minute to the next, so its
training is timed both inside the build and alone, and the faster is the peer.
"""

import shutil
from pathlib import Path
from unittest.mock import patch

import polyseme
from benchmarks.inputs import Run
from benchmarks.measure import Cost, apart, command, require, timed
from benchmarks.report import at_most, comparisons, duration, memory, row
from polyseme import cli
from polyseme.corpus import CorpusSettings, reading
from polyseme.corpus.training import train_vectors, word2vec
from polyseme.engine.kernels.threads import cores


def _tenth(run: Run, folder: Path) -> Path:
    """A copy of every tenth file by size."""
    files = sorted((path.stat().st_size, path) for path in folder.rglob("*") if path.is_file())
    target = run.path("documents")
    for _, path in files[4::10]:
        copy = target / path.relative_to(folder)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)
    return target


def build(folder: Path, out: Path, settings: CorpusSettings, text: Path) -> tuple[Cost, Cost]:
    """The whole command, and its training with the number of tokens, which are kept in `text`."""
    trainings = []

    def train(tokens: Path, counts, *others: object) -> object:
        from gensim.models import Word2Vec  # noqa: F401  (the peer's time has no import)

        shutil.copyfile(tokens, text)
        cost = timed(train_vectors, tokens, counts, *others)
        trainings.append(cost._replace(result=counts.total()))
        return cost.result

    flags = "--epochs", settings.epochs, "--workers", settings.workers, "--min-words", 1
    with patch.object(reading, "train_vectors", train):
        cost = timed(cli.main, list(map(str, ("build", "--corpus", folder, "--out", out, *flags))))
    require(cost.result == 0 and trainings, f"build failed on {folder}")
    return cost, trainings[0]


def with_gensim(text: Path, settings: CorpusSettings) -> Cost:
    model = word2vec(settings, seed=0)
    model.build_vocab(corpus_file=str(text))
    asked = {"total_words": model.corpus_total_words, "epochs": model.epochs}
    return timed(lambda: model.train(corpus_file=str(text), **asked))


def main(run: Run) -> None:
    settings = CorpusSettings(epochs=run.size(CorpusSettings().epochs, 1), workers=cores())
    folder, text, out = run.corpus, run.path("tokens.txt"), run.path("model")
    if run.quick:
        folder = _tenth(run, folder)
    comparisons()
    small, few = apart(build, _tenth(run, folder), run.path("model"), settings, text)
    row(f"`build --corpus`, {few.result:,} tokens", small, "", "", "")
    whole, inside = apart(build, folder, out, settings, text)
    work = f"{inside.result:,} tokens; beside {few.result:,}"
    row(work, whole, small, *at_most(whole.seconds / small.seconds, 12))
    peaks = memory(whole.megabytes), memory(small.megabytes)
    row("its peak memory", *peaks, *at_most(whole.megabytes / small.megabytes, 2))
    alone = apart(with_gensim, text, settings)
    times = (f"{duration(c.seconds)} (processor: {duration(c.processor)})" for c in (inside, alone))
    row("gensim's training inside the build; beside it alone", *times, "", "")
    peer = min(inside.seconds, alone.seconds)
    work = "the whole build; beside the faster of those"
    row(work, duration(whole.seconds), duration(peer), *at_most(whole.seconds / peer, 1.5))
    row("`terms`", command("terms", "--model", out), "", "", "")
    terms = polyseme.load(out, cache=False).terms(run.size(10, 1))
    defined = command("define", *terms, "--no-cache", "--model", out)
    row(f"`define`, {len(terms)} terms from their sentences", defined, "", "", "")
