"""The plain data of a review."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

from polyseme.entries import Definition, Entry, Status, Usage, UsageLabel

Action = Literal["accept", "edit", "reject", "reopen"]
State = Literal["waiting", "open", "done"]
"""A word waits for its drafts, is open until each has been decided, and is then done."""
Scope = Literal["reviewed", "drafts", "all"]
Order = Literal["list", "confidence"]


@dataclass(frozen=True)
class Drafted:
    """What a model, or a file of its results, has for one word."""

    word: str
    definitions: Sequence[Definition] = ()
    base_form: str | None = None
    nearest: str | None = None
    problem: str | None = None
    variants: tuple[str, ...] = ()
    abbreviations: tuple[str, ...] = ()
    usages: tuple[Usage, ...] = ()
    """The best passages of a word that has no draft."""

    @classmethod
    def of(cls, entry: Entry, nearest: str | None = None) -> Self:
        details = entry.note, entry.variants, entry.abbreviations, entry.usages
        return cls(entry.word or "", entry.definitions, entry.base_form, nearest, *details)


@dataclass(frozen=True)
class Outdated:
    """A cited passage that the documents no longer have."""

    cited: Usage
    now: Usage | None
    """What it has been reworded as. None if it went."""

    @property
    def wordings(self) -> tuple[str, str | None]:
        return self.cited.text, self.now.text if self.now else None

    @classmethod
    def from_list(cls, data: Any) -> tuple[Self, ...]:
        return tuple(
            cls(Usage.from_dict(each["cited"]), each["now"] and Usage.from_dict(each["now"]))
            for each in data
        )


@dataclass(frozen=True)
class Item:
    """One sense under review."""

    id: int
    revision: int
    """Names this state of the sense. A decision must give the revision that it was made on."""
    status: Status | Literal["rejected"]
    pos: str | None
    text: str
    draft: Definition | None
    """What the model wrote, with its evidence. None for a sense that a reviewer added."""
    nearest: str | None = None
    """For a gap, the dictionary's most similar definition."""
    outdated: tuple[Outdated, ...] = ()
    """Its citations that have changed or gone since it was drafted or last decided on."""

    @property
    def kept(self) -> bool:
        return self.status not in ("machine-written", "rejected")

    @property
    def usage_label(self) -> UsageLabel | None:
        return self.draft.usage_label if self.draft else None

    def definition(self) -> Definition | None:
        """The sense as it is exported. A reviewer's own wording has confidence 1."""
        if self.status == "rejected":
            return None
        if self.draft and self.status in ("machine-written", "accepted"):
            return replace(self.draft, status=self.status)
        evidence = self.draft or Definition(None, "", 0)
        if evidence.basis == "quoted":  # which a reviewer's wording no longer is
            evidence = replace(evidence, basis="passages")
        return replace(evidence, pos=self.pos, text=self.text, confidence=1.0, status=self.status)


@dataclass(frozen=True)
class Listed:
    """A word of the list, with the number of its senses in each state."""

    id: int
    word: str
    state: State
    undecided: int
    kept: int
    rejected: int
    problem: str | None
    """Why the model could draft nothing."""
    confidence: float | None = None
    """That of its least sure draft, decided or not."""
    outdated: int = 0
    """How many of its senses cite passages that have changed or gone."""

    @property
    def is_finished(self) -> bool:
        return self.state == "done" and not self.outdated


@dataclass(frozen=True, kw_only=True)
class Reviewed(Listed):
    """A word of the list, with its senses."""

    base_form: str | None
    items: tuple[Item, ...]
    variants: tuple[str, ...]
    abbreviations: tuple[str, ...]
    usages: tuple[Usage, ...]
    """The best passages of a word that has no draft."""

    def entry(self, scope: Scope) -> Entry | None:
        """The word's part of an export, with the reviewed senses first; None if it has none."""
        kept = [item for item in self.items if item.kept and scope != "drafts"]
        drafts = [i for i in self.items if i.status == "machine-written" and scope != "reviewed"]
        distinct: dict[tuple[str | None, str], Definition] = {}
        for definition in filter(None, map(Item.definition, kept + drafts)):
            distinct.setdefault((definition.pos, definition.text), definition)
        names = self.base_form, self.variants, self.abbreviations
        if distinct:
            return Entry(self.word, tuple(distinct.values()), *names)
        # An open word that has no draft keeps its place, so that it is not forgotten.
        if scope == "all" or (scope == "drafts" and self.state != "done"):
            return Entry(self.word, (), *names, self.problem, self.usages)
        return None


@dataclass(frozen=True)
class Change:
    """A decision that has been saved."""

    id: int
    """What undoes it."""
    word: int
    sense: int


@dataclass(frozen=True)
class Added:
    """How many of some words, and of their drafts, were new to a review."""

    words: int
    drafts: int = 0


@dataclass(frozen=True)
class Progress:
    words: int
    done: int
    open: int
    waiting: int
    kept: int
    """Senses that were accepted, edited or added."""
    rejected: int
    undecided: int
    outdated: int
    """Words with a sense whose cited passages have changed or gone."""

    @classmethod
    def of(cls, words: Sequence[Listed]) -> Self:
        states = Counter(word.state for word in words)
        return cls(
            len(words),
            states["done"],
            states["open"],
            states["waiting"],
            sum(word.kept for word in words),
            sum(word.rejected for word in words),
            sum(word.undecided for word in words),
            sum(bool(word.outdated) for word in words),
        )


def ordered(words: Sequence[Listed], order: Order) -> Sequence[Listed]:
    """By confidence, words with no draft lead, and those that wait for their drafts come last."""
    if order == "list":
        return words
    return sorted(words, key=lambda word: (word.state == "waiting", word.confidence or 0))


def unfinished(words: Sequence[Listed], start: int = 0) -> list[Listed]:
    """The words that need work, from the one with the id `start` on, and then those before."""
    at = next((place for place, word in enumerate(words) if word.id == start), 0)
    return [word for word in (*words[at:], *words[:at]) if not word.is_finished]


def spaced(word: str) -> str:
    """`page table` for `page_table`, which is how vocabularies spell a phrase."""
    return word if "" in word.split("_") else word.replace("_", " ")
