"""One step of training, and the exact perplexity that measures it."""

import copy
import math
from collections.abc import Sequence
from typing import Self

import numpy as np
import torch
from torch import Tensor

from polyseme.atoms.space import Space
from polyseme.define.lstm.examples import Examples
from polyseme.define.lstm.lexicon import Lexicon, definition_tokens
from polyseme.define.lstm.network import Network
from polyseme.define.lstm.regularizer import Regularizer
from polyseme.define.lstm.search import sample
from polyseme.define.lstm.settings import LstmSettings
from polyseme.define.lstm.softmax import sampled_log_probabilities
from polyseme.engine.hardware import fastest_device
from polyseme.entries import Gloss, Ints
from polyseme.errors import InputError, ModelError

REFRESH_STEPS = 50
"""The regularizer gets new samples this often, and at least four times an epoch."""
SAMPLED_SHARE = 0.08
"""Samples drawn for each definition trained on."""


def usable(glosses: Sequence[Gloss], settings: LstmSettings, purpose: str) -> list[Gloss]:
    """The glosses that are neither empty nor too long."""
    kept = [g for g in glosses if 0 < len(definition_tokens(g.text)) <= settings.max_tokens]
    if not kept:
        raise InputError(
            f"none of the {len(glosses)} {purpose} definitions has 1 to {settings.max_tokens} "
            "tokens; raise --lstm.max-tokens or pass a larger dictionary"
        )
    return kept


def encode(network: Network, space: Space, glosses: Sequence[Gloss]) -> Examples:
    return Examples.encode(space, glosses, network.lexicon, heuristic=network.name == "heu")


@torch.no_grad()
def perplexity(network: Network, examples: Examples) -> float:
    """Per token, with the end mark, by the full softmax and given each text's matched atom."""
    network.eval()
    loss = 0.0
    for chosen in examples.buckets(64, np.random.default_rng(0)):
        batch = examples.batch(chosen, network.vectors.device)
        logits = network.logits(network(batch)[0]).float()
        loss += float(torch.nn.functional.cross_entropy(logits, batch.targets, reduction="sum"))
    return float(torch.tensor(loss / examples.lengths.sum()).exp())


class Trainer:
    def __init__(self, network: Network, examples: Examples) -> None:
        self.device, fastest = fastest_device()
        self.network, self.examples = network.to(self.device), examples
        self.settings = settings = network.settings
        self.bf16 = settings.bf16 and fastest == torch.bfloat16
        self.optimizer = torch.optim.Adam(network.parameters(), settings.learning_rate, fused=True)
        self.average = copy.deepcopy(self.network).requires_grad_(False)
        """A running mean of the weights, without the last steps' noise. This is what is kept."""
        self.regularizer = None
        if settings.regularizer and network.multi_sense:
            texts = torch.from_numpy(examples.tokens).T
            self.regularizer = Regularizer(texts, len(network.vectors)).to(self.device)
        self.refresh_steps = min(REFRESH_STEPS, math.ceil(len(examples) / settings.batch / 4))
        # A fixed divisor: a mean over a bucket would weigh the tokens of short texts more.
        self.tokens_per_step = settings.batch * float(examples.lengths.mean())

    @classmethod
    def start(
        cls, space: Space, glosses: Sequence[Gloss], name: str, settings: LstmSettings
    ) -> Self:
        """An untrained network, with its vocabulary from the glosses."""
        lexicon = Lexicon.collect(
            (definition_tokens(gloss.text) for gloss in glosses),
            (gloss.word for gloss in glosses),
            settings.vocabulary,
        )
        network = Network(name, settings, lexicon, space.atoms.shape[1])
        examples = encode(network, space, glosses)
        vectors = torch.from_numpy(lexicon.vectors(space))
        network.initialise(vectors, examples.counts(len(vectors)))
        return cls(network, examples)

    def encode(self, glosses: Sequence[Gloss]) -> Examples:
        return encode(self.network, self.examples.space, glosses)

    def autocast(self) -> torch.autocast:
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self.bf16)

    def step(self, chosen: Ints, tau: float, *, regularize: bool) -> tuple[float, Tensor]:
        """One optimiser step. Returns their summed NLL and MATCH's noiseless weights."""
        self.network.train()
        batch = self.examples.batch(chosen, self.device)
        with self.autocast():
            gated, match = self.network(batch, tau)
            log_p, columns = sampled_log_probabilities(self.network, gated, batch.targets)
        loss = nll = -log_p.gather(1, columns[:, None]).float().sum()
        if regularize and self.regularizer is not None:
            penalty = self.regularizer(log_p, batch.tokens, columns).float().sum()
            loss = nll + self.settings.regularizer_weight * penalty
        if not loss.isfinite():
            raise ModelError(
                f"training stopped because the loss became {loss.item()}; "
                "lower --lstm.learning-rate, or pass --lstm.no-bf16"
            )
        self.optimizer.zero_grad()
        (loss / self.tokens_per_step).backward()
        self.optimizer.step()
        self.update_average()
        return nll.item(), (match.detach() / tau).softmax(1)

    @torch.no_grad()
    def update_average(self) -> None:
        # The mean reaches back over about the last tenth of the steps so far.
        steps = float(self.optimizer.state[self.network.output.bias]["step"])
        for mean, now in zip(self.average.parameters(), self.network.parameters(), strict=True):
            mean.lerp_(now, 10 / (steps + 9))

    @torch.no_grad()
    def refresh(self) -> None:
        """Update the regularizer's statistics with new samples from the model."""
        if self.regularizer is None:
            return
        self.network.eval()
        size = max(64, round(SAMPLED_SHARE * self.refresh_steps * self.settings.batch))
        batch = self.examples.batch(torch.randint(len(self.examples), (size,)).numpy(), self.device)
        with self.autocast():
            atom, _ = self.network.match(batch, 1.0)
            v = self.network.inputs(batch.word, atom, batch.pos, batch.spelling)
            samples = sample(self.network, batch.word, v)
        self.regularizer.refresh(samples)
