"""The settings of the paper's LSTM models. Where the paper gives a value, that is the default."""

from dataclasses import dataclass

from polyseme.errors import InputError


@dataclass(frozen=True, kw_only=True)
class LstmSettings:
    epochs: int | None = None
    """Train for this many epochs. By default, until validation perplexity stops falling."""
    units: int = 300
    """The size of the LSTMs, and of the embeddings of characters and parts of speech."""
    pos: bool = True
    """Give the gate the part of speech."""
    characters: bool = True
    """Give the gate the character CNN's reading of the word."""
    regularizer: bool = True
    """Pull the repetition and bigram rates of the model's samples towards the dictionary's."""
    regularizer_weight: float = 1.0
    """α, the weight of the regularizer in the loss."""
    dropout: float = 0.5
    """The dropout rate of the LSTMs."""
    learning_rate: float = 0.001
    """Adam's rate in the first epoch."""
    decay: float = 0.8
    """The factor on the learning rate after each epoch."""
    batch: int = 128
    """Definitions in a step."""
    buckets: bool = False
    """Give each step definitions of one length. Epochs are quicker, but the first teach less."""
    vocabulary: int = 12_000
    """The most words that definitions can be written with."""
    max_tokens: int = 24
    """Longer definitions are left out of training, and none longer is written."""
    guidance: float = 0.8
    """In decoding, add this share of what the word's vector contributes. 0 is plain decoding."""
    repeat_words: bool = False
    """In decoding, let a definition use a content word twice."""
    bf16: bool = True
    """Train in bf16 where the hardware has it."""

    def __post_init__(self) -> None:
        for name in ("epochs", "units", "learning_rate", "batch", "vocabulary", "max_tokens"):
            value = getattr(self, name)
            self._require(value is None or value > 0, name, "above 0")
        self._require(0 <= self.dropout < 1, "dropout", "at least 0 and under 1")
        self._require(0 < self.decay <= 1, "decay", "above 0 and at most 1")
        for name in ("regularizer_weight", "guidance"):
            self._require(getattr(self, name) >= 0, name, "at least 0")

    def _require(self, holds: bool, name: str, rule: str) -> None:
        if not holds:
            flag = name.replace("_", "-")
            raise InputError(f"--lstm.{flag} is {getattr(self, name)}; it must be {rule}")
