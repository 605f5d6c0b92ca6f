"""Traces for inspecting a trained network: MATCH's weights and the gate's inputs."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

from polyseme.define.lstm.lexicon import END
from polyseme.define.lstm.network import Network
from polyseme.entries import Gloss, Sense
from polyseme.files.stored import reading

_GLOSSES = "matching.json"
_WEIGHTS = "matching.safetensors"


@dataclass(frozen=True)
class MatchTrace:
    """How the weights of one training definition over its word's atoms changed."""

    word: str
    text: str
    senses: Sequence[Sense]
    weights: list[list[float]]
    """[epoch, sense]: softmax(π / τ), without the Gumbel noise."""


@dataclass(frozen=True)
class GateTrace:
    """What each input of the gate did for each token of a generated definition."""

    word: str
    sense: Sense | None
    tokens: list[str]
    contributions: dict[str, list[float]]
    """For each input and token: how far its log-probability falls when r shuts that input out."""


def write_matching(folder: Path, glosses: Sequence[Gloss], weights: Tensor) -> None:
    (folder / _GLOSSES).write_text(json.dumps([(g.word, g.text) for g in glosses]), "utf-8")
    save_file({"weights": weights}, folder / _WEIGHTS)


def read_matching(folder: Path, word: str, senses: Sequence[Sense]) -> list[MatchTrace]:
    """A trace for each training definition of a word."""
    with reading(folder):
        glosses = json.loads((folder / _GLOSSES).read_bytes())
        weights = load_file(folder / _WEIGHTS)["weights"][..., : len(senses)].double()
    traces = []
    for index, (headword, text) in enumerate(glosses):
        if headword.casefold() == word.casefold():
            own = weights[:, index]
            seen = own[~own.isnan().any(1)]  # a time limit can cut the last epoch short
            traces.append(MatchTrace(word, text, senses, seen.round(decimals=3).tolist()))
    return traces


@torch.no_grad()
def contributions(
    network: Network, word: Tensor, v: Tensor, tokens: Sequence[int]
) -> dict[str, list[float]]:
    """`GateTrace.contributions` for one row of inputs, and for its tokens and the end mark."""
    targets = torch.tensor([*tokens, END])[:, None]
    states = network.states(word, targets)
    projected = network.gate.from_inputs(v)

    def log_probabilities(passed: Tensor) -> Tensor:
        logits = network.logits(network.gate(states, passed, projected))[:, 0]
        return logits.log_softmax(1).gather(1, targets)[:, 0].double()

    whole = log_probabilities(v)
    return {
        name: (whole - log_probabilities(network.gate.ablate(v, name))).round(decimals=3).tolist()
        for name in network.gate.inputs
    }
