"""The settings of the paper's LSTM models. Where the paper gives a value, that is the default."""

from dataclasses import dataclass

from polyseme.ranges import check_ranges, ranged


@dataclass(frozen=True, kw_only=True)
class LstmSettings:
    epochs: int | None = ranged(
        None,
        1,
        1000,
        "Train for this many epochs. By default, until validation perplexity stops falling.",
    )
    units: int = ranged(
        300,
        1,
        4096,
        "The size of the LSTMs, and of the embeddings of characters and parts of speech.",
    )
    pos: bool = True
    """Give the gate the part of speech."""
    characters: bool = True
    """Give the gate the character CNN's reading of the word."""
    regularizer: bool = True
    """Pull the repetition and bigram rates of the model's samples towards the dictionary's."""
    regularizer_weight: float = ranged(
        1.0, 0, 1000, "α, the weight of the regularizer in the loss."
    )
    dropout: float = ranged(0.5, 0, 0.99, "The dropout rate of the LSTMs.")
    learning_rate: float = ranged(0.001, 1e-9, 1, "Adam's rate in the first epoch.")
    decay: float = ranged(0.8, 0.01, 1, "The factor on the learning rate after each epoch.")
    batch: int = ranged(128, 1, 65_536, "Definitions in a step.")
    buckets: bool = False
    """Give each step definitions of one length. Epochs are quicker, but the first teach less."""
    vocabulary: int = ranged(
        12_000, 1, 200_000, "The most words that definitions can be written with."
    )
    max_tokens: int = ranged(
        24, 1, 500, "Longer definitions are left out of training, and none longer is written."
    )
    guidance: float = ranged(
        0.8,
        0,
        100,
        "In decoding, add this share of what the word's vector contributes. 0 is plain decoding.",
    )
    repeat_words: bool = False
    """In decoding, let a definition use a content word twice."""
    bf16: bool = True
    """Train in bf16 where the hardware has it."""

    def __post_init__(self) -> None:
        check_ranges(self, "lstm.")
