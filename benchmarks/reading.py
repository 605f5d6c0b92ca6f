"""Time reading vectors beside gensim, and `polyseme evaluate` beside a plain sacrebleu loop.

Usage: python benchmarks/reading.py VECTORS [--words N]

Each side runs in a process of its own. Scoring needs the installed WordNet.
"""

import argparse
import hashlib
import io
import json
import multiprocessing
import random
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout
from pathlib import Path
from statistics import fmean
from typing import Any

from polyseme.vectors import read_vectors

OUTPUTS_PER_WORD = 3
Timed = tuple[float, Any]
"""Seconds, and a result that must equal the other side's."""


def write_vectors(source: str, limit: int, folder: Path) -> tuple[int, ...]:
    vectors = read_vectors(source, limit)
    header = b"%d %d\n" % vectors.values.shape
    numbers = b" %.6f" * vectors.values.shape[1]
    with (folder / "text").open("wb") as text, (folder / "binary").open("wb") as binary:
        text.write(header)
        binary.write(header)
        for word, row in zip(vectors.words, vectors.values, strict=True):
            key = word.replace(" ", "_").encode()  # gensim reads no word with a space
            text.write(key + numbers % tuple(row.tolist()) + b"\n")
            binary.write(key + b" " + row.tobytes() + b"\n")
    return vectors.values.shape


def digest(words: list[str], values: Any) -> str:
    return hashlib.sha256(repr(words).encode() + values.tobytes()).hexdigest()


def read_with_polyseme(path: Path) -> Timed:
    import rich.progress  # noqa: F401  (imports are timed on neither side)

    import polyseme.vectors.files  # noqa: F401

    start = time.perf_counter()
    vectors = read_vectors(path)
    return time.perf_counter() - start, digest(vectors.words, vectors.values)


def read_with_gensim(path: Path) -> Timed:
    from gensim.models import KeyedVectors

    start = time.perf_counter()
    vectors = KeyedVectors.load_word2vec_format(str(path), binary=path.name == "binary")
    return time.perf_counter() - start, digest(vectors.index_to_key, vectors.vectors)


def write_tables(limit: int, folder: Path) -> int:
    """Polysemous WordNet words with their own definitions, and with random ones as outputs."""
    from polyseme.dictionary import read_dictionary

    texts: dict[str, set[str]] = defaultdict(set)
    for gloss in read_dictionary():
        texts[gloss.word].add(" ".join(gloss.text.split()))
    draw = random.Random(0)
    every = sorted(set().union(*texts.values()))
    words = sorted(word for word in texts if len(texts[word]) >= 3)
    words = draw.sample(words, min(limit, len(words)))
    for name, rows in {
        "dictionary.tsv": [(w, t) for w in words for t in sorted(texts[w])],
        "outputs.tsv": [(w, t) for w in words for t in draw.sample(every, OUTPUTS_PER_WORD)],
    }.items():
        (folder / name).write_text("".join(f"{w}\t{t}\n" for w, t in rows), encoding="utf-8")
    return len(words)


def score_with_polyseme(folder: Path) -> Timed:
    import sacrebleu  # noqa: F401

    from polyseme.cli.evaluate import evaluate

    start = time.perf_counter()
    with redirect_stdout(io.StringIO()) as output:
        evaluate([folder / "outputs.tsv"], dictionary=folder / "dictionary.tsv", format="json")
    seconds = time.perf_counter() - start
    scores = json.loads(output.getvalue())
    return seconds, (round(scores["bleu"], 8), round(scores["rbleu"], 8))


def score_with_sacrebleu(folder: Path) -> Timed:
    from sacrebleu import sentence_bleu

    def read(name: str) -> dict[str, list[str]]:
        texts = defaultdict(list)
        for line in (folder / name).read_text(encoding="utf-8").splitlines():
            word, text = line.split("\t")
            texts[word].append(text)
        return texts

    def mean_best(ours: dict[str, list[str]], theirs: dict[str, list[str]]) -> float:
        means = [
            fmean(max(sentence_bleu(h, [r], "add-k", 1).score for r in theirs[w]) for h in ours[w])
            for w in ours
        ]
        return round(fmean(means), 8)

    start = time.perf_counter()
    outputs, references = read("outputs.tsv"), read("dictionary.tsv")
    scores = mean_best(outputs, references), mean_best(references, outputs)
    return time.perf_counter() - start, scores


def apart(function: Callable[..., Any], *arguments: Any) -> Any:
    """Call a function in a new process."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def report(task: str, peer: str, ours: Timed, theirs: Timed) -> None:
    print(
        f"{task}: polyseme {ours[0]:.2f} s, {peer} {theirs[0]:.2f} s, "
        f"{theirs[0] / ours[0]:.1f} times as fast, "
        f"results {'equal' if ours[1] == theirs[1] else 'DIFFER'}",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vectors", help="any vectors that polyseme reads")
    parser.add_argument(
        "--words", type=int, default=100_000, help="words to read; a twentieth as many are scored"
    )
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        count, dimensions = apart(write_vectors, arguments.vectors, arguments.words, folder)
        for kind in ("text", "binary"):
            sides = [apart(read, folder / kind) for read in (read_with_polyseme, read_with_gensim)]
            report(f"{kind}, {count:,} × {dimensions}", "gensim", *sides)
        count = apart(write_tables, max(1, arguments.words // 20), folder)
        sides = [apart(score, folder) for score in (score_with_polyseme, score_with_sacrebleu)]
        report(f"evaluate, {count:,} words", "sacrebleu loop", *sides)


if __name__ == "__main__":
    main()
