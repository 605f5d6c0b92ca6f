"""Many words on the small model, beside llama.cpp's server with the same prompts.

Our side is all of `define_many`. The server gets only the language model's requests, and the
cheaper job wherever it cannot do ours:

- For a beam search it writes one greedy text, as long as our best one.
- For the probabilities of some choices, or of a prompt's own tokens, it reads the prompt and
  predicts one token.
- It gets each batch's distinct prompts at once and sorted, which is best for its prefix cache,
  though some of them depend on the answers to others.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import batched, chain, groupby

import polyseme
from benchmarks.inputs import WARM, Run
from benchmarks.measure import apart, require, timed
from benchmarks.replay import Chain, Request, llama_server
from benchmarks.report import at_least, comparisons, duration, row
from polyseme.engine.generator import Generator

_SHARED = 4  # prompts that agree in so many first tokens go to one slot


@dataclass(frozen=True)
class _Recorder(Generator):
    asked: list[tuple[Sequence[str], str | None]] = field(default_factory=list)
    """The pieces of each prompt, and any text that was written after it."""

    def choose(self, prompts: Sequence[str], choices: Sequence[str]):
        self.asked.extend([([prompt], None) for prompt in prompts])
        return super().choose(prompts, choices)

    def complete(self, prompts: Sequence[str], *settings):
        found = super().complete(prompts, *settings)
        pairs = zip(prompts, found, strict=True)
        self.asked.extend([([prompt], own[0][0] if own else None) for prompt, own in pairs])
        return found

    def score(self, texts: Sequence[tuple[str, ...]]):
        self.asked.extend([(pieces[:-1], None) for pieces in texts])  # the last is one token
        return super().score(texts)

    def requests(self) -> Iterator[Request]:
        """What was asked since the last call."""
        while self.asked:
            pieces, text = self.asked.pop()
            prompt = (self.first, *chain(*map(self.ids, pieces)))
            yield Request(prompt, len(self.ids(f" {text}")) + 1 if text else 1)


def _chains(requests: Iterable[Request]) -> list[Chain]:
    alike = groupby(sorted(set(requests)), lambda request: request.prompt[:_SHARED])
    return [list(own) for _, own in alike]


def _ours(words: list[str]) -> tuple[float, list[Chain]]:
    model = polyseme.load(cache=False)
    model.define(WARM)
    recorder = _Recorder(**vars(model.definer.generator))
    model.definer = replace(model.definer, generator=recorder)
    seconds, chains = 0, []
    for batch in batched(words, model.pipeline.backend.batch_size, strict=False):
        cost = timed(list, model.define_many(batch))
        require(any(entry.definitions for entry in cost.result), f"{batch} are undefined")
        seconds += cost.seconds
        chains += _chains(recorder.requests())
    return seconds, chains


def main(run: Run) -> None:
    words, gguf = run.draw(run.size(run.words, 2)), run.small_gguf[0]
    ours, chains = apart(_ours, words)
    with llama_server(gguf, run.slots, unified=True) as server:
        server.replay([[Request(chains[-1][0].prompt[:_SHARED], 2)]])
        theirs = timed(server.replay, chains)
    comparisons()
    work = f"{len(words)} words; beside llama.cpp's server, {gguf.name}, {run.slots} slots"
    row(work, duration(ours), duration(theirs.seconds), *at_least(theirs.seconds / ours, 3))
    row("requests a word", "", f"{sum(map(len, chains)) / len(words):.0f}", "", "")
    row("tokens a word", "", f"{theirs.result / len(words):.0f}", "", "")
