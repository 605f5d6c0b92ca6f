"""One glossary term in a whole process, beside llama.cpp's server started cold.

The server's time runs from its start to its last answer. It gets only the language model's
requests, and reads the instructions once. Both sides' weights are in the page cache.
"""

import time
from pathlib import Path

from benchmarks.inputs import Run
from benchmarks.measure import apart, command, require
from benchmarks.parts.glossary import Recording, draw_terms, manual_model, record
from benchmarks.replay import llama_server
from benchmarks.report import at_least, comparisons, duration, row


def _theirs(gguf: Path, asked: Recording) -> float:
    with gguf.open("rb") as file:
        while file.read(1 << 24):
            pass
    start = time.perf_counter()
    with llama_server(gguf, len(asked.chains)) as server:
        server.share(asked.opening)
        server.replay(asked.chains)
        return time.perf_counter() - start


def main(run: Run) -> None:
    folder, gguf, (term,) = manual_model(run), run.large_gguf[0], draw_terms(run, 1)
    asked = apart(record, folder, [term])
    ours = command("define", "--model", folder, term, "--no-cache")
    require(" 1. " in ours.result, f"{term} is undefined")
    theirs = _theirs(gguf, asked)
    comparisons()
    work = f"`define --model M '{term}'`; beside llama.cpp's server started cold, {gguf.name}"
    row(work, ours, duration(theirs), *at_least(theirs / ours.seconds, 1.5))
