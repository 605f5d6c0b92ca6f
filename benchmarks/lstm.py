"""Training `gs`, beside the same network in a plain fp32 loop: random batches, a full softmax."""

import math
import resource
import time
from pathlib import Path

import cyclopts
import numpy as np
import torch
from torch.nn import functional

import polyseme
from polyseme.define.lstm.examples import written
from polyseme.define.lstm.settings import LstmSettings
from polyseme.define.lstm.trainer import Trainer, perplexity, usable
from polyseme.dictionary import read_dictionary
from polyseme.dictionary.splits import split, with_vectors


def every_step(stack: torch.nn.Module, arguments: tuple) -> tuple:
    """Makes an LSTM run over the whole padded batch, as a plain loop does."""
    steps, needed = arguments
    return steps, torch.ones_like(needed)


def plain_step(trainer: Trainer, chosen: np.ndarray) -> None:
    network, batch = trainer.network.train(), trainer.examples.batch(chosen, trainer.device)
    atom, _ = network.match(batch, 1.0)
    states = network.states(batch.word, batch.tokens)
    v = network.inputs(batch.word, atom, batch.pos, batch.spelling).expand(len(states), -1, -1)
    logits = network.logits(network.gate(states, v, network.gate.from_inputs(v)))
    targets = batch.tokens.masked_fill(~written(batch.tokens), -100)
    loss = functional.cross_entropy(logits.flatten(0, 1), targets.flatten())
    trainer.optimizer.zero_grad()
    loss.backward()
    trainer.optimizer.step()
    trainer.update_average()


def our_pass(trainer: Trainer, batches: list[np.ndarray], regularize: bool) -> float:
    start = time.perf_counter()
    for step, chosen in enumerate(batches):
        if regularize and step % trainer.refresh_steps == 0:
            trainer.refresh()
        trainer.step(chosen, 1.0, regularize=regularize)
    return time.perf_counter() - start


def main(*, model: Path | None = None, steps: int = 100, seed: int = 0) -> None:
    """Both sides start from the same weights and learn the same `steps` × 128 WordNet glosses."""
    source, settings = polyseme.load(model), LstmSettings()
    splits = with_vectors(split(read_dictionary()), source.space.rows.__contains__)
    glosses = usable(splits.train, settings, "training")
    random = np.random.default_rng(seed)
    chosen = random.permutation(len(glosses))[: steps * settings.batch]

    def start() -> Trainer:
        torch.manual_seed(seed)
        return Trainer.start(source.space, glosses, "gs", settings)

    ours = start()
    validation = ours.encode(usable(splits.validation, settings, "validation"))
    places = ours.encode([glosses[i] for i in chosen]).batches(settings.batch, random)
    batches = [chosen[batch] for batch in places]
    seconds = {"ours": our_pass(ours, batches, regularize=False)}
    perplexities = {"ours": perplexity(ours.average, validation)}
    warm = our_pass(ours, batches, regularize=False)
    regularized = our_pass(ours, batches, regularize=True)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20  # before the plain loop's

    plain = start()
    for stack in (plain.network.lstm, plain.network.matcher.encoder):
        stack.register_forward_pre_hook(every_step)
    began = time.perf_counter()
    for batch in np.array_split(chosen, math.ceil(len(chosen) / settings.batch)):
        plain_step(plain, batch)
    seconds["plain"] = time.perf_counter() - began
    perplexities["plain"] = perplexity(plain.average, validation)

    arithmetic = "bf16" if ours.bf16 else "fp32"
    print(
        f"{len(chosen):,} definitions, {len(ours.network.vectors):,} tokens in the vocabulary, "
        f"{torch.get_num_threads()} threads, ours in {arithmetic}"
    )
    for side in ("plain", "ours"):
        rate = len(chosen) / seconds[side]
        print(f"{side:<6}{rate:6.0f} definitions a second, perplexity {perplexities[side]:.1f}")
    print(f"speed: {seconds['plain'] / seconds['ours']:.1f} times (target: 8)")
    print(f"perplexity: {perplexities['ours'] / perplexities['plain'] - 1:+.1%} (target: 3%)")
    print(f"the regularizer, with its sampling: {regularized / warm - 1:+.0%} time (target: 25%)")
    print(f"peak memory: {peak:.1f} GB (target: 4)")


if __name__ == "__main__":
    cyclopts.run(main)
