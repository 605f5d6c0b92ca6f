"""What a misspelt word was meant to be: a noisy channel, with the vocabulary's order as prior."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from polyseme.atoms.screen import Rating
from polyseme.text.words import clean

if TYPE_CHECKING:
    from polyseme.atoms.space import Space

SUGGESTIONS, MAX_EDITS, FIRST_LETTER_COST, RARITY_COST = 3, 2, 0.4, 0.2
# A word with a vector is a misspelling when its cosine to a commoner word, plus so much for each
# tenfold in rank and for each letter, less so much for each unit of `slip_cost`, reaches the bar.
RANK_GAIN, LETTER_GAIN, SLIP_LOSS, MIN_EVIDENCE = 0.2, 0.04, 0.4, 0.76
MAX_LETTERS = 8  # short words are near each other by chance; past this length none are
MIN_RANK_RATIO, MAX_TARGET_ROW = 2.5, 30_000
CORRECTION_PRECISION = 0.9
"""About this share of the corrections in the embedded vocabulary is right."""


def slip_cost(typed: str, word: str) -> float:
    """An edit distance in which swapped letters, doubled letters and vowels cost less."""
    from rapidfuzz.distance import OSA

    def without(pattern: str) -> int:
        return OSA.distance(re.sub(pattern, "", typed), re.sub(pattern, "", word))

    letters = Counter(typed), Counter(word)
    unordered = max((letters[0] - letters[1]).total(), (letters[1] - letters[0]).total())
    views = OSA.distance(typed, word), unordered, without(r"(.)(?=\1)"), without("[aeiouy]")
    return sum(views) / len(views) + FIRST_LETTER_COST * (typed[:1] != word[:1])


def suggestions(space: Space, word: str) -> list[str]:
    """The words that one with no vector was likeliest meant to be. None is offensive."""
    typed = clean(word).lower()
    rows = sorted(
        _within_reach(typed, space.words),
        key=lambda row: slip_cost(typed, space.words[row]) + RARITY_COST * _log_rank(row),
    )
    found: list[str] = []
    for row in rows:
        if space.screen.rating(row) is not Rating.OFFENSIVE:
            found.append(space.words[row])
        if len(found) == SUGGESTIONS:
            break
    return found


def correction(space: Space, row: int) -> str | None:
    """The English word that a word of the space is a common misspelling of, if it is one."""
    typed = space.words[row]
    if space.word_pos[row] >= 0 or len(typed) < 3 or not (typed.isalpha() and typed.islower()):
        return None
    vector = space.vectors[row]
    commoner = space.words[: min(int(row / MIN_RANK_RATIO), MAX_TARGET_ROW)]
    evidence = {
        other: vector @ space.vectors[other]
        + RANK_GAIN * (_log_rank(row) - _log_rank(other))
        + LETTER_GAIN * min(len(typed), MAX_LETTERS)
        - SLIP_LOSS * slip_cost(typed, commoner[other])
        for other in _within_reach(typed, commoner)
    }
    best = max(evidence, key=evidence.__getitem__, default=None)
    if best is None or evidence[best] < MIN_EVIDENCE or space.screen.rating(best) > Rating.GUARDED:
        return None
    word = commoner[best]
    # Not slips: a prefix ("ebook"), an ending ("youd", "italiano"), or speech ("goin").
    if re.fullmatch(f".+{re.escape(word)}|{re.escape(word)}([aeodsz]|ve|ll|re|nt)", typed):
        return None
    if word == f"{typed}g":
        return None
    import simplemma

    is_name = simplemma.lemmatize(word, "en").istitle()  # which people spell in many ways
    known = simplemma.is_known(word, "en") and not is_name
    return word if known and not simplemma.is_known(typed, "en") else None


def _within_reach(typed: str, words: Sequence[str]) -> list[int]:
    from rapidfuzz import distance, process

    scorer = distance.OSA.distance
    found = process.extract(typed, words, scorer=scorer, score_cutoff=MAX_EDITS, limit=None)
    return [row for _, _, row in found]


def _log_rank(row: int) -> float:
    return math.log10(row + 10)
