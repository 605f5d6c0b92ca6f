"""DEFINE: senses in, scored candidates out.

Each kind of definer is a module with the two functions of `DefinerModule`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Literal, Protocol, cast

from polyseme.atoms.space import Space
from polyseme.define.settings import TrainSettings
from polyseme.dictionary.splits import Splits
from polyseme.entries import Candidate, Floats, Sense, Usage
from polyseme.errors import require_extra

Kind = Literal["lm", "lstm", "nearest"]

KINDS: dict[str, Kind] = {
    "lm": "lm",
    "gs": "lstm",
    "stgs": "lstm",
    "heu": "lstm",
    "w2def": "lstm",
    "random": "lstm",
    "ne": "nearest",
}


@dataclass(frozen=True)
class Query:
    """A vector to define."""

    word: str | None
    """None for a bare vector."""
    vector: Floats
    """Normalised, centred and normalised again, like the rows of the space; zeros if none."""
    senses: tuple[Sense, ...]
    hide_word: bool = False
    """Keep the word's spelling from the network."""
    field: str | None = None
    usages: tuple[Usage, ...] = ()
    """Sentences, best first, when the meaning that the word has in them is wanted."""
    one_sense: bool = False


class Definer(Protocol):
    def propose(self, queries: Sequence[Query]) -> list[list[Candidate]]:
        """The candidates for each query."""


class DefinerModule(Protocol):
    def load(self, folder: Path, space: Space) -> Definer:
        """Open what `train` wrote."""

    def train(
        self, space: Space, splits: Splits, settings: TrainSettings, folder: Path, work: Path
    ) -> None:
        """Write a definer into `folder`. Checkpoints go to `work`, and are resumed if present."""


def definer_module(name: str, to_train: bool = False) -> DefinerModule:
    """Import the code of a definer, which is slow for those that need torch."""
    if KINDS[name] == "lstm" or (to_train and KINDS[name] == "lm"):
        require_extra("train", f"{'training ' if to_train else ''}the {name} definer")
    return cast(DefinerModule, import_module(f"polyseme.define.{KINDS[name]}"))
