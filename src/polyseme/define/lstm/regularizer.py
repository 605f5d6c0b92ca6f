"""The dynamic regularizer of Noraset, Demeter and Downey (2018).

    loss = NLL + α Σₜ Σ_w p(w | hₜ) · clip(log P̂(w | c) − log P₀(w | c), ±2)

P̂ is counted on the model's recent samples and P₀ on the dictionary. The contexts c are the word
1, 2 or 3 places back being w, and the previous word.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from polyseme.define.lstm.examples import target_mask
from polyseme.define.lstm.layers import FREQUENT_TOKENS
from polyseme.define.lstm.lexicon import END

DISTANCES = (1, 2, 3)
_KEPT = 0.8
"""The weight of the earlier samples at each refresh."""
_SMOOTHING = 3.0
"""Added to both counts of a ratio, so that an event too rare to measure has a log-ratio near 0."""


def count_repeats(texts: Tensor) -> Tensor:
    """[distance, 2]: the tokens that differ from the one so far back, and those that repeat it.

    `texts` is [step, definition], padded with end marks.
    """
    counts = torch.zeros((len(DISTANCES), 2), device=texts.device)
    for index, distance in enumerate(DISTANCES):
        later, earlier = texts[distance:], texts[:-distance]
        counts[index] = (later == earlier)[later != END].long().bincount(minlength=2)
    return counts


class Regularizer(nn.Module):
    repeats: Tensor
    bigrams: Tensor
    """[previous, next] over the frequent tokens, with one more row and column for the others."""
    repeat_ratios: Tensor
    bigram_ratios: Tensor
    true_repeats: Tensor
    true_bigrams: Tensor

    def __init__(self, texts: Tensor, tokens: int) -> None:
        super().__init__()
        self.frequent = min(FREQUENT_TOKENS, tokens)
        counts = {"repeat": count_repeats(texts), "bigram": self._count_bigrams(texts)}
        for name, count in counts.items():
            shares = count / count.sum(1, keepdim=True).clamp(min=1)
            self.register_buffer(f"true_{name}s", shares, persistent=False)
            self.register_buffer(f"{name}s", torch.zeros_like(count))
            self.register_buffer(f"{name}_ratios", torch.zeros_like(count))

    def _previous(self, texts: Tensor) -> Tensor:
        return functional.pad(texts[:-1], (0, 0, 1, 0), value=END).clamp(max=self.frequent)

    def _count_bigrams(self, texts: Tensor) -> Tensor:
        size, previous = self.frequent + 1, self._previous(texts)
        pairs = previous * size + texts.clamp(max=self.frequent)
        pairs = pairs[(previous != END) | (texts != END)]
        return pairs.bincount(minlength=size * size).view(size, size).float()

    def refresh(self, samples: Tensor) -> None:
        """Take in new samples of the model, [step, definition]."""
        self.repeats = _KEPT * self.repeats + count_repeats(samples)
        self.bigrams = _KEPT * self.bigrams + self._count_bigrams(samples)
        self.repeat_ratios = _log_ratios(self.repeats, self.true_repeats)
        self.bigram_ratios = _log_ratios(self.bigrams, self.true_bigrams)

    def forward(self, log_probabilities: Tensor, texts: Tensor, columns: Tensor) -> Tensor:
        """The penalty before each token of `texts`, whose columns in the softmax are given."""
        p, needed = log_probabilities.exp(), target_mask(texts)
        ratios = self.bigram_ratios[:, :-1].to(p.dtype)[self._previous(texts)[needed]]
        penalty = (p[:, : self.frequent] * ratios).sum(1)
        placed = torch.zeros_like(texts).masked_scatter(needed, columns)
        earlier = torch.stack([placed.roll(distance, 0)[needed] for distance in DISTANCES], 1)
        reaches = needed.nonzero()[:, :1] >= torch.tensor(DISTANCES, device=texts.device)
        return penalty + (p.gather(1, earlier) * reaches * self.repeat_ratios[:, 1]).sum(1)


def _log_ratios(counts: Tensor, true_shares: Tensor) -> Tensor:
    expected = counts.sum(1, keepdim=True) * true_shares
    return ((counts + _SMOOTHING) / (expected + _SMOOTHING)).log().clamp(-2, 2)
