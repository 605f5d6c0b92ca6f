"""The learned MATCH: which of a word's atoms a definition is about."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from polyseme.define.lstm.layers import StackedLstm
from polyseme.define.lstm.lexicon import END


def temperature(epoch: int) -> float:
    """τ, with epochs counted from 0."""
    return max(0.3, 0.9**epoch)


class Matcher(nn.Module):
    def __init__(self, dimensions: int, units: int, dropout: float) -> None:
        super().__init__()
        self.encoder = StackedLstm(dimensions, units, dropout)
        self.project = nn.Linear(units, dimensions)
        self.shortcut = nn.Parameter(torch.tensor(10.0))

    def forward(self, tokens: Tensor, embedded: Tensor, rarity: Tensor, atoms: Tensor) -> Tensor:
        """The logits π, [definition, slot]. `tokens` and `rarity` are [step, definition]."""
        text = tokens != END
        states = self.encoder(embedded[:-1], text[:-1])  # the last step holds only end marks
        last = states[text.sum(0) - 1, torch.arange(len(atoms), device=atoms.device)]
        # The sum of the rarer words' vectors gives a fair match before the encoder has learned.
        gist = functional.normalize((embedded * (rarity * text)[..., None]).sum(0), dim=1)
        meaning = self.project(last).float() + self.shortcut * gist
        logits = (atoms * meaning[:, None]).sum(2)
        # Finite, so that a word with no atom at all gets a mean of zeros, and no NaN.
        return logits.masked_fill(~atoms.any(2), -1e4)


def gumbel_softmax(logits: Tensor, tau: float, *, straight_through: bool) -> Tensor:
    """y = softmax((π + g) / τ) with g = −log(−log u), in fp32 and clamped so as to stay finite."""
    uniform = torch.rand_like(logits, dtype=torch.float32).clamp(1e-6, 1 - 1e-6)
    soft = ((logits - (-uniform.log()).log()) / tau).softmax(1)
    return one_hot_argmax(soft) + (soft - soft.detach()) if straight_through else soft


def one_hot_argmax(scores: Tensor) -> Tensor:
    return functional.one_hot(scores.argmax(1), scores.shape[1]).to(scores.dtype)
