"""The time and peak memory of whole commands, and what a word costs in a batch."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cyclopts

WORDS = "crane bass spring seal bark match ring mint port bolt pool grain"


def measure(*arguments: object) -> None:
    command = [sys.executable, "-m", "polyseme", *map(str, arguments)]
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"failed: {' '.join(command)}")
    name = " ".join(Path(str(argument)).name for argument in arguments)[:50]
    print(f"{name:<52}{time.perf_counter() - start:6.2f} s{usage.ru_maxrss / 1024:7.0f} MB")


def batch_cost(words: list[str]) -> None:
    import polyseme
    from polyseme.define.lm import prompts

    model = polyseme.load()
    model.define("warm")
    start = time.perf_counter()
    list(model.define_many(words))
    full = (time.perf_counter() - start) / len(words)
    asked = [
        prompts.evidence(word, sense.neighbors) + prompts.label(sense.pos) + prompts.SEPARATOR
        for word in words
        for sense in model.senses(word)
    ]
    start = time.perf_counter()
    model.definer.generator.complete(asked, prompts.END, model.definer.max_tokens)
    five = 5 * (time.perf_counter() - start) / len(asked)
    print(f"a word in a batch: {full:.2f} s, {full / five:.1f} times five greedy definitions")


def main(vectors: str | None = None, *, words: tuple[int, ...] = (6000, 60_000)) -> None:
    """Time the commands; with a vector file, also `build` on its first words."""
    measure("--help")
    measure("senses", "bat")
    measure("define", "warm")  # may fill the cache
    measure("define", "bat")
    measure("define", *WORDS.split())
    for limit in words if vectors else ():
        with tempfile.TemporaryDirectory() as folder:
            measure("build", vectors, "--limit", limit, "--out", Path(folder, "model"))
    batch_cost(WORDS.split())


if __name__ == "__main__":
    cyclopts.run(main)
