"""Multi-word terms. A term is a short run of content words that often stands alone."""

import math
import re
from collections import Counter
from collections.abc import Callable, Mapping
from itertools import compress, pairwise

from polyseme.corpus.tokens import MARKS
from polyseme.text.words import FUNCTION_WORDS

MAX_PHRASES = 30_000

PLAIN_WORDS = FUNCTION_WORDS | frozenset(
    """
    able actual actually additional again allow allows almost already always appropriate aren't
    available away below better cannot can't certain contain contains corresponding
    currently describes didn't different doesn't don't done else enough entire example examples
    existing few first following follows further get gets given got hence however include includes
    including instead isn't just later least less let like likely make makes many means need needed
    needs never new next now once otherwise particular please possible previous provide provided
    provides rather really require required requires respective same second see several shown
    similar simply specified still sure take takes therefore third three thus together two under
    unless use uses using various want well whenever won't yes yet
    """.split()  # noqa: SIM905
)
"""Words of any prose, which are neither terms nor parts of terms."""

_COUNTERS = frozenset(
    """
    amount case couple end form group kind list lot number pair part piece range series set size
    sort start subset type variety version
    """.split()  # noqa: SIM905
)
# A run is a verb and its object after `<`, and a subject and its verb before `>`.
_KINDS = (
    dict.fromkeys(PLAIN_WORDS | MARKS, "|")
    | dict.fromkeys(("to", "can", "may", "must", "shall", "should", "will", "not", "please"), "<")
    | dict.fromkeys(("i", "we", "you", "it", "they", "which", "who", "be"), "<")
    | dict.fromkeys(("a", "an", "the", "its", "their", "your", "all", "any", "this"), ">")
    | {"of": "&"}
)
_RUN = re.compile(r"[|>&] (?=([^ |<>&_]+(?: [^ |<>&_]+){1,2}) [|<&])")
_OF_RUN = re.compile(r"[|>] ([^ |<>&_]+ & [^ |<>&_]+)(?= [|<])")


def candidates(tokens: list[str]) -> list[str]:
    """The runs such as `page table` and `statute of limitations` that stand alone in a text."""
    text = f"| {' '.join(map(_KINDS.get, tokens, tokens, strict=False))} |"
    return _RUN.findall(text) + [run.replace("&", "of") for run in _OF_RUN.findall(text)]


def choose_phrases(
    runs: Counter[str],
    words: Counter[str],
    singulars: Mapping[str, str],
    pos: Callable[[str], str | None],
    min_count: int,
) -> dict[str, str]:
    """For each spelling of a term, its token: `page tables` gives `page_table`."""
    spellings: dict[str, Counter[str]] = {}
    for run, count in runs.items():
        if count > 1:
            start, _, last = run.rpartition(" ")
            key = run if " of " in run else f"{start} {singulars.get(last, last)}"
            spellings.setdefault(key, Counter())[run] = count
    plurals = {singular: plural for plural, singular in singulars.items()}
    total, chosen = words.total(), []
    for term, counts in spellings.items():
        parts, count = term.split(), counts.total()
        clause = term not in counts and pos(parts[-1]) != "noun"  # only ever `the owl sits`
        if count >= min_count and not clause and _could_be_term(parts, singulars, pos):
            chance = words[parts[0]] * (words[parts[-1]] + words[plurals.get(parts[-1], "")])
            # Normalised mutual information: ln(p(xy) / p(x)p(y)) / -ln p(xy)
            bond = math.log(count * total / max(chance, 1)) / math.log(total / count)
            if bond >= (0.4 if "of" in parts else 0.2):
                chosen.append((count, term))
    phrases = {}
    for _, term in sorted(chosen, reverse=True)[:MAX_PHRASES]:
        start, _, last = term.rpartition(" ")
        for spelling in (term, f"{start} {plurals.get(last, last)}", *spellings[term]):
            phrases[spelling] = term.replace(" ", "_")
    return phrases


def _could_be_term(
    parts: list[str], singulars: Mapping[str, str], pos: Callable[[str], str | None]
) -> bool:
    first, last = parts[0], parts[-1]
    if len(set(parts)) < len(parts) or min(map(len, parts)) < 2:
        return False
    if "of" in parts and singulars.get(first, first) in _COUNTERS:
        return False
    if pos(first) == "adverb" or (first in singulars and pos(singulars[first]) == "verb"):
        return False
    if len(parts) == 3 and (parts[1] in singulars or pos(first) == pos(parts[1]) == "verb"):
        return False
    participle = last.endswith("ed") and not last.endswith("eed")
    adverb = last.endswith("ly") and pos(last) is None
    return not (participle or adverb) and pos(last) not in ("adverb", "adjective")


class Joiner:
    """Writes the terms in a text as single tokens, the longest first."""

    def __init__(self, phrases: Mapping[str, str]) -> None:
        self._tokens = {tuple(spelling.split()): token for spelling, token in phrases.items()}
        self._starts = {parts[:2] for parts in self._tokens}
        self.counts: Counter[str] = Counter()
        """How often each term was seen, also as a part of a longer one."""

    def join(self, tokens: list[str]) -> list[str]:
        joined: list[str] = []
        done = 0
        starts = map(self._starts.__contains__, pairwise(tokens))
        for place in compress(range(len(tokens)), starts):
            for parts in dict.fromkeys(tuple(tokens[place : place + n]) for n in (3, 2)):
                if token := self._tokens.get(parts):
                    self.counts[token] += 1
                    if place >= done:
                        joined += (*tokens[done:place], token)
                        done = place + len(parts)
        return joined + tokens[done:]
