"""Putting an alphabetical vocabulary in order of frequency, which every later stage assumes."""

from collections.abc import Sequence
from itertools import groupby, pairwise
from statistics import fmean

from polyseme.progress import log

MIN_ASCENDING = 0.95
"""Of neighbouring samples. A file that sorts only the words of equal count stays well below it."""
MIN_COVERAGE = 0.1
"""A vocabulary is in a language only if it has this share of that language's commonest words."""

_SAMPLES, _MIN_SAMPLES, _COMMONEST = 100, 30, 2000
_OTHER_CASE = 0.01  # the share of a word's frequency that `THE` and `The` get beside `the`


def is_alphabetical(words: Sequence[str]) -> bool:
    """Whether words are sorted, with or without regard to case and punctuation."""
    sample = words[:: max(1, len(words) // _SAMPLES)]
    keys = ("".join(filter(str.isalpha, word.casefold())) for word in sample)
    distinct = [key for key, _ in groupby(keys)]
    if len(distinct) < _MIN_SAMPLES:
        return False
    shares = (fmean(a <= b for a, b in pairwise(order)) for order in (sample, distinct))
    return max(shares) >= MIN_ASCENDING


def by_frequency(words: Sequence[str], name: str) -> list[str]:
    """The words, commonest first in their language; unchanged if that cannot be told."""
    import wordfreq

    present = set(words)
    if (language := _language({word.casefold() for word in present})) is None:
        log.warning("%s is in alphabetical order; for better senses, sort it by frequency", name)
        return list(words)
    log.info("%s is in alphabetical order, so its words were sorted by frequency", name)
    frequencies = wordfreq.get_frequency_dict(language)

    def rank(word: str) -> tuple[float, int]:
        share = 1 if word == word.lower() or word.lower() not in present else _OTHER_CASE
        return -share * frequencies.get(word.casefold(), 0), len(word)

    return sorted(words, key=rank)


def _language(words: set[str]) -> str | None:
    import wordfreq

    def coverage(path: str) -> float:
        commonest = [word for band in wordfreq.read_cBpack(path) for word in band][:_COMMONEST]
        return fmean(word in words for word in commonest)

    shares = {tag: coverage(path) for tag, path in wordfreq.available_languages("small").items()}
    best = max(shares, key=shares.__getitem__)
    return best if shares[best] >= MIN_COVERAGE else None
