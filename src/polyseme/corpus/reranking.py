"""The sentence encoder's say among a term's best passages."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice
from threading import Event

import numpy as np

from polyseme.corpus.matching import Forms
from polyseme.corpus.ranking import Ranked, distinct
from polyseme.entries import Floats
from polyseme.errors import ModelError
from polyseme.progress import log

type Embed = Callable[[Sequence[str]], Floats]

_POOL, _MAX_WORDS = 8, 24
"""So many sentences are embedded, and so much of each. More gained little, and this is slow."""
_CONSENSUS, _REDUNDANCY = 4.0, 4.0
_SIMILAR = 0.5
"""The cosine from which two sentences begin to repeat each other."""

encoder_missing = Event()
"""Set once this process has had to rank without it."""


def reranked(ranked: Sequence[Ranked], forms: Forms) -> list[Ranked]:
    """Raise those of the best that agree with the others, but not if they only repeat one.

    This is maximal marginal relevance. The term is masked, so what it is called has no effect.
    """
    pool = list(islice(distinct(ranked), _POOL))
    if len(pool) < 3 or (embed := _embedder()) is None:
        return list(ranked)
    masked = (forms.pattern.sub("X", item.hit.sentence.text) for item in pool)
    vectors = embed([" ".join(text.split()[:_MAX_WORDS]) for text in masked])
    cosines = vectors @ vectors.T  # [sentence, sentence]
    consensus = (cosines.sum(axis=1) - 1) / (len(pool) - 1)
    relevance = np.array([item.score for item in pool]) + _CONSENSUS * consensus
    repeated = np.zeros(len(pool))
    rescored = {}
    for _ in pool:
        scores = relevance - _REDUNDANCY * repeated
        best = int(scores.argmax())
        rescored[pool[best]] = replace(pool[best], score=float(scores[best]))
        relevance[best] = -np.inf
        repeated = np.maximum(repeated, cosines[best] - _SIMILAR)
    return sorted((rescored.get(item, item) for item in ranked), key=lambda item: item.order)


@cache
def _embedder() -> Embed | None:
    from polyseme.engine.encoder import load_encoder

    try:
        return load_encoder().embed
    except ModelError as error:
        encoder_missing.set()
        log.warning("Passages are ranked without the sentence encoder: %s", error)
        return None
