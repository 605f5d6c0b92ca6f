"""What we ask of a chat model, whether it runs here or on a server."""

import re
from collections.abc import Sequence
from typing import NamedTuple, Protocol

SENTENCE_END = re.compile(r"\n|(?<=[^\s.]{3}\.|\s[a-z]{2}\.) (?=[A-ZÀ-Þ])")
"""A line's end, or the space after a full stop that ends no abbreviation such as `e.g.`"""


class Chat(NamedTuple):
    """A conversation that waits for the model's next turn."""

    system: str
    turns: tuple[str, ...]
    """The user's and the model's in turn. The first and the last are the user's."""

    def then(self, answer: str, question: str) -> Chat:
        return Chat(self.system, (*self.turns, answer, question))


class Reply(NamedTuple):
    text: str
    """One sentence."""
    likelihood: float | None
    """The mean log-probability of its tokens, if the model tells."""
    whole: bool = True
    """False if it was cut at the limit of tokens."""


class ChatModel(Protocol):
    def begin(self, system: str, turns: tuple[str, ...]) -> None:
        """Start a batch of chats that open with these finished turns."""

    def reply(self, chats: Sequence[Chat], max_tokens: int) -> list[Reply]:
        """The likeliest first sentence of each answer."""

    def agree(self, chats: Sequence[Chat]) -> list[float]:
        """For each chat, the probability that its question is answered Yes rather than No."""
