"""The part that a term plays in a sentence: its subject, what something is called, and so on."""

import re
from collections.abc import Iterator
from itertools import islice

from polyseme.corpus.cues import Cues, plain
from polyseme.corpus.matching import Forms

_MAX_MENTIONS = 3
_PREVIOUS, _NEXT = re.compile(r"([^\W_]+)\]? $"), re.compile(r" ([^\W_]+)")
_OPEN_QUOTES, _CLOSE_QUOTES = tuple("\"“„«‘'`*"), tuple("\"”“»’'`*")
_DEFINING = frozenset({"is_a", "is_the", "are", "means"})
_PREDICATES = _DEFINING | {"is_kind", "does", "be", "colon"}
_MAX_ABBREVIATION = 6


def roles(text: str, forms: Forms, cues: Cues) -> set[str]:
    """The features of a term's most telling mention in a sentence, or `absent`."""
    return max(_mentions(text, forms, cues), key=_strength, default={"absent"})


def _strength(found: set[str]) -> tuple[bool, bool, bool, int]:
    return "defines" in found, "may_define" in found, "inside" not in found, len(found)


def _mentions(text: str, forms: Forms, cues: Cues) -> Iterator[set[str]]:
    for match in islice(forms.pattern.finditer(text), _MAX_MENTIONS):
        left, term, right = text[: match.start()], match[0].lower(), text[match.end() :]
        before, after = plain(left), plain(right)
        if not forms.stands_free(match) or _is_in_longer(before, term, after, forms.longer):
            yield {"inside"}
            continue
        opened, closed = left.rstrip(), right.lstrip(" ,.")
        quoted = opened.endswith(_OPEN_QUOTES) and closed.startswith(_CLOSE_QUOTES)
        found = _in_context(before, after, quoted, cues)
        spelled_out = _is_spelled_out(before, term, after) or _has_initials(match[0], text)
        yield found | {"spelled_out"} if spelled_out else found


def _in_context(before: str, after: str, quoted: bool, cues: Cues) -> set[str]:
    cued, breaks = cues.around(before, after), cues.language.function_words
    previous, following = _PREVIOUS.search(before[-30:]), _NEXT.match(after)
    predicates, subject = cued & _PREDICATES, "subject" in cued
    # Whether the term is a whole phrase, as `page` is not in `huge page` or `page size`.
    starts = quoted or not previous or previous[1] in breaks or bool(cued & {"called", "named"})
    ends = quoted or not following or following[1] in breaks or bool(predicates)
    flags = {"modifier": not ends and not subject, "starts": starts, "ends": ends, "quoted": quoted}
    flags["generic"] = bool(cued & {"indefinite", "each"} and predicates - {"be"})
    found = cued & {"subject", "indefinite", "definite"}
    if subject and predicates:
        found |= predicates
        # `The driver is a module` may speak of just one. Other languages define in that way.
        particular = "definite" in cued and (cues.language.tag == "en" or "is_the" in cued)
        doubtful = not quoted and (particular or bool(cued & {"each", "qualified"}))
        flags["may_define" if doubtful else "defines"] = bool(predicates & _DEFINING)
        if quoted and "indefinite" in cued:  # `A "vessel" is either`
            flags["defines"] = True
    elif subject and following and not ends:  # `The index file is a cache`
        flags["compound"] = bool(cues.following(after[following.end() :]) & {*_DEFINING, "does"})
    elif starts and (quoted or "governed" not in cued):
        flags["clause_defines"] = bool(predicates & _DEFINING)
        flags["clause_does"] = "does" in predicates
        flags["defines"] = quoted and "means" in predicates
    found |= cued & {"glossed"}
    if starts and (ends or "called_after" in cued):
        found |= cued & {"called", "is_called", "called_after", "apposition", "bracket"}
        flags["alias"] = "alias" in cued and after[:1] in ").,"
        if cued & {"is_called", "called_after"}:
            flags["defines"] = True
    return found | {name for name, holds in flags.items() if holds}


def _is_in_longer(before: str, term: str, after: str, longer: frozenset[str]) -> bool:
    left, right = before[-60:].split()[-2:], after[:60].split()[:2] if after[:1] == " " else []
    return any(
        " ".join([*left[len(left) - i :], term, *right[:j]]).strip("().,:;") in longer
        for i, j in ((1, 0), (0, 1), (2, 0), (1, 1), (0, 2))
        if len(left) >= i and len(right) >= j
    )


def _is_spelled_out(before: str, term: str, after: str) -> bool:
    """`write-ahead log (WAL)` or `WAL (write-ahead log)`, whichever of the two the term is."""
    if after.startswith((" (", "(")):
        other = after.partition("(")[2].partition(")")[0]
    elif before.endswith(" (") and after.startswith(")"):
        other = " ".join(before[:-2].split()[-6:])
    else:
        return False
    short, full = sorted((term, other), key=len)
    if not 1 < len(short) <= _MAX_ABBREVIATION or not (" " in full or "-" in full):
        return False
    letters = ".*?".join(map(re.escape, short.replace("-", "").removesuffix("s")))
    return bool(re.search(rf"\b{letters}", full[:60]))


def _has_initials(term: str, text: str) -> bool:
    """Whether a term is the initials of some words in a row, as `CSV` of those in its sentence."""
    if not (term.isupper() and 2 < len(term) <= _MAX_ABBREVIATION):
        return False
    return term in "".join(word[0] for word in re.findall(r"\w+", text) if word != term).upper()
