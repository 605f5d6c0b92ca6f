"""Mending a word that was broken at the end of a line."""

import re
from collections import Counter

_WORD = re.compile(r"\w+(?:-\w+)*")
_BREAK = re.compile(r"\b(\w{1,40})-\n(\w+)(\S*) ?")
_COMMON = 3.0
"""On the Zipf scale: once in a million words."""


def count_spellings(text: str) -> Counter[str]:
    return Counter(_WORD.findall(text.lower()))


def _joint(before: str, after: str, spellings: Counter[str]) -> str:
    """What a reader puts for the hyphen in `before-` + `after`: nothing, itself, or "- ".

    The document's own `spellings` decide, and failing them how common the words are in English.
    """
    from wordfreq import zipf_frequency

    if after in ("and", "or", "und", "oder", "en", "of") and not spellings[before.lower() + after]:
        return "- " if zipf_frequency(before + after, "en") < 1 else ""  # "pre- and post-war"
    solid, hyphenated = (before + after).lower(), f"{before}-{after}".lower()
    if spellings[solid] or spellings[hyphenated]:
        return "-" * (spellings[hyphenated] > spellings[solid])
    if not solid.isalpha() or (after[0].isupper() and not before.isupper()):
        return "-"
    if zipf_frequency(solid, "en") > 2:
        return ""
    known = (spellings[p.lower()] > 1 or zipf_frequency(p, "en") > _COMMON for p in (before, after))
    return "-" * (min(len(before), len(after)) > 2 and all(known))


def mend(text: str, spellings: Counter[str]) -> str:
    """Text with each broken word made whole on the first of its two lines."""

    def whole(word: re.Match[str]) -> str:
        before, after, rest = word.groups()
        return f"{before}{_joint(before, after, spellings)}{after}{rest}\n"

    return _BREAK.sub(whole, text) if "-\n" in text else text
