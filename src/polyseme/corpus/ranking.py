"""Ordering a term's passages by a linear score, so that those which say what it is come first."""

import math
import tomllib
from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from polyseme.corpus.cues import Cues
from polyseme.corpus.features import WORD, Describer, Features
from polyseme.corpus.index import Hit
from polyseme.corpus.matching import Forms

WEIGHTS = tomllib.loads(Path(__file__).with_name("weights.toml").read_text("utf-8"))
_NEAR = 25
"""Sentences to each side, among which a term's density is taken."""
_MAX_ENTRIES = 3
"""A term that labels more entries is a parameter or the like, and each tells of one case."""
_COMMON = 40
"""A term in more sentences than this may well label an option, which is not what it means."""
_DUPLICATE = 0.7
"""Two sentences that share this much of their words say the same."""


@dataclass(eq=False)
class Ranked:
    hit: Hit
    features: Features
    words: frozenset[str]
    score: float = 0.0

    @property
    def order(self) -> tuple[bool, bool, float, int]:
        return self.hit.history, self.hit.foreign, -self.score, self.hit.id


def rank(hits: Iterable[Hit], every: Sequence[int], forms: Forms, cues: Cues) -> list[Ranked]:
    """Those of some sentences that are passages for a term, best first.

    `every` has the ids of all the sentences with the term, in order.
    """
    describer = Describer(forms, cues)
    found = [
        Ranked(hit, features, frozenset(WORD.findall(hit.sentence.text.lower())))
        for hit in hits
        if (features := describer.features(hit))
    ]
    own = WORD.findall(" ".join(forms.spellings).lower())
    _add_typicality(found, cues.language.function_words.union(own))
    entries = sum(item.features["entry"] for item in found)
    home = _own_document(found)
    for item in found:
        features, number = item.features, item.hit.id
        lone = entries <= _MAX_ENTRIES and (len(every) <= _COMMON or features["entry_kind"])
        if features["entry"] and not (features["glossary"] or (lone and "modal" not in features)):
            features |= {"defines": features["states"], "one_of_many": 1}
        features["own_document"] = bool(features["title"]) and item.hit.file == home
        # A term is explained where a run of its uses begins.
        features["goes_on"] = _density(every, number, number + _NEAR)
        features["went_before"] = _density(every, number - _NEAR, number - 1)
        item.score = sum([WEIGHTS.get(name, 0) * value for name, value in features.items()])
    return sorted(list(filter(_is_about_term, found)) or found, key=lambda item: item.order)


def _own_document(found: Sequence[Ranked]) -> str | None:
    """The file whose title is more the term than that of any other."""
    shares = Counter({item.hit.file: share for item in found if (share := item.features["title"])})
    best = shares.most_common(2)
    return best[0][0] if len({share for _, share in best}) == len(best) > 0 else None


def _is_about_term(item: Ranked) -> bool:
    """One that lacks the term must stand under a heading or a label that is mostly the term."""
    features = item.features
    return "absent" not in features or features["under"] >= 0.5 or bool(features["own_document"])


def _add_typicality(found: Sequence[Ranked], ignored: frozenset[str]) -> None:
    """How often a sentence's other words are also in the term's other sentences."""
    contexts = [item.words - ignored for item in found]
    company = Counter(word for context in contexts for word in context)
    for item, context in zip(found, contexts, strict=True):
        total = sum(map(math.log, map(company.__getitem__, context)))
        item.features["typical"] = total / max(len(context), 6) / math.log(len(found) + 1)


def _density(every: Sequence[int], after: int, last: int) -> float:
    return math.log1p(bisect(every, last) - bisect(every, after)) / math.log(_NEAR)


def distinct(ranked: Iterable[Ranked]) -> Iterator[Ranked]:
    """Without those that nearly repeat an earlier one."""
    seen: list[frozenset[str]] = []
    for item in ranked:
        words = item.words
        if not any(len(words & other) >= _DUPLICATE * len(words | other) for other in seen):
            seen.append(words)
            yield item
