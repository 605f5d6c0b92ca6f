"""The words and multi-word terms that are worth defining."""

import math
from collections import Counter
from collections.abc import Mapping

from polyseme.atoms.space import Space
from polyseme.corpus.forms import usual_pos
from polyseme.corpus.phrases import PLAIN_WORDS
from polyseme.corpus.tally import Tally
from polyseme.text.words import lemma

MAX_TERMS = 20_000
_MIN_RATIO = 4
"""A term is at least this many times as frequent in the corpus as in general English."""
_RARE = 3e-7
"""Below this, a word's frequency in general English says nothing more."""
_COHESION = 300
"""About how many times more often than by chance the words of an everyday phrase meet."""


def rank_terms(
    counts: Counter[str],
    spread: Counter[str],
    singulars: Mapping[str, str],
    tally: Tally,
    english: Space,
) -> list[str]:
    """Terms with spaces in them, the most particular to the corpus first.

    `counts` has plurals under their singular. `spread` counts the passages that hold a term.
    """
    from wordfreq import get_frequency_dict

    general = get_frequency_dict("en")
    plurals = {singular: plural for plural, singular in singulars.items()}
    scores = {}
    for term, passages in spread.items():
        parts = term.split("_")
        if counts[term] < 2 or not _is_headword(parts, tally, english):
            continue
        pieces = term.replace("-", "_").split("_")
        expected = math.prod(
            general.get(piece, 0) + general.get(plurals.get(piece, ""), 0) for piece in pieces
        )
        expected *= _COHESION ** (len(pieces) - pieces.count("of") - 1)
        ratio = counts[term] / tally.total / max(expected, _RARE)
        if ratio >= _MIN_RATIO:
            # A word that fills one file and no other counts for little.
            use = min(counts[term], 10 * passages) * passages
            scores[term] = math.log(ratio / 2) * math.log1p(use) ** 2
            if tally.english and usual_pos(term, english) == "verb":
                scores[term] *= 0.7  # a glossary is mostly of nouns
    ranked = sorted(scores, key=lambda term: (-scores[term], term))
    return [term.replace("_", " ") for term in ranked[:MAX_TERMS]]


def _is_headword(parts: list[str], tally: Tally, english: Space) -> bool:
    word = parts[-1]
    if tally.is_name(word):
        return False
    if len(parts) > 1:
        return True
    if not tally.english:
        return len(word) > 3
    if len(word) < 3 or word in PLAIN_WORDS or "'" in word or not word[0].isalpha():
        return False
    inflected = word.endswith(("ed", "ing", "en")) and lemma(word) != word
    if inflected and (tally.words[lemma(word)] or not word.endswith("ing")):
        return False
    return usual_pos(word, english) != "adverb"
