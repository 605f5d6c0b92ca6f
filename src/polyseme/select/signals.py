"""What selection knows of a word's candidates: of each one, and of each pair."""

from collections.abc import Sequence

import numpy as np

from polyseme.entries import Candidate, Floats
from polyseme.words import content_words, stem

Signals = dict[str, Floats]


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
    senses = [candidate.sense for candidate in candidates]
    return {
        "cosine": _cosines(candidates),
        "shared_words": _overlap([set(map(stem, content_words(c.text))) for c in candidates]),
        "shared_neighbors": _overlap([set(sense.neighbors if sense else ()) for sense in senses]),
        "same_pos": _equal([candidate.pos for candidate in candidates]).astype(np.float32),
    }


def _cosines(candidates: Sequence[Candidate]) -> Floats:
    meanings = np.array([candidate.meaning for candidate in candidates])
    return meanings @ meanings.T


def _equal(items: Sequence[object]) -> np.ndarray:
    return np.array([[one == other for other in items] for one in items])


def _overlap(sets: Sequence[set[str]]) -> Floats:
    shares = [[len(a & b) / max(1, min(len(a), len(b))) for b in sets] for a in sets]
    return np.array(shares, np.float32)
