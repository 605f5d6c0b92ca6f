"""The rows of the paper's comparison."""

from dataclasses import dataclass, replace
from typing import Any

from polyseme.define import BACKENDS
from polyseme.define.lstm.settings import LstmSettings
from polyseme.define.settings import DefinerName, TrainSettings

EQUAL_OUTPUTS = 3
"""What W2DEF* and NE* give for a word: about as many as the multi-sense models."""


@dataclass(frozen=True)
class System:
    label: str
    definer: DefinerName
    without: str | None = None
    """The switch of `LstmSettings` that is turned off."""
    equalised: bool = False
    """Give `EQUAL_OUTPUTS` outputs from the plain system's model."""

    @property
    def trained(self) -> str:
        """The name of the trained model that it needs."""
        return f"{self.definer}-no-{self.without}" if self.without else self.definer

    @property
    def name(self) -> str:
        return f"{self.trained}-star" if self.equalised else self.trained

    @property
    def is_lstm(self) -> bool:
        return BACKENDS[self.definer].kind == "lstm"

    def settings(self, lstm: LstmSettings, seed: int) -> TrainSettings:
        switches: dict[str, Any] = {self.without: False} if self.without else {}
        return TrainSettings(definer=self.definer, seed=seed, lstm=replace(lstm, **switches))


SYSTEMS = {
    system.name: system
    for system in (
        System("NE", "ne"),
        System("NE*", "ne", equalised=True),
        System("RANDOM", "random"),
        System("W2DEF", "w2def"),
        System("W2DEF*", "w2def", equalised=True),
        System("HEU", "heu"),
        System("STGS", "stgs"),
        System("GS", "gs"),
        System("GS without part of speech", "gs", without="pos"),
        System("GS without the regularizer", "gs", without="regularizer"),
        System("GS without characters", "gs", without="characters"),
        System("lm", "lm"),
    )
}
