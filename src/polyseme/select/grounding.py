"""Selection among drafts from passages: keep what the documents, or common knowledge, bear out.

The confidence is a logistic model, fitted on graded drafts by scripts/fit_grounding.py.
"""

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from polyseme.entries import Basis, Candidate, Definition
from polyseme.select.rank import Logistic
from polyseme.select.signals import Signals

WEIGHTS = Path(__file__).with_name("grounding.json")

MIN_COVERAGE = 0.35
"""A draft rests on its passages if they have this share of its content."""
MIN_AGREEMENT = 0.55
"""A term is well known if its drafts with and without passages have this cosine."""
MIN_VERDICT = -0.75
"""The log-odds that the passages say what a draft says, under which it is never kept."""
MIN_CONFIDENCE, MIN_KNOWN_CONFIDENCE = 0.5, 0.25
"""The second is for a well-known term, whose doubtful drafts are vague more often than wrong."""
MIN_LATER_COVERAGE, MIN_LATER_VERDICT = 0.65, 1.0
"""A further sense must plainly rest on passages of its own."""
FIRST_SENSE_LEAD = 0.15
"""What the sense of the best passage is ahead by, in confidence and in its share of the uses."""
SAME_SENSE = 0.55  # cosine
CIRCULAR_CONFIDENCE = 0.15
FORMAL_CONFIDENCE = 0.95


def select(candidates: Sequence[Candidate], keep_all: bool) -> list[Definition]:
    """The best draft of each sense, the commonest first. `keep_all` adds the doubtful ones."""
    if not candidates:
        return []
    signals, cosines = signals_of(candidates), _cosines(candidates)
    confidence = _confidence(signals)
    bases = [
        _basis(c, agreement) for c, agreement in zip(candidates, signals["agreement"], strict=True)
    ]
    lead = FIRST_SENSE_LEAD * (signals["sense"] == 0)
    known = signals["agreement"] >= MIN_AGREEMENT
    sure = confidence >= np.where(known, MIN_KNOWN_CONFIDENCE, MIN_CONFIDENCE)
    plain = (signals["coverage"] >= MIN_LATER_COVERAGE) & (signals["verdict"] >= MIN_LATER_VERDICT)
    further = (plain | (signals["quoted"] > 0)) & (signals["from_memory"] == 0)
    chosen: list[int] = []
    doubtful: list[int] = []
    for place in np.lexsort((-confidence - lead, -signals["formal"])).tolist():
        if (cosines[place, chosen] >= SAME_SENSE).any():
            continue
        new = further[place] and signals["sense"][place] not in signals["sense"][chosen]
        if sure[place] and bases[place] and (new or not chosen):
            chosen.append(place)
        elif keep_all and not signals["from_memory"][place]:
            doubtful.append(place)
    chosen.sort(key=lambda place: -signals["share"][place] - lead[place])
    return [
        replace(Definition.of([candidates[at]], round(float(confidence[at]), 3)), basis=bases[at])
        for at in chosen + doubtful
    ]


def signals_of(candidates: Sequence[Candidate]) -> Signals:
    """[candidate]: the definer's measures, and how far memory and the passages agree."""
    names = set.intersection(*(set(candidate.signals) for candidate in candidates))
    signals: dict[str, np.ndarray] = {
        name: np.array([c.signals[name] for c in candidates], np.float32) for name in names
    }
    memory = signals["from_memory"]
    signals["agreement"] = (_cosines(candidates) * (memory[:, None] != memory)).max(axis=1)
    signals["brevity"] = 1 / signals["content"]
    signals["verbosity"] = np.maximum(signals["length"] - 20, 0) / 20
    return signals


def _cosines(candidates: Sequence[Candidate]) -> np.ndarray:
    meanings = np.array([candidate.meaning for candidate in candidates])
    return meanings @ meanings.T


def _confidence(signals: Signals) -> np.ndarray:
    """The chance that an editor can use each draft."""
    chance = _models()["likelihood" if "likelihood" in signals else "plain"](signals)
    chance = np.where(signals["circular"], np.minimum(chance, CIRCULAR_CONFIDENCE), chance)
    return np.where(signals["formal"], FORMAL_CONFIDENCE, chance)


def _basis(candidate: Candidate, agreement: float) -> Basis | None:
    """None for a draft that nothing bears out."""
    signals = candidate.signals
    if signals["quoted"]:
        return "quoted"
    if signals["verdict"] < MIN_VERDICT:
        return None
    if signals["coverage"] >= MIN_COVERAGE and candidate.usages:
        return "passages"
    return "general knowledge" if agreement >= MIN_AGREEMENT else None


@cache
def _models() -> dict[str, Logistic]:
    """One for a model that tells its likelihoods, and one for a server that does not."""
    return {name: Logistic(**data) for name, data in json.loads(WEIGHTS.read_bytes()).items()}
