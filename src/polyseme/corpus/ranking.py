"""Ordering the sentences that use a term, so that those which say what it is come first.

The patterns read a sentence's tokens, with `@` in the place of the term.
"""

import math
import re
import zlib
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from polyseme.corpus.phrases import PLAIN_WORDS
from polyseme.corpus.sentences import MAX_WORDS
from polyseme.corpus.tokens import JUNK, MARKS, tokenized
from polyseme.entries import Usage

MAX_USAGES = 24
_LEADING, _MAX_DEFINITIONS = 3, 6
_DEFINES = 6
"""A pattern worth this much says what the term is."""

_OPENS = r"^(?:(?!if |when )(?:\S+ ){1,5}[,:] )?(?:the (?:term|word) |an? |the )?"
_TERM = r"@ (?:\( [^()]*\) |, or (?:\S+ ){1,4}, )?"
_IS = r"(?:is|are) (?:\w+ly |just )?"
_MEANS = r"(?:means|refers? to|stands for|denotes|(?:is|are) (?:defined as|short for)|shall mean) "
_DOES = r"(?:represents?|consists?|describes?|provides?|contains?|holds?|allows?|(?:is|are) used) "
_PLURAL_NOUN = r"(?!\S+ed |not |\S+ly )(?:\S+ ){0,2}\w+s (?:that|which|of|used|such) "
_CALLED = ("called", "known as", "termed", "referred to as")
_PATTERNS = [
    (worth, re.compile(pattern))
    for worth, pattern in (
        (10, rf"{_OPENS}(?:(?<!the ){_TERM}{_IS}(?:an?|any) |{_TERM}{_MEANS})"),
        (9, rf"^(?:an? )?{_TERM}{_IS}(?:the|one) (?!same|only|default)"),
        (9, rf"^{_TERM}: (?:an?|any) "),
        (8, rf"{_OPENS}{_TERM}{_IS}an? "),  # `The driver is a ...` may speak of just one
        (8, rf"(?:{'|'.join(_CALLED)}) (?:an? |the )?@ (?:[.,:()]|or |and |$)"),
        (7, rf"\ban? {_TERM}(?:{_IS}(?:an?|the) |{_MEANS})"),
        (7, rf"{_OPENS}{_TERM}are {_PLURAL_NOUN}"),
        (7, rf"{_OPENS}@ (?:for|of|in) (?:\S+ ){{1,4}}{_MEANS}"),
        (7, r"^[^,]* , or @ \."),
        (6, rf"^{_TERM}: "),
        (6, rf"^(?:an? )?{_TERM}{_DOES}"),
        (5, rf"{_OPENS}{_TERM}(?:{_DOES}|{_IS}the )"),
        (5, r"\ban? @ , (?:an?|which is|that is|ie) "),
        (3, rf"^(?:an?|each|every) {_TERM}"),
        (2, rf"{_OPENS}{_TERM}(?:is|are|can|has|have) "),
    )
]
_SPELLED_OUT = re.compile(r"((?:[^\s(),.:]+ ){1,6})\( @ \)|@ \( ((?:[^\s(),.:]+ ){1,6})\)")
_LEANS_ON_CONTEXT = re.compile(
    r"^(?:this|these|that|it|they|however|otherwise|also|then|but|so|and|see|if|note) "
    r"|\b(?:above|below|following|example|here) "
)
_BREAKS = PLAIN_WORDS | MARKS


class Found(NamedTuple):
    usage: Usage
    foreign: bool
    """Whether it comes from a translation in an English corpus."""


@dataclass(eq=False)
class _Use:
    usage: Usage
    tokens: list[str]
    plain: bool
    """Whether the term stands by itself here, in the corpus's own language."""
    pattern: float
    score: float = 0.0


def telling_queries(spellings: Sequence[str]) -> list[list[str]]:
    """Phrases that find the rare defining sentences among all those of a frequent term."""
    verbs = ("is a", "is an", "is the", "is defined", "means", "refers", "stands for", "denotes")
    strong = [f"{{}} {verb}" for verb in verbs] + ["^{} :", "^{} are", "( {} )"]
    strong += [f"{cue} {article}{{}}" for cue in _CALLED for article in ("", "a ", "an ", "the ")]
    weak = ["^{}", "^a {}", "^an {}", "{} ("]
    return [[form.format(s) for form in forms for s in spellings] for forms in (strong, weak)]


