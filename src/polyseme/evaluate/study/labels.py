"""The labelling scheme, and the data of a study."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

SCORES = (1.0, 0.6, 0.3, 0.0)
"""What the labels 1 to 4 are worth."""
WRONG = 4

ERROR_TYPES = (
    "redundancy",
    "self-reference",
    "wrong-pos",
    "under-specified",
    "over-specified",
    "close",
    "modifier",
    "opposite",
    "mixture",
)

JudgeKind = Literal["person", "model"]


@dataclass(frozen=True)
class Output:
    """One row of a key: a definition that a system wrote, or a word that it left unanswered."""

    system: str
    word: str
    definition: str = ""
    """As the judges see it; empty for an unanswered word."""
    senses_total: int | None = None
    id: str = ""
    """Its row on the sheets, which identical outputs share."""
    atom: int | None = None
    weight: float | None = None
    pos: str | None = None
    """As the system stated it; never a guess."""
    confidence: float | None = None
    rank: int | None = None


@dataclass(frozen=True)
class Verdict:
    """What a judge wrote in one row."""

    label: int
    senses: frozenset[str] = frozenset()
    errors: frozenset[str] = frozenset()

    @property
    def score(self) -> float:
        return SCORES[self.label - 1]


@dataclass(frozen=True)
class Judgment:
    output: Output
    judge: str
    verdict: Verdict | None
    """None for a row that is still blank, and for an unanswered word."""


@dataclass(frozen=True)
class Labels:
    judgments: tuple[Judgment, ...]
    judges: Mapping[str, JudgeKind | None]
    """Each judge's kind, where it is known."""

    def by_system(self) -> dict[str, list[Judgment]]:
        return dict(sorted(grouped(self.judgments, lambda j: j.output.system).items()))

    def error_judges(self) -> set[str]:
        """The judges who named error types, which a study need not ask for."""
        return {j.judge for j in self.judgments if j.verdict and j.verdict.errors}


def grouped[Item, Key: Hashable](
    items: Iterable[Item], key: Callable[[Item], Key]
) -> dict[Key, list[Item]]:
    groups: dict[Key, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups
