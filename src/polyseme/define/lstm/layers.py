"""The parts of the network: the LSTM stack, the character CNN, the gate and the output layer."""

from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import cast

import torch
from torch import Tensor, nn
from torch.nn import functional

from polyseme.define.lstm.lexicon import PAD

FILTERS = {2: 10, 3: 30, 4: 40, 5: 40, 6: 40}
"""The number of filters of each width in the character CNN."""
FREQUENT_TOKENS = 1024
"""This many tokens have a learned output vector, and are in every sampled softmax."""

_CELLS = 1024
"""Steps × rows in a call. Past this, malloc maps the workspace afresh, which triples the time."""

type State = list[tuple[Tensor, Tensor]]
"""Each layer's hidden and cell state, both [1, definition, unit]."""


def small_embedding(rows: int, size: int) -> nn.Embedding:
    embedding = nn.Embedding(rows, size)
    nn.init.uniform_(embedding.weight, -0.05, 0.05)
    return embedding


class StackedLstm(nn.Module):
    """A two-layer LSTM, with dropout between the layers."""

    def __init__(self, inputs: int, units: int, dropout: float) -> None:
        super().__init__()
        self.layers = nn.ModuleList([nn.LSTM(inputs, units), nn.LSTM(units, units)])
        self.units, self.dropout = units, dropout

    def forward(self, steps: Tensor, needed: Tensor) -> Tensor:
        """[step, definition, input] to [step, definition, unit]. Valid only where `needed`.

        Put the longest definitions first: then the others are dropped as they end.
        """
        size = steps.shape[1]
        # One mask for all steps: drawing a mask for each takes a tenth of the whole time.
        kept = functional.dropout(steps.new_ones(size, self.units), self.dropout, self.training)
        pieces, state = [], None
        for span, rows in _spans(needed):
            state = state and [(hidden[:, :rows], cell[:, :rows]) for hidden, cell in state]
            piece, state = self.advance(steps[span, :rows], state, kept[:rows])
            pieces.append(functional.pad(piece, (0, 0, 0, size - rows)))
        return torch.cat(pieces)

    def advance(
        self, steps: Tensor, state: State | None = None, kept: Tensor | None = None
    ) -> tuple[Tensor, State]:
        """The outputs for some steps of every row, and the state to go on from."""
        lower, first = self.layers[0](steps, state[0] if state else None)
        if kept is not None:
            lower = lower * kept.to(lower.dtype)
        upper, second = self.layers[1](lower, state[1] if state else None)
        return upper, [first, second]


def _spans(needed: Tensor) -> list[tuple[slice, int]]:
    """Runs of steps, each with the number of rows to compute.

    Each call of an LSTM has a fixed cost, so a run goes on until most of its rows have ended.
    """
    places = torch.arange(1, needed.shape[1] + 1, device=needed.device)
    rows, starts = (needed * places).amax(1).tolist(), [0]
    for step, count in enumerate(rows):
        width = rows[starts[-1]]
        thinned = width > 16 and count < 0.4 * width
        if count and (thinned or (step - starts[-1]) * width >= _CELLS):
            starts.append(step)
    return [(slice(start, stop), rows[start]) for start, stop in pairwise([*starts, len(rows)])]


class CharCnn(nn.Module):
    """A convolution over a word's letters, which detects affixes."""

    def __init__(self, letters: int, size: int) -> None:
        super().__init__()
        self.embedding = small_embedding(letters, size)
        self.filters = nn.ModuleList(nn.Conv1d(size, n, width) for width, n in FILTERS.items())

    def forward(self, spelling: Tensor) -> Tensor:
        """[word, place] to [word, feature], which is zero for a blank spelling."""
        # The alphabet is smaller than an embedding, so the filters are applied to its table first.
        table = self.embedding.weight
        letters = functional.one_hot(spelling, len(table)).transpose(1, 2).float().contiguous()
        filters = cast(Iterable[nn.Conv1d], self.filters)
        scans = (functional.conv1d(letters, table @ f.weight, f.bias) for f in filters)
        features = torch.cat([scan.max(2).values for scan in scans], 1).tanh()
        return features * (spelling[:, :1] != PAD)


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

    def ablate(self, v: Tensor, name: str) -> Tensor:
        """v without one input: for `forward`, the same as r being 0 there."""
        without = v.clone()
        without[:, self.columns(name)] = 0
        return without

    def forward(self, h: Tensor, v: Tensor, projected: Tensor) -> Tensor:
        """`h` is [..., unit], `v` is [..., input], and `projected` is `from_inputs(v)`."""
        z, r = (self.from_state(h) + projected).sigmoid().split([h.shape[-1], v.shape[-1]], -1)
        c = (self.gated_to_candidate(r * v.to(r.dtype)) + self.state_to_candidate(h)).tanh()
        return torch.lerp(h.to(c.dtype), c, z)


class OutputLayer(nn.Module):
    """Scores a token by its fixed word vector, so a word can be written after few examples."""

    def __init__(self, tokens: int, dimensions: int, units: int) -> None:
        super().__init__()
        width = max(dimensions, units)  # short vectors are padded, or they would cap the rank
        self.project = nn.Linear(units, width, bias=False)
        self.frequent = nn.Parameter(torch.zeros(min(FREQUENT_TOKENS, tokens), width))
        self.bias = nn.Parameter(torch.zeros(tokens))
        nn.init.eye_(self.project.weight)

    def table(self, vectors: Tensor) -> Tensor:
        """[token, width], from the vectors of all tokens, or of the frequent and some others."""
        frequent, width = self.frequent.shape
        vectors = functional.pad(3 * vectors, (0, width - vectors.shape[1]))
        return torch.cat([vectors[:frequent] + self.frequent, vectors[frequent:]])

    def forward(self, gated: Tensor, table: Tensor, bias: Tensor) -> Tensor:
        return functional.linear(self.project(gated), table, bias)
