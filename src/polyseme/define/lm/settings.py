"""The settings of the language model's adapter."""

from dataclasses import dataclass

from polyseme.ranges import check_ranges, ranged


@dataclass(frozen=True, kw_only=True)
class AdapterSettings:
    base: str = "HuggingFaceTB/SmolLM2-360M-Instruct"
    """The Llama-style language model to adapt: a name on Hugging Face, or a folder."""
    fresh: bool = False
    """Start from the bare base model, not from the shipped adapter. Another base always does."""
    examples: int = ranged(3000, 1, 10_000_000, "Train on at most this many examples.")
    rank: int = ranged(8, 1, 1024, "The rank of the LoRA matrices of a fresh adapter.")
    layers: int = ranged(
        24,
        1,
        1024,
        "A fresh adapter covers this many of the top layers. The others need no backward pass.",
    )
    learning_rate: float = ranged(
        1e-3, 1e-9, 1, "The peak of the schedule, which falls linearly to zero."
    )
    batch_tokens: int = ranged(768, 1, 65_536, "About how many tokens make one step.")

    def __post_init__(self) -> None:
        check_ranges(self, "lm.")
