"""The settings of the language model's adapter."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class AdapterSettings:
    base: str = "HuggingFaceTB/SmolLM2-360M-Instruct"
    """The Llama-style language model to adapt: a name on Hugging Face, or a folder."""
    examples: int = 36_000
    """Train on at most this many examples."""
    rank: int = 8
    """The rank of the LoRA matrices."""
    layers: int = 24
    """Adapt this many of the top layers. The others need no backward pass."""
    learning_rate: float = 1e-3
    """The peak of the schedule, which falls linearly to zero."""
    batch_tokens: int = 768
    """About how many tokens make one step."""
