"""Ranking the noun phrases of a corpus by how much each deserves a definition."""

import math

from polyseme.atoms.space import Space
from polyseme.corpus.extraction import Extraction
from polyseme.corpus.forms import frequency
from polyseme.corpus.tokens import split_tokens

MAX_TERMS = 20_000


def rank_terms(found: Extraction, english: Space) -> list[str]:
    """The keys of the terms, best first."""
    lexicon, scores = found.lexicon, {}
    for key, spellings in found.spellings.items():
        tokens = split_tokens(next(iter(spellings)))
        whole = found.candidates.whole[key]
        if (
            whole > 0
            and spellings.total() > 1
            and not lexicon.is_name(spellings.most_common()[0][0])
            and lexicon.tag(tokens[-1]) in "ni9"
        ):
            rarest = min(frequency(token.lower(), lexicon.language) for token in tokens)
            scores[key] = math.log(whole) - 0.4 * math.log(rarest + 1e-6) + (len(tokens) > 1)
    return sorted(scores, key=lambda key: (-scores[key], key))[:MAX_TERMS]
