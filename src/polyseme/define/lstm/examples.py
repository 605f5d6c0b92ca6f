"""A dictionary as arrays, and its batches."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from torch import Tensor

from polyseme.atoms.space import Space
from polyseme.define.lstm.lexicon import END, Lexicon, definition_tokens
from polyseme.entries import PARTS_OF_SPEECH, Floats, Gloss, Ints
from polyseme.senses.match import match_atom

NO_ATOM = -1
_GOLDEN = (5**0.5 - 1) / 2


def pos_id(pos: str | None) -> int:
    """0 stands for a part of speech that is not known."""
    return PARTS_OF_SPEECH.index(pos) + 1 if pos in PARTS_OF_SPEECH else 0


def atom_vectors(space: Space, atoms: Ints) -> Floats:
    """The vectors of atoms, with zeros for `NO_ATOM`."""
    return space.atoms[atoms] * (atoms != NO_ATOM)[..., None]


def target_mask(tokens: Tensor) -> Tensor:
    """[step, definition]: true for every token that is not padding."""
    return torch.cat([torch.ones_like(tokens[:1]), tokens[:-1]]) != END


@dataclass(frozen=True)
class Batch:
    word: Tensor
    """[definition, dimension]"""
    atoms: Tensor
    """[definition, slot, dimension]: the atoms to choose from; zeros in an empty slot."""
    pos: Tensor
    """[definition]"""
    spelling: Tensor
    """[definition, place]"""
    tokens: Tensor
    """[step, definition]: the text, then end marks."""

    @property
    def targets(self) -> Tensor:
        """[target]: the tokens to predict, step by step, with no padding."""
        return self.tokens[target_mask(self.tokens)]


@dataclass(frozen=True, eq=False)
class Examples:
    space: Space
    glosses: Sequence[Gloss]
    rows: Ints
    """[example]"""
    atoms: Ints
    """[example, slot]"""
    pos: Ints
    """[example]"""
    spelling: Ints
    """[example, place]"""
    tokens: Ints
    """[example, step]"""
    lengths: Ints
    """[example]: with the end mark."""

    @classmethod
    def encode(
        cls, space: Space, glosses: Sequence[Gloss], lexicon: Lexicon, *, heuristic: bool = False
    ) -> Self:
        """With `heuristic`, each definition keeps only the atom that HEU matches it with."""
        texts = [lexicon.encode(definition_tokens(gloss.text)) for gloss in glosses]
        lengths = np.array([len(text) + 1 for text in texts])
        rows = np.array([space.row(gloss.word) for gloss in glosses])
        tokens = np.full((len(texts), lengths.max()), END)
        atoms = np.full((len(texts), space.code_atoms.shape[1]), NO_ATOM)
        for index, (row, text) in enumerate(zip(rows, texts, strict=True)):
            tokens[index, : len(text)] = text
            own, _ = space.sense_atoms(row)
            if heuristic and len(own):
                own = own[[match_atom(space, row, glosses[index].text) or 0]]
            atoms[index, : len(own)] = own
        pos = np.array([pos_id(gloss.pos) for gloss in glosses])
        spelling = np.array([lexicon.spell(gloss.word) for gloss in glosses])
        return cls(space, glosses, rows, atoms, pos, spelling, tokens, lengths)

    def __len__(self) -> int:
        return len(self.rows)

    def counts(self, tokens: int) -> Tensor:
        """[token]: how often each occurs in the definitions."""
        mask = np.arange(self.tokens.shape[1]) < self.lengths[:, None]
        return torch.from_numpy(np.bincount(self.tokens[mask], minlength=tokens))

    def batch(self, chosen: Ints, device: torch.device) -> Batch:
        arrays = (
            self.space.vectors[self.rows[chosen]],
            atom_vectors(self.space, self.atoms[chosen]),
            self.pos[chosen],
            self.spelling[chosen],
            self.tokens[chosen, : self.lengths[chosen].max()].T,
        )
        return Batch(*(torch.tensor(np.ascontiguousarray(a), device=device) for a in arrays))

    def batches(self, size: int, random: np.random.Generator) -> list[Ints]:
        """One epoch of batches, each with a fair share of every length, and the longest first."""
        order = np.argsort(random.random(len(self)) - self.lengths)
        count = math.ceil(len(self) / size)
        return [order[first::count] for first in random.permutation(count)]

    def buckets(self, size: int, random: np.random.Generator) -> list[Ints]:
        """One epoch of batches, each of nearly one length, which is faster but noisier.

        A run of short batches would teach the network to stop early. Stepping through the lengths
        by the golden ratio puts short and long ones in every few steps, which Adam averages.
        """
        order = np.argsort(self.lengths + random.random(len(self)))
        batches = np.split(order, range(size, len(self), size))
        turns = (np.arange(len(batches)) * _GOLDEN + random.random()) % 1
        return [batches[rank] for rank in turns.argsort().argsort()]
