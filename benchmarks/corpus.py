"""Time `polyseme build --corpus` beside gensim's training alone, and on a tenth of the text.

Usage: python benchmarks/corpus.py FOLDER [--epochs N] [--workers N]

Each run is a process of its own, timed from start to exit. gensim reads the very tokens that
polyseme trains on, from a file, by its fastest route. The tenth is every tenth file by size.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

TOKENISE = """
import sys, pathlib, polyseme
from polyseme.corpus import CorpusSettings
from polyseme.corpus.reading import prepare
folder, text = map(pathlib.Path, sys.argv[1:])
prepare(folder, CorpusSettings(), polyseme.load().space, text)
"""
TRAIN = """
import sys
from polyseme.corpus import CorpusSettings
from polyseme.corpus.training import word2vec
text, epochs, workers = sys.argv[1:]
model = word2vec(CorpusSettings(epochs=int(epochs), workers=int(workers)), seed=0)
model.build_vocab(corpus_file=text)
model.train(corpus_file=text, total_words=model.corpus_total_words, epochs=model.epochs)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.megabytes:,.0f} MB"


def run(*arguments: object) -> Cost:
    """The wall time and the peak memory of a Python process."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("a run failed")
    unit = 1 if sys.platform == "darwin" else 1024
    return Cost(time.perf_counter() - start, usage.ru_maxrss * unit / 1e6)


def copy_tenth(folder: Path, target: Path) -> None:
    files = sorted((path.stat().st_size, path) for path in folder.rglob("*") if path.is_file())
    for _, path in files[4::10]:
        copy = target / path.relative_to(folder)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)


def count_tokens(folder: Path, text: Path) -> int:
    run("-c", TOKENISE, folder, text)
    with text.open(encoding="utf-8") as lines:
        return sum(len(line.split()) for line in lines)


def main() -> None:
    from polyseme.corpus import CorpusSettings

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a folder of many documents")
    parser.add_argument("--epochs", type=int, default=CorpusSettings().epochs)
    parser.add_argument("--workers", type=int, default=os.cpu_count())
    arguments = parser.parse_args()
    epochs, workers = arguments.epochs, arguments.workers
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)

        def build(folder: Path, out: str) -> Cost:
            flags = ("--epochs", epochs, "--workers", workers, "--min-words", 1)
            return run(
                "-m", "polyseme", "build", "--corpus", folder, "--out", scratch / out, *flags
            )

        copy_tenth(arguments.folder, scratch / "tenth")
        few = count_tokens(scratch / "tenth", scratch / "text")
        many = count_tokens(arguments.folder, scratch / "text")
        small, whole = build(scratch / "tenth", "small"), build(arguments.folder, "whole")
        alone = run("-c", TRAIN, scratch / "text", epochs, workers)
    print(f"a tenth, {few:,} tokens: polyseme {small}")
    print(f"all, {many:,} tokens: polyseme {whole}; gensim alone {alone}")
    print(f"polyseme takes {whole.seconds / alone.seconds:.2f} times as long as gensim alone")
    print(
        f"{many / few:.1f} times the text takes {whole.seconds / small.seconds:.1f} times the time "
        f"and {whole.megabytes / small.megabytes:.2f} times the memory"
    )


if __name__ == "__main__":
    main()