def best_usages(
    found: list[Found], spellings: Sequence[str], longer: Collection[str]
) -> list[Usage]:
    """The best sentences for a term, given its spellings and the longer terms that hold it."""
    uses = _distinct_uses(found, spellings, longer)
    _score(uses)
    chosen: list[_Use] = []
    files: Counter[str | None] = Counter()

    def take(use: _Use) -> None:
        uses.remove(use)
        if not any(_overlap(use, other) > 0.8 for other in chosen):
            chosen.append(use)
            files[use.usage.file] += 1

    while uses and len(chosen) < _MAX_DEFINITIONS:
        best = max(uses, key=lambda use: (use.plain, use.score - 0.7 * files[use.usage.file]))
        if len(chosen) >= _LEADING and best.pattern < _DEFINES:
            break
        take(best)
    uses.sort(key=lambda use: zlib.crc32(use.usage.text.encode()))
    while uses and len(chosen) < MAX_USAGES:
        take(min(uses, key=lambda use: (not use.plain, _is_long(use), files[use.usage.file])))
    return [use.usage for use in chosen]


def _distinct_uses(
    found: list[Found], spellings: Sequence[str], longer: Collection[str]
) -> list[_Use]:
    term = re.compile(rf"(?<!\S)(?:{'|'.join(map(re.escape, spellings))})(?!\S)")
    uses: dict[str, _Use] = {}
    for usage, foreign in found:
        tokens = tokenized(usage.text)
        text = term.sub(lambda match: "~" if _is_inside(match, longer) else "@", tokens) + " "
        plain = "@" in text and not foreign
        pattern = _pattern(text, spellings[0]) if plain else 0
        uses.setdefault(text, _Use(usage, text.split(), plain, pattern))
    return list(uses.values())


def _is_inside(match: re.Match[str], longer: Collection[str]) -> bool:
    before = match.string[: match.start()].split()[-2:]
    after = match.string[match.end() :].split()[:2]
    spans = ((1, 0), (0, 1), (2, 0), (1, 1), (0, 2))
    runs = ([*before[max(len(before) - i, 0) :], match[0], *after[:j]] for i, j in spans)
    return any(" ".join(run) in longer for run in runs)


def _pattern(text: str, term: str) -> float:
    worth = next((worth for worth, pattern in _PATTERNS if pattern.search(text)), 0)
    for match in _SPELLED_OUT.finditer(text):
        other = (match[1] or match[2]).strip()
        if _abbreviates(term, other) or _abbreviates(other, term):
            return max(worth + 1, 9 if len(term) < len(other) else 5)
    return worth


def _abbreviates(short: str, words: str) -> bool:
    """Whether the letters of `short` come in order in several words, and open the first."""
    letters = ".*".join(map(re.escape, short.replace("-", "").removesuffix("s")))
    several = " " in words or "-" in words
    return several and len(short) <= 6 and bool(re.search(rf"\b{letters}", words))


def _score(uses: list[_Use]) -> None:
    """Among equal patterns, prefer what is typical of the term and is clear on its own."""
    contexts = [set(use.tokens) - _BREAKS - {"@", "~"} for use in uses]
    company = Counter(word for context in contexts for word in context)
    homes = Counter(use.usage.file for use in uses)
    scale = math.log(len(uses) + 1)
    for use, context in zip(uses, contexts, strict=True):
        text = " ".join(use.tokens) + " "
        typical = sum(math.log(company[word]) for word in context) / max(len(context), 6)
        use.score = (
            use.pattern
            + 3 * typical / scale
            + 3 * math.log(homes[use.usage.file]) / scale
            + min(len(context), 8) / 4
            + 3 * (use.pattern >= _DEFINES or _closes_phrase(use.tokens))
            - 1.0 * (text.count(JUNK) + text.count("_"))
            - 1.5 * bool(_LEANS_ON_CONTEXT.search(text))
            - 1.0 * (text.count("@") > 1)
            - (1 if use.pattern >= _DEFINES else 4) * _is_long(use)
        )


def _closes_phrase(tokens: list[str]) -> bool:
    """Whether the term is the head of its phrase, as `page` is not in `page size`."""
    return any(a == "@" and b in _BREAKS for a, b in zip(tokens, [*tokens[1:], "."], strict=True))


def _is_long(use: _Use) -> bool:
    return use.usage.text.count(" ") >= MAX_WORDS


def _overlap(one: _Use, other: _Use) -> float:
    return len({*one.tokens} & {*other.tokens}) / len({*one.tokens, *other.tokens})
