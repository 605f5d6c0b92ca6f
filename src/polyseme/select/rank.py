"""Selection by small logistic models, fitted on labelled candidates by scripts/fit_ranker.py."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np

from polyseme.entries import Candidate, Definition, Floats
from polyseme.select import signals
from polyseme.senses.queries import Query

WEIGHTS = Path(__file__).with_name("ranker.json")
POOLED_WEIGHTS = Path(__file__).with_name("pooled-ranker.json")
"""For the drafts of both language models, once the large one has judged them."""

Mode = Literal["word", "hidden", "usage"]


def mode_of(query: Query) -> Mode:
    """What the definer was shown, which decides the signals that exist and what they are worth."""
    return "hidden" if query.hide_word else "usage" if query.usages else "word"


@dataclass(frozen=True)
class Logistic:
    bias: float
    weights: Mapping[str, float]

    def __call__(self, found: signals.Signals) -> Floats:
        total = self.bias + sum(weight * found[name] for name, weight in self.weights.items())
        return 1 / (1 + np.exp(-np.asarray(total)))


@dataclass(frozen=True)
class Ranker:
    quality: Logistic
    """The expected score of a candidate."""
    sameness: Logistic
    """The chance that two right candidates define one sense."""
    least_novelty: float
    """A definition must be this likely to add a sense to those already chosen."""
    least_confidence: float

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        models = {name: Logistic(**data[name]) for name in ("quality", "sameness")}
        return cls(**{**data, **models})

    def select(self, candidates: Sequence[Candidate], keep_all: bool = False) -> list[Definition]:
        """The best candidate of each sense. The surest leads, common senses follow, and doubtful
        ones come last.
        """
        if not candidates:
            return []
        confidence = self.quality(signals.of_each(candidates))
        same = self.sameness(signals.of_pairs(candidates))
        # The best is always given: a doubtful definition that says so beats none.
        sure = self._extend([int(confidence.argmax())], confidence, same, self.least_confidence)
        chosen = self._extend(sure, confidence, same, 0)
        groups = {best: [candidates[best]] for best in chosen}
        for place in np.argsort(-confidence, kind="stable").tolist():
            twin = max(chosen, key=same[place].__getitem__)
            if place not in groups and same[place, twin] > 0.5:
                groups[twin].append(candidates[place])
        order = sure[:1] + sorted(sure[1:], key=lambda b: -confidence[b] * _commonness(groups[b]))
        order += sorted(chosen[len(sure) :] if keep_all else (), key=lambda b: -confidence[b])
        return [Definition.of(groups[best], round(float(confidence[best]), 3)) for best in order]

    def _extend(self, chosen: list[int], confidence: Floats, same: Floats, bar: float) -> list[int]:
        """Keep adding the candidate that is likeliest to be both right and new."""
        while True:
            novelty = np.prod(1 - same[:, chosen], axis=1)
            novelty[chosen] = 0
            gain = confidence * novelty * (confidence >= bar) * (novelty >= self.least_novelty)
            if not gain.any():
                return chosen
            chosen = [*chosen, int(gain.argmax())]


def _commonness(group: Sequence[Candidate]) -> float:
    """How much of the vector speaks for a sense."""
    return sum(c.signals["weight"] ** 2 * np.exp(c.signals["pos_chance"]) for c in group)


@cache
def load_ranker(mode: Mode, weights: Path = WEIGHTS) -> Ranker:
    return Ranker.from_json(json.loads(weights.read_bytes())[mode])
