"""The settings of the paper's LSTM models. Where the paper gives a value, that is the default."""

from dataclasses import dataclass

from polyseme.ranges import check_ranges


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
        check_ranges(
            self,
            "lstm.",
            epochs=(1, 1000),
            units=(1, 4096),
            regularizer_weight=(0, 1000),
            dropout=(0, 0.99),
            learning_rate=(1e-9, 1),
            decay=(0.01, 1),
            batch=(1, 65_536),
            vocabulary=(1, 200_000),
            max_tokens=(1, 500),
            guidance=(0, 100),
        )
