"""The parts of the network: the LSTM stack, the character CNN, the gate and the output layer."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.nn import functional

from polyseme.define.lstm.lexicon import BLANK

FILTERS = {2: 10, 3: 30, 4: 40, 5: 40, 6: 40}
"""The number of filters of each width in the character CNN."""
FREQUENT = 1024
"""This many tokens have a learned output vector, and are in every sampled softmax."""

State = list[tuple[Tensor, Tensor]]
"""Each layer's hidden and cell state, both [1, definition, unit]."""


def small_embedding(rows: int, size: int) -> nn.Embedding:
    embedding = nn.Embedding(rows, size)
    nn.init.uniform_(embedding.weight, -0.05, 0.05)
    return embedding


class Stack(nn.Module):
    """A two-layer LSTM, with dropout between the layers."""

    def __init__(self, inputs: int, units: int, dropout: float) -> None:
        super().__init__()
        self.layers = nn.ModuleList([nn.LSTM(inputs, units), nn.LSTM(units, units)])
        self.dropout = dropout

    def forward(self, steps: Tensor, state: State | None = None) -> tuple[Tensor, State]:
        """[step, definition, input] to [step, definition, unit]."""
        after = []
        for index, layer in enumerate(self.layers):
            if index and self.training:
                # One mask for all steps: drawing a mask for each takes a tenth of the whole time.
                steps = steps * functional.dropout(torch.ones_like(steps[0]), self.dropout)
            steps, last = layer(steps, state[index] if state else None)
            after.append(last)
        return steps, after


class CharacterCnn(nn.Module):
    """The affix detector."""

    def __init__(self, letters: int, size: int) -> None:
        super().__init__()
        self.embedding = small_embedding(letters, size)
        self.filters = nn.ModuleList(nn.Conv1d(size, n, width) for width, n in FILTERS.items())

    def forward(self, spelling: Tensor) -> Tensor:
        """[word, place] to [word, feature], which is zero for a blank spelling."""
        letters = self.embedding(spelling).transpose(1, 2).contiguous()
        features = torch.cat([scan(letters).max(2).values for scan in self.filters], 1).tanh()
        return features * (spelling[:, :1] != BLANK)


class Gate(nn.Module):
    """Mixes the inputs v, which are the same at every step, into the LSTM's state h:

        z = σ(Wz [v; h] + bz)
        r = σ(Wr [v; h] + br)
        c = tanh(Wh [r ⊙ v; h] + bh)
        o = (1 − z) ⊙ h + z ⊙ c

    The matrices are stored by what they multiply, so that Wz v and Wr v are computed once.
    """

    def __init__(self, inputs: Mapping[str, int], units: int) -> None:
        super().__init__()
        self.inputs = dict(inputs)
        width = sum(inputs.values())
        self.from_inputs = nn.Linear(width, units + width)  # z, r
        self.from_state = nn.Linear(units, units + width, bias=False)  # z, r
        self.gated_to_candidate = nn.Linear(width, units)
        self.state_to_candidate = nn.Linear(units, units, bias=False)

    def columns(self, name: str) -> slice:
        """Where an input lies in v."""
        start = sum(list(self.inputs.values())[: list(self.inputs).index(name)])
        return slice(start, start + self.inputs[name])

    def shut(self, v: Tensor, name: str) -> Tensor:
        """v without one input: for `forward`, the same as r being 0 there."""
        without = v.clone()
        without[:, self.columns(name)] = 0
        return without

    def forward(self, h: Tensor, v: Tensor, projected: Tensor) -> Tensor:
        """`h` is [step, definition, unit], and `projected` is `from_inputs(v)`."""
        z, r = (self.from_state(h) + projected).sigmoid().split([h.shape[-1], v.shape[-1]], -1)
        c = (self.gated_to_candidate(r * v.to(r.dtype)) + self.state_to_candidate(h)).tanh()
        return torch.lerp(h.to(c.dtype), c, z)


class Output(nn.Module):
    """Scores a token by its fixed word vector, so a word can be written after few examples."""

    def __init__(self, tokens: int, dimensions: int, units: int) -> None:
        super().__init__()
        width = max(dimensions, units)  # short vectors are padded, or they would cap the rank
        self.project = nn.Linear(units, width, bias=False)
        self.frequent = nn.Parameter(torch.zeros(min(FREQUENT, tokens), width))
        self.bias = nn.Parameter(torch.zeros(tokens))
        nn.init.eye_(self.project.weight)

    def table(self, vectors: Tensor) -> Tensor:
        """[token, width], from the vectors of all tokens, or of the frequent and some others."""
        frequent, width = self.frequent.shape
        vectors = functional.pad(3 * vectors, (0, width - vectors.shape[1]))
        return torch.cat([vectors[:frequent] + self.frequent, vectors[frequent:]])

    def forward(self, gated: Tensor, table: Tensor, bias: Tensor) -> Tensor:
        return functional.linear(self.project(gated), table, bias)
