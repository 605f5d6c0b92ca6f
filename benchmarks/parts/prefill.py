"""Reading prompts with both models, beside llama.cpp's server at the best of the files given.

Both sides read the same random tokens, with no shared prefix, and predict one token after each
prompt. Neither side's loading is timed, nor its first prompt.
"""

import random
from pathlib import Path

import polyseme
from benchmarks.inputs import Run
from benchmarks.measure import apart, require, timed
from benchmarks.replay import Request, llama_server
from benchmarks.report import at_least, comparisons, row, table
from polyseme.define.large import load_large
from polyseme.engine.kernels.threads import cores
from polyseme.engine.tree import Text, Tree

_ORDINARY = range(1000, 40_000)  # tokens that both models have, and neither treats specially


def _prompts(run: Run, count: int) -> list[Text]:
    """A short one to warm up with, and then so many."""
    chance = random.Random(run.seed)
    lengths = [16, *(chance.randint(*run.size((230, 270), (20, 30))) for _ in range(count))]
    firsts = chance.sample(_ORDINARY, len(lengths))
    return [
        (first, *chance.choices(_ORDINARY, k=length - 1))
        for first, length in zip(firsts, lengths, strict=True)
    ]


def _ours(large: bool, warm: Text, prompts: list[Text]) -> float:
    generator = load_large() if large else polyseme.load(cache=False).definer.generator

    def read(texts: list[Text]) -> None:
        tree = Tree(generator.network, generator.vocabulary)
        tree.after(texts, lambda _, log_probs: log_probs.argmax())

    read([warm])
    return timed(read, prompts).seconds


def _theirs(gguf: Path, warm: Text, prompts: list[Text]) -> float:
    with llama_server(gguf, 1) as server:
        server.replay([[Request(warm)]])
        cost = timed(server.replay, [[Request(prompt)] for prompt in prompts])
    require(cost.result == sum(map(len, prompts)), "the server did not read every token")
    return cost.seconds


def main(run: Run) -> None:
    results = []
    table("file", "llama.cpp, tokens a second")
    for name, files, each in (("360M", run.small_gguf, 8), ("3B", run.large_gguf, 2)):
        warm, *prompts = _prompts(run, run.size(each * cores(), 1))
        tokens, speeds = sum(map(len, prompts)), {}
        for file in files:
            speeds[file] = tokens / _theirs(file, warm, prompts)
            row(file.name, f"{speeds[file]:.1f}")
        best = max(speeds, key=speeds.get)
        work = f"reading {tokens:,} tokens, {name}, tokens a second; beside {best.name}"
        results.append((work, tokens / apart(_ours, name == "3B", warm, prompts), speeds[best]))
    comparisons()
    for work, ours, theirs in results:
        row(work, f"{ours:.1f}", f"{theirs:.1f}", *at_least(ours / theirs, 2.5))
