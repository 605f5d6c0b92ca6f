"""The settings of training. The flags of `polyseme train` and the saved JSON come from here."""

from dataclasses import dataclass, field
from typing import Literal

from polyseme.define.lm.settings import AdapterSettings
from polyseme.define.lstm.settings import LstmSettings
from polyseme.errors import InputError
from polyseme.ranges import MAX_SEED, check_ranges, ranged

DefinerName = Literal["lm", "gs", "stgs", "heu", "w2def", "random", "ne", "passages"]


@dataclass(frozen=True, kw_only=True)
class TrainSettings:
    definer: DefinerName = "lm"
    """The definer to train. With --dictionary, a model of documents trains `passages` if no other
    option of training is given: that takes seconds, and teaches it the dictionary's style."""
    max_minutes: float | None = None
    """Stop after this much training, and keep the result."""
    seed: int = ranged(
        0, 0, MAX_SEED, "Seeds the split, the order of the examples and the first weights."
    )
    lm: AdapterSettings = field(default_factory=AdapterSettings)
    lstm: LstmSettings = field(default_factory=LstmSettings)

    def __post_init__(self) -> None:
        check_ranges(self)
        if self.max_minutes is not None and not self.max_minutes > 0:
            raise InputError(f"max_minutes must be more than 0, not {self.max_minutes}")
