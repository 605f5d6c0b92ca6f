"""What selection knows of a word's candidates: of each one, and of each pair."""

import math
from collections.abc import Sequence

import numpy as np

from polyseme.engine.linalg import unit
from polyseme.entries import Candidate, Floats

type Signals = dict[str, Floats]


def logit(chance: float, margin: float) -> float:
    """The log-odds of a probability, which is first kept this far from 0 and 1."""
    bounded = min(max(chance, margin), 1 - margin)
    return math.log(bounded / (1 - bounded))


def of_each(candidates: Sequence[Candidate]) -> Signals:
    """[candidate]: the definer's own measures, and how far the other candidates agree."""
    signals = {
        name: np.array([candidate.signals[name] for candidate in candidates], np.float32)
        for name in candidates[0].signals
    }
    apart = ~_equal([candidate.sense for candidate in candidates])  # written from other evidence
    agreement = _cosines(candidates) * apart
    signals["best_agreement"] = agreement.max(axis=1)
    signals["support"] = np.log1p((np.clip(agreement - 0.4, 0, None) / 0.6).sum(axis=1))
    return signals


def of_pairs(candidates: Sequence[Candidate]) -> Signals:
    """[candidate, candidate]: signs that two define one sense."""
    cosines = _cosines(candidates)
    topics = np.array([candidate.topic for candidate in candidates])
    guesses = np.array([candidate.guesses for candidate in candidates])
    leanings = guesses - guesses.mean(axis=1, keepdims=True)
    near = _overlap([set(c.sense.neighbors if c.sense else ()) for c in candidates])
    # Two wordings of one sense may be unlike each other and yet like the same other candidates,
    # or be linked through them: a short random walk from either then ends in the same places.
    steps = np.clip(cosines - 0.2, 0, None) ** 2 + 0.1 * (near == 1)
    ends = np.linalg.matrix_power(steps / steps.sum(axis=1, keepdims=True), 3)
    found = {
        "cosine": cosines,
        "like_the_same": _row_cosines(np.clip(cosines - 0.25, 0, None) ** 2),
        "linked": _row_cosines(np.sqrt(ends)),
        "same_synonyms": _row_cosines(np.exp(guesses / 2)),  # the Bhattacharyya coefficient
        "same_leanings": _row_cosines(leanings - leanings.mean(axis=0)),
        "same_topic": _row_cosines(topics - topics.mean(axis=0)),
        "shared_neighbors": near,
        "same_pos": _equal([candidate.pos for candidate in candidates]).astype(np.float32),
    }
    if "judged_again" in candidates[0].signals:
        again = np.array([candidate.signals["judged_again"] for candidate in candidates])
        found |= _repeats(again, found["linked"] + found["same_synonyms"] + cosines)
    return found


def _repeats(again: Floats, likeness: Floats) -> Signals:
    """From the chance that each candidate repeats an earlier one, the likest most probably."""
    origins = np.eye(len(again), dtype=np.float32)  # [candidate, the first of its sense]
    for place in range(1, len(again)):
        odds = np.exp(4 * likeness[place, :place])
        inherited = odds @ origins[:place] / odds.sum()
        origins[place] = (1 - again[place]) * origins[place] + again[place] * inherited
    places = np.arange(len(again))
    later = np.array([logit(chance, 0.02) for chance in again])[np.maximum.outer(places, places)]
    return {"same_origin": _row_cosines(np.sqrt(origins)), "later_again": later.astype(np.float32)}


def _row_cosines(rows: Floats) -> Floats:
    return unit(rows) @ unit(rows).T


def _cosines(candidates: Sequence[Candidate]) -> Floats:
    return _row_cosines(np.array([candidate.meaning for candidate in candidates]))


def _equal(items: Sequence[object]) -> np.ndarray:
    return np.array([[one == other for other in items] for one in items])


def _overlap(sets: Sequence[set[str]]) -> Floats:
    shares = [[len(a & b) / max(1, min(len(a), len(b))) for b in sets] for a in sets]
    return np.array(shares, np.float32)
