"""Ordering a term's passages, so that those which say what it is come first."""

import math
from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from polyseme.corpus.cues import Cues
from polyseme.corpus.features import WORD, Features, features_of
from polyseme.corpus.index import Hit
from polyseme.corpus.matching import Forms

WEIGHTS = {
    "defines": 2.0, "is_a": 1.5, "is_the": 1.2, "is_kind": 0.5, "are": 1.0, "means": 1.5,
    "does": 1.5, "be": 0.3, "colon": 1.5, "subject": 1.0, "indefinite": 0.4, "named": 1.0,
    "called": 1.0, "is_called": 0.5, "apposition": 1.2, "bracket": 0.5, "alias": 1.0,
    "spelled_out": 2.0, "clause_defines": 1.5, "clause_does": 0.6, "starts": 0.5, "ends": 0.7,
    "quoted": 0.6, "inside": -1.0, "marked_definition": 1.5, "marked_emphasis": 1.0,
    "entry": 1.0, "label": 0.7, "other_label": -0.3, "heading": 0.7, "outer_heading": 0.5,
    "opens_topic": 1.0, "early_in_topic": 1.0, "opens_section": 0.4, "opens_paragraph": 0.2,
    "short": -2.0, "length": 1.0, "long": -1.0, "code": -1.0, "fragment": -0.7,
    "announces": -0.3, "question": -1.0, "pointer": -0.3, "aside": -0.5, "typical": 2.0,
    "density": 1.0, "absent": -0.5,
}  # fmt: skip
_NEAR = 25
"""Sentences to each side, among which a term's density is taken."""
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
    found = [
        Ranked(hit, features, frozenset(WORD.findall(hit.sentence.text.lower())))
        for hit in hits
        if (features := features_of(hit, forms, cues))
    ]
    plain = cues.language.function_words.union(WORD.findall(" ".join(forms.spellings).lower()))
    contexts = [item.words - plain for item in found]
    company = Counter(word for context in contexts for word in context)
    scale = math.log(len(found) + 1)
    for item, context in zip(found, contexts, strict=True):
        typical = sum(math.log(company[word]) for word in context) / max(len(context), 6)
        near = bisect(every, item.hit.id + _NEAR) - bisect(every, item.hit.id - _NEAR)
        item.features["typical"] = typical / scale
        item.features["density"] = math.log1p(near) / math.log(2 * _NEAR)
        item.score = sum(WEIGHTS.get(name, 0) * value for name, value in item.features.items())
    return sorted(found, key=lambda item: item.order)


def distinct(ranked: Iterable[Ranked]) -> Iterator[Ranked]:
    """Without those that nearly repeat an earlier one."""
    seen: list[frozenset[str]] = []
    for item in ranked:
        words = item.words
        if not any(len(words & other) > _DUPLICATE * len(words | other) for other in seen):
            seen.append(words)
            yield item
