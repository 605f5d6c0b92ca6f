"""DEFINE. The paper's variants are this one network with parts left out."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from polyseme.define.lstm.examples import Batch, target_mask
from polyseme.define.lstm.layers import (
    FILTERS,
    CharCnn,
    Gate,
    OutputLayer,
    StackedLstm,
    small_embedding,
)
from polyseme.define.lstm.lexicon import END, UNKNOWN_LETTER, Lexicon
from polyseme.define.lstm.matcher import Matcher, gumbel_softmax, one_hot_argmax
from polyseme.define.lstm.settings import LstmSettings
from polyseme.entries import PARTS_OF_SPEECH

MULTI_SENSE = ("gs", "stgs", "heu")
FEATURE_DROPOUT = 0.05
"""How often training hides the spelling or the part of speech, as a query may."""


class Network(nn.Module):
    vectors: Tensor
    """[token, dimension]: fixed, of length 1."""
    frequency: Tensor
    """[token]: each token's share of the training text."""

    def __init__(self, name: str, settings: LstmSettings, lexicon: Lexicon, dimensions: int):
        super().__init__()
        self.name, self.settings, self.lexicon = name, settings, lexicon
        self.multi_sense = name in MULTI_SENSE
        self.scale = dimensions**0.5  # makes the values of a unit vector about 1 in size
        tokens, units = len(lexicon.tokens), settings.units
        self.register_buffer("vectors", torch.zeros(tokens, dimensions))
        self.register_buffer("frequency", torch.zeros(tokens))
        inputs = {"word": dimensions}
        self.pos = self.characters = self.matcher = None
        if self.multi_sense:
            inputs["atom"] = dimensions
        if self.multi_sense and settings.pos:
            inputs["part of speech"] = units
            self.pos = small_embedding(len(PARTS_OF_SPEECH) + 1, units)
        if settings.characters:
            inputs["characters"] = sum(FILTERS.values())
            self.characters = CharCnn(UNKNOWN_LETTER + 1 + len(lexicon.letters), units)
        if name in ("gs", "stgs"):
            self.matcher = Matcher(dimensions, units, settings.dropout)
        self.lstm = StackedLstm(dimensions, units, settings.dropout)
        self.gate = Gate(inputs, units)
        self.output = OutputLayer(tokens, dimensions, units)

    @torch.no_grad()
    def initialise(self, vectors: Tensor, counts: Tensor) -> None:
        """Initialise the output to favour frequent words, and those near the word and its atom."""
        self.vectors.copy_(vectors)
        self.frequency.copy_((counts + 1) / (counts + 1).sum())
        self.output.bias.copy_(self.frequency.log() - self.frequency.log().mean())
        for name in self.gate.inputs.keys() & {"word", "atom"}:
            block = self.gate.gated_to_candidate.weight[:, self.gate.columns(name)]
            block.copy_(0.5 * torch.eye(*block.shape))

    def embed(self, tokens: Tensor) -> Tensor:
        return self.scale * functional.embedding(tokens, self.vectors)

    def match(self, batch: Batch, tau: float) -> tuple[Tensor, Tensor]:
        """The atom for each definition, [definition, dimension], and MATCH's logits.

        Training samples the atom. Otherwise it is the likeliest one, since a query has one atom.
        """
        if self.matcher is None:
            return batch.atoms[:, 0], torch.zeros_like(batch.atoms[..., 0])
        rarity = 1e-3 / (1e-3 + self.frequency[batch.tokens])
        logits = self.matcher(batch.tokens, self.embed(batch.tokens), rarity, batch.atoms)
        if self.training:
            weights = gumbel_softmax(logits, tau, straight_through=self.name == "stgs")
        else:
            weights = one_hot_argmax(logits)
        return (weights[..., None] * batch.atoms).sum(1), logits

    def inputs(self, word: Tensor, atom: Tensor, pos: Tensor, spelling: Tensor) -> Tensor:
        """The gate's v = [word; atom; part of speech; characters], [definition, input]."""
        parts = [self.scale * word]
        if self.multi_sense:
            parts.append(self.scale * atom)
        if self.pos is not None:
            parts.append(10 * self.pos(pos * self._shown(pos)))
        if self.characters is not None:
            parts.append(self.characters(spelling * self._shown(pos)[:, None]))
        # Without dropout here, the gate learns the training definitions by heart in three epochs.
        return functional.dropout(torch.cat(parts, 1), 0.6 * self.settings.dropout, self.training)

    def _shown(self, like: Tensor) -> Tensor:
        return torch.rand(len(like), device=like.device) >= FEATURE_DROPOUT * self.training

    def prompt(self, word: Tensor) -> Tensor:
        """(word, </s>), which the LSTM reads before it writes: [2, definition, dimension]."""
        word = functional.dropout(word, self.settings.dropout, self.training)
        return self.scale * torch.stack([word, self.vectors[END].expand_as(word)])

    def states(self, word: Tensor, tokens: Tensor) -> Tensor:
        """The LSTM's h before each token of some texts, [step, definition, unit]."""
        steps, needed = torch.cat([self.prompt(word), self.embed(tokens[:-1])]), target_mask(tokens)
        return self.lstm(steps, torch.cat([needed[:1], needed]))[1:]

    def forward(self, batch: Batch, tau: float = 1.0) -> tuple[Tensor, Tensor]:
        """The gate's output before each of `batch.targets`, [target, unit], and MATCH's logits."""
        atom, logits = self.match(batch, tau)
        v = self.inputs(batch.word, atom, batch.pos, batch.spelling)
        projected = self.gate.from_inputs(v)
        steps, owners = target_mask(batch.tokens).nonzero().T
        # index_select, because the gradient of plain indexing is several times slower.
        h = self.states(batch.word, batch.tokens).flatten(0, 1)
        h = h.index_select(0, steps * len(v) + owners)
        v, projected = (each.index_select(0, owners) for each in (v.to(projected.dtype), projected))
        return self.gate(h, v, projected), logits

    def logits(self, gated: Tensor) -> Tensor:
        """The scores of all tokens."""
        return self.output(gated, self.output.table(self.vectors), self.output.bias)
