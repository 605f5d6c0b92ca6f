"""The plain data that moves between the stages."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from html import escape
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float32]
type Ints = NDArray[np.integer[Any]]

PARTS_OF_SPEECH = ("noun", "verb", "adjective", "adverb")

Status = Literal["machine-written", "accepted", "edited", "added"]
"""Where a definition comes from. The last three are a reviewer's decisions."""


Basis = Literal["quoted", "passages", "general knowledge"]
"""The documents' own wording, a summary of their passages, or the language model's memory."""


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

    def __str__(self) -> str:
        return f'"{self.text}"' + (f" ({self.file}:{self.line})" if self.file else "")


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
    """The mean log-probability of a token of the text; 0 for a text that was looked up."""
    signals: Mapping[str, float] = field(default_factory=dict)
    """Further measures of the text, for selection to weigh."""
    meaning: Floats | None = field(default=None, compare=False, repr=False)
    """A unit vector, close to those of texts that say the same thing."""
    topic: Floats | None = field(default=None, compare=False, repr=False)
    """A unit vector, close to those of texts that were written from like evidence."""
    guesses: Floats | None = field(default=None, compare=False, repr=False)
    """The log-probability that the text defines each of some words, the same for one query."""


@dataclass(frozen=True)
class Definition:
    """A definition that selection kept, with its evidence."""

    pos: str | None
    text: str
    confidence: float
    atoms: tuple[int, ...] = ()
    """The atom that the text was written for, then the others that gave the same sense.

    With a context, it is the one among the word's own atoms that lies nearest to the text.
    """
    weight: float = 0.0
    neighbors: tuple[str, ...] = ()
    usages: tuple[Usage, ...] = ()
    status: Status = "machine-written"
    basis: Basis | None = None
    """What a definition from documents rests on."""

    @classmethod
    def of(cls, group: Sequence[Candidate], confidence: float) -> Self:
        """The first of some candidates that say the same thing, with the atoms of them all."""
        best, sense = group[0], group[0].sense
        if sense is None:
            return cls(best.pos, best.text, confidence)
        atoms = tuple(dict.fromkeys(member.sense.atom for member in group if member.sense))
        evidence = atoms, sense.weight, sense.neighbors, sense.usages
        return cls(best.pos, best.text, confidence, *evidence)

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        """One of the `definitions` that `Entry.to_dict` gives."""
        lists = {name: tuple(data.get(name, ())) for name in ("atoms", "neighbors")}
        usages = tuple(Usage(**usage) for usage in data.get("usages", ()))
        return cls(**{**data, **lists, "usages": usages})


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
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        """The inverse of `to_dict`, also by way of JSON."""
        definitions = tuple(map(Definition.from_dict, data["definitions"]))
        lists = {name: tuple(data.get(name, ())) for name in ("variants", "abbreviations")}
        usages = tuple(Usage(**usage) for usage in data.get("usages", ()))
        base_form, note = data.get("base_form"), data.get("note")
        return cls(data["word"], definitions, base_form, **lists, note=note, usages=usages)

    @property
    def _title(self) -> str:
        title = self.word or "(vector)"
        return f"{title} (a form of {self.base_form})" if self.base_form else title

    def __str__(self) -> str:
        lines = [self._title]
        for number, definition in enumerate(self.definitions, 1):
            pos = f"({definition.pos}) " if definition.pos else ""
            lines.append(f"{number:3}. {pos}{definition.text}  [{definition.confidence:.2f}]")
            if definition.neighbors:
                lines.append(f"     near: {', '.join(definition.neighbors)}")
            lines += [f"     {usage}" for usage in definition.usages]
        if not self.definitions:
            lines.append(f"     no definition{f': {self.note}' if self.note else ''}")
            lines += [f"     {usage}" for usage in self.usages]
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        items = "".join(
            f"<li><i>{escape(item.pos or '')}</i> {escape(item.text)} "
            f"<small>[{item.confidence:.2f}]<br>{escape(', '.join(item.neighbors))}"
            + "".join(f"<br>{escape(str(usage))}" for usage in item.usages)
            + "</small></li>"
            for item in self.definitions
        )
        return f"<b>{escape(self._title)}</b><ol>{items}</ol>"
