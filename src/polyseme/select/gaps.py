"""The senses that a model finds and a dictionary lacks."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from polyseme.entries import Definition, Entry, Gloss
from polyseme.text.words import clean, folded

SAME_COSINE, SAME_SPREAD = 0.45, 0.08
"""A draft at this cosine to a dictionary's definition is as likely as not to say the same."""
LEAST_NOVELTY = 0.25


@dataclass(frozen=True)
class Gap:
    word: str
    draft: Definition
    score: float
    """The draft's confidence, times the chance that the dictionary has nothing like it."""
    nearest: str | None
    """The dictionary's most similar definition of the word."""


def find_gaps(entries: Iterable[Entry], glosses: Sequence[Gloss]) -> list[Gap]:
    """The drafts that are unlike all of their word's definitions, the likeliest gap first."""
    from polyseme.engine.encoder import load_encoder

    known = defaultdict(list)
    for gloss in glosses:
        known[_key(gloss.word)].append(gloss)
    gaps = []
    for entry in entries:
        if not entry.word or not entry.definitions:
            continue
        own = known[_key(entry.word)] or known[_key(entry.base_form or "")]
        texts = [draft.text for draft in entry.definitions] + [gloss.text for gloss in own]
        drafts, defined = np.split(load_encoder().embed(texts), [len(entry.definitions)])
        for draft, cosines in zip(entry.definitions, drafts @ defined.T, strict=True):
            novelty = 1 / (1 + np.exp((cosines.max(initial=-1) - SAME_COSINE) / SAME_SPREAD))
            if novelty >= LEAST_NOVELTY:
                nearest = own[cosines.argmax()].text if own else None
                score = round(draft.confidence * float(novelty), 4)
                gaps.append(Gap(entry.word, draft, score, nearest))
    return sorted(gaps, key=lambda gap: -gap.score)


def _key(word: str) -> str:
    return folded(clean(word))
