"""Abbreviations that a text spells out, by the method of Schwartz and Hearst (2003)."""

import re
from collections.abc import Iterator

_SHORT = r"[^\W_][\w&./+-]{1,9}"
_BRACKET = re.compile(r"\(([^(),;]{2,80})[),;]")
_WORD = re.compile(r"[^\s,;:()“”\"«»]+")
_BREAK = re.compile(r"[,;:()]")
_QUOTES = " \"'“”‘’«»"


def find_abbreviations(text: str) -> Iterator[tuple[str, str]]:
    """Each pair like `("WAL", "write-ahead log")`, whichever of the two is in brackets."""
    for bracket in _BRACKET.finditer(text):
        inside = bracket[1].strip(_QUOTES)
        before = _WORD.findall(
            _BREAK.split(text[max(bracket.start() - 120, 0) : bracket.start()])[-1]
        )
        if _is_short(inside):
            if long := _long_form(inside, before):
                yield inside, long
        elif before and _is_short(before[-1]):
            words = _WORD.findall(inside)
            if _long_form(before[-1], words) == " ".join(words):
                yield before[-1], " ".join(words)


def _is_short(word: str) -> bool:
    return bool(re.fullmatch(_SHORT, word)) and any(map(str.isupper, word[1:]))


def _long_form(short: str, words: list[str]) -> str | None:
    """The last words, if the letters of `short` come in them in order and open the first."""
    letters = [c for c in short.removesuffix("s").lower() if c.isalnum()]
    words = words[-min(len(letters) + 5, 2 * len(letters)) :]
    # Initials come first, or `SSI` would be found in the one word `session`.
    initials = [word[0].lower() for word in words[-len(letters) :]]
    if initials == letters:
        return " ".join(words[-len(letters) :])
    text = " ".join(words)
    at = len(text)
    for place in reversed(range(len(letters))):
        at -= 1
        while at >= 0 and (
            text[at].lower() != letters[place] or (not place and at and text[at - 1] not in " '’")
        ):
            at -= 1
        if at < 0:
            return None
    long = text[at:]
    return (
        long if len(long) > 2 * len(letters) and short.lower() not in long.lower().split() else None
    )
