"""The plain data that moves between the stages."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from html import escape
from typing import Any, Literal, Self, get_args

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float32]
type Ints = NDArray[np.integer[Any]]

PARTS_OF_SPEECH = ("noun", "verb", "adjective", "adverb")

Status = Literal["machine-written", "accepted", "edited", "added"]
"""Where a definition comes from. The last three are a reviewer's decisions."""


Basis = Literal["quoted", "passages", "general knowledge"]
"""The documents' own wording, a summary of their passages, or the language model's memory."""
UNSOURCED = "from general knowledge, not from the documents"
"""How every format that people read marks a definition with that basis."""
UsageLabel = Literal["offensive", "vulgar"]
"""A dictionary's warning that a sense is a slur, or is coarse."""
MAX_NUMBER = 1e15


@dataclass(frozen=True)
class Gloss:
    """One definition of one headword in a dictionary."""

    word: str
    text: str
    pos: str | None = None
    examples: tuple[str, ...] = ()
    field: str | None = None
    related: tuple[str, ...] = ()
    """Synonyms and broader terms of this sense."""
    count: int = 0
    """How often the sense was seen in a tagged corpus, where the dictionary says."""
    concept: str | None = None
    """Shared by the glosses that word one meaning in different ways."""


@dataclass(frozen=True)
class Usage:
    """A sentence that uses a word, and where it stands."""

    text: str
    file: str | None = None
    line: int | None = None
    heading: str | None = None
    """The nearest heading above it."""

    @property
    def location(self) -> str:
        """`guide.md:12`, or as much of it as is known."""
        return f"{self.file}:{self.line}" if self.file and self.line else self.file or ""

    @property
    def citation(self) -> str:
        """`guide.md:12, Pumps`: the location and the heading."""
        return ", ".join(filter(None, (self.location, self.heading)))

    @classmethod
    def from_dict(cls, data: object) -> Self:
        text, line = _member(data, "text", str), _member(data, "line", int, None)
        return cls(
            text, _member(data, "file", str, None), line, _member(data, "heading", str, None)
        )

    def __str__(self) -> str:
        return f'"{self.text}"' + (f" ({self.citation})" if self.citation else "")


@dataclass(frozen=True)
class Sense:
    """One atom of a vector, with its weight and the evidence for what it means."""

    atom: int
    weight: float
    pos: str | None
    neighbors: tuple[str, ...]
    usages: tuple[Usage, ...] = ()


@dataclass(frozen=True)
class Candidate:
    """A definition as a definer proposes it, before selection."""

    text: str
    pos: str | None
    sense: Sense | None
    """None when the definer reads no atoms."""
    likelihood: float
    """The mean log-probability of a token of the text, or the log-cosine of a lookup."""
    signals: Mapping[str, float] = field(default_factory=dict)
    """Further measures of the text, for selection to weigh."""
    meaning: Floats | None = field(default=None, compare=False, repr=False)
    """A unit vector, close to those of texts that say the same thing."""
    topic: Floats | None = field(default=None, compare=False, repr=False)
    """A unit vector, close to those of texts that were written from like evidence."""
    guesses: Floats | None = field(default=None, compare=False, repr=False)
    """The log-probability that the text defines each of some words, the same for one query."""
    usages: tuple[Usage, ...] = ()
    """The passages that bear it out, where they are not those of its sense."""


@dataclass(frozen=True)
class Definition:
    """A definition that selection kept, with its evidence."""

    pos: str | None
    text: str
    confidence: float
    atoms: tuple[int, ...] = ()
    """The atom that the text was written for, then the others that gave the same sense.

    With a context, it is the one among the word's own atoms that lies nearest to the text, if any
    lies near.
    """
    weight: float = 0.0
    neighbors: tuple[str, ...] = ()
    usages: tuple[Usage, ...] = ()
    status: Status = "machine-written"
    basis: Basis | None = None
    """What a definition from documents rests on."""
    usage_label: UsageLabel | None = None

    @property
    def labelled(self) -> str:
        """The text as people read it: after its usage label, if it has one."""
        return f"[{self.usage_label}] {self.text}" if self.usage_label else self.text

    @classmethod
    def of(cls, group: Sequence[Candidate], confidence: float) -> Self:
        """The first of some candidates that say the same thing, with the atoms of them all."""
        best, sense = group[0], group[0].sense
        if sense is None:
            return cls(best.pos, best.text, confidence, usages=best.usages)
        atoms = tuple(dict.fromkeys(member.sense.atom for member in group if member.sense))
        evidence = atoms, sense.weight, sense.neighbors, best.usages or sense.usages
        return cls(best.pos, best.text, confidence, *evidence)

    @classmethod
    def from_dict(cls, data: object) -> Self:
        """One of the `definitions` that `Entry.to_dict` gives. Only its text is required."""
        return cls(
            text=_member(data, "text", str),
            pos=_member(data, "pos", str, None),
            confidence=_number(data, "confidence"),
            atoms=_items(data, "atoms", int),
            weight=_number(data, "weight"),
            neighbors=_items(data, "neighbors", str),
            usages=tuple(map(Usage.from_dict, _items(data, "usages", dict))),
            status=_choice(data, "status", Status) or "machine-written",
            basis=_choice(data, "basis", Basis),
            usage_label=_choice(data, "usage_label", UsageLabel),
        )


