"""The paper's merge: outputs with a high symmetric BLEU are one sense."""

import math
from collections.abc import Sequence

from polyseme.entries import Candidate, Definition
from polyseme.text.bleu import symmetric_bleu

THRESHOLD = 60.0
"""The paper's 0.6, on BLEU's scale of 0 to 100."""


def merge_by_bleu(candidates: Sequence[Candidate]) -> list[Definition]:
    """The likeliest candidate of each group of linked ones, likeliest first."""
    groups: list[list[Candidate]] = []
    for candidate in candidates:
        linked = [group for group in groups if any(_alike(candidate, other) for other in group)]
        groups = [group for group in groups if group not in linked]
        groups.append([*(member for group in linked for member in group), candidate])
    return sorted(map(_definition, groups), key=lambda definition: -definition.confidence)


def keep_all(candidates: Sequence[Candidate]) -> list[Definition]:
    """Each candidate as a definition of its own, in the order given."""
    return [_definition([candidate]) for candidate in candidates]


def _alike(one: Candidate, other: Candidate) -> bool:
    return symmetric_bleu(one.text, other.text) > THRESHOLD


def _definition(group: Sequence[Candidate]) -> Definition:
    ranked = sorted(group, key=lambda candidate: -candidate.likelihood)
    return Definition.of(ranked, round(math.exp(ranked[0].likelihood), 9))
