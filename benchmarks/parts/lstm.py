"""Training `gs`, beside the same network in a plain fp32 loop: random batches, a full softmax."""

from dataclasses import replace

import numpy as np
import torch
from torch.nn import functional

import polyseme
from benchmarks.inputs import Run
from benchmarks.measure import apart, timed
from benchmarks.report import at_least, at_most, comparisons, duration, memory, row
from polyseme.define.lstm.examples import target_mask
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
    targets = batch.tokens.masked_fill(~target_mask(batch.tokens), -100)
    loss = functional.cross_entropy(logits.flatten(0, 1), targets.flatten())
    trainer.optimizer.zero_grad()
    loss.backward()
    trainer.optimizer.step()
    trainer.update_average()


def our_pass(trainer: Trainer, batches: list[np.ndarray], regularize: bool) -> None:
    for step, chosen in enumerate(batches):
        if regularize and step % trainer.refresh_steps == 0:
            trainer.refresh()
        trainer.step(chosen, 1.0, regularize=regularize)


def compare(run: Run) -> None:
    """Both sides start from the same weights, and learn the same WordNet glosses."""
    steps, source, settings = run.size(100, 2), polyseme.load(run.model), LstmSettings()
    splits = with_vectors(split(read_dictionary()), source.space.rows.__contains__)
    if run.quick:
        splits = replace(splits, train=splits.train[:1000], validation=splits.validation[:100])
    glosses = usable(splits.train, settings, "training")
    random = np.random.default_rng(run.seed)
    chosen = random.permutation(len(glosses))[: steps * settings.batch]

    def start() -> Trainer:
        torch.manual_seed(run.seed)
        return Trainer.start(source.space, glosses, "gs", settings)

    ours = start()
    validation = ours.encode(usable(splits.validation, settings, "validation"))
    places = ours.encode([glosses[i] for i in chosen]).batches(settings.batch, random)
    batches = [chosen[batch] for batch in places]
    first = timed(our_pass, ours, batches, False)
    our_perplexity = perplexity(ours.average, validation)
    warm, regularized = timed(our_pass, ours, batches, False), timed(our_pass, ours, batches, True)

    plain = start()
    for stack in (plain.network.lstm, plain.network.matcher.encoder):
        stack.register_forward_pre_hook(every_step)
    theirs = timed(lambda: [plain_step(plain, batch) for batch in np.array_split(chosen, steps)])
    perplexities = our_perplexity, perplexity(plain.average, validation)

    percent = "{:+.1%}".format
    comparisons()
    row(
        f"training `gs` in {'bf16' if ours.bf16 else 'fp32'} on {len(chosen):,} definitions with "
        f"{len(ours.network.vectors):,} tokens, definitions a second; beside a plain fp32 loop",
        *(f"{len(chosen) / side.seconds:,.0f}" for side in (first, theirs)),
        *at_least(theirs.seconds / first.seconds, 8),
    )
    excess = at_most(perplexities[0] / perplexities[1] - 1, 0.03, percent)
    row("validation perplexity", *(f"{value:.1f}" for value in perplexities), *excess)
    times = duration(regularized.seconds), duration(warm.seconds)
    added = at_most(regularized.seconds / warm.seconds - 1, 0.25, percent)
    row("with the regularizer; beside without", *times, *added)
    row("peak memory", "", "", *at_most(regularized.megabytes, 4000, memory))


def main(run: Run) -> None:
    apart(compare, run)
