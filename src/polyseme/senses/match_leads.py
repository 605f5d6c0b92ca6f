"""MATCH for the language model: the heuristic, on the evidence that the model will read."""

from collections.abc import Sequence

import numpy as np

from polyseme.atoms.space import Space
from polyseme.engine.linalg import unit
from polyseme.entries import Floats, Gloss
from polyseme.senses.leads import Lead
from polyseme.senses.match import distances
from polyseme.text.words import content_words, stem


def fits(space: Space, leads: Sequence[Lead], glosses: Sequence[Gloss]) -> Floats:
    """[gloss, lead]: how well each lead points to each gloss of one word, as a cosine."""
    directions = np.stack([lead.direction for lead in leads])
    scores = np.zeros((len(glosses), len(leads)), np.float32)
    for score, gloss in zip(scores, glosses, strict=True):
        text = " ".join([gloss.text, *gloss.related, gloss.field or ""])
        own = stem(gloss.word)
        words = space.lookup(w for w in content_words(text) if stem(w) != own)
        if len(words):
            # Two telling words decide in the paper; the mean of all keeps a stray one from winning.
            nearest = 1 - distances(directions, words) / 2
            score[:] = (nearest + directions @ unit(words.mean(axis=0))) / 2
    return scores