@dataclass(frozen=True)
class Entry:
    """A word and its definitions. `word` is None for a bare vector."""

    word: str | None
    definitions: tuple[Definition, ...]
    base_form: str | None = None
    """The word that this one can be an inflection of: `bat` for `bats`."""
    variants: tuple[str, ...] = ()
    """The term's other spellings in the documents."""
    abbreviations: tuple[str, ...] = ()
    note: str | None = None
    """Why there is no definition."""
    usages: tuple[Usage, ...] = ()
    """The best passages of a term that has no definition."""

    def to_dict(self) -> dict[str, Any]:
        """The shape that `define --format jsonl` writes."""
        return asdict(self)

    @classmethod
    def from_dict(cls, data: object) -> Self:
        """The inverse of `to_dict`, also by way of JSON. A ValueError names what is wrong."""
        return cls(
            word=_member(data, "word", str | None),
            definitions=tuple(
                map(Definition.from_dict, _member(data, "definitions", list | tuple))
            ),
            base_form=_member(data, "base_form", str, None),
            variants=_items(data, "variants", str),
            abbreviations=_items(data, "abbreviations", str),
            note=_member(data, "note", str, None),
            usages=tuple(map(Usage.from_dict, _items(data, "usages", dict))),
        )

    @property
    def _title(self) -> str:
        title = self.word or "(vector)"
        if self.abbreviations:
            title += f" ({', '.join(self.abbreviations)})"
        if self.base_form:
            title += f" (a form of {self.base_form})"
        return f"{title}; also {', '.join(self.variants)}" if self.variants else title

    def __str__(self) -> str:
        lines = [self._title]
        for number, definition in enumerate(self.definitions, 1):
            pos = f"({definition.pos}) " if definition.pos else ""
            lines.append(f"{number:3}. {pos}{definition.labelled}  [{definition.confidence:.2f}]")
            if definition.basis == "general knowledge":
                lines.append(f"     {UNSOURCED}")
            if definition.neighbors:
                lines.append(f"     near: {', '.join(definition.neighbors)}")
            lines += [f"     {usage}" for usage in definition.usages]
        if not self.definitions:
            lines.append(f"     no definition{f': {self.note}' if self.note else ''}")
            lines += [f"     {usage}" for usage in self.usages]
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        items = "".join(
            f"<li><i>{escape(item.pos or '')}</i> {escape(item.labelled)} "
            f"<small>[{item.confidence:.2f}]<br>{escape(', '.join(item.neighbors))}"
            + (f"<br>{UNSOURCED}" if item.basis == "general knowledge" else "")
            + "".join(f"<br>{escape(str(usage))}" for usage in item.usages)
            + "</small></li>"
            for item in self.definitions
        )
        withheld = "".join(
            f"<p>{escape(str(line))}</p>" for line in (self.note, *self.usages) if line
        )
        return f"<b>{escape(self._title)}</b><ol>{items}</ol>{withheld}"


def _member(data: object, name: str, kind: Any, default: Any = ...) -> Any:
    """A member of a JSON object. With no default it is required."""
    if not isinstance(data, Mapping):
        raise ValueError(f"expected an object with {name!r}")
    if data.get(name) is None and default is not ...:
        return default
    if name not in data or not isinstance(data[name], kind):
        raise ValueError(f"{name!r} is missing or of the wrong type")
    return data[name]


def _items(data: object, name: str, kind: type) -> tuple[Any, ...]:
    items = tuple(_member(data, name, list | tuple, ()))
    if not all(isinstance(item, kind) and not isinstance(item, bool) for item in items):
        raise ValueError(f"{name!r} has an item of the wrong type")
    return items


def _number(data: object, name: str) -> float:
    value = _member(data, name, int | float, 0.0)
    if not abs(value) <= MAX_NUMBER:
        raise ValueError(f"{name!r} is not a finite number of up to {MAX_NUMBER:.0e}")
    return float(value)


def _choice(data: object, name: str, literal: Any) -> Any:
    if (value := _member(data, name, str, None)) not in (None, *get_args(literal)):
        raise ValueError(f"{name!r} is not one of {', '.join(get_args(literal))}")
    return value
