"""A chat model in our own engine. It speaks ChatML as SmolLM3 does, with thinking off."""

from collections.abc import Sequence
from itertools import cycle

import numpy as np

from polyseme.engine.chat import SENTENCE_END, Chat, Reply
from polyseme.engine.generator import Generator
from polyseme.engine.kernels.threads import cores
from polyseme.engine.tree import Text, Tree
from polyseme.entries import Floats
from polyseme.errors import ModelError

# The model's own template, less the line with today's date, which would change results daily.
_HEADER = "## Metadata\n\nReasoning Mode: /no_think\n\n## Custom Instructions\n\n"
_NO_THOUGHT = "<think>\n\n</think>\n"
_ROOM = 16_000  # tokens. Room takes no memory until it is used, while growing takes double.
_FREE_ROWS = 5
"""A thread reads so many tokens in the time that the weights take to come from memory."""


def _speculated(text: Text, count: int) -> list[Text]:
    """A text, and up to `count` guesses at how it goes on: as it did where its end last stood."""
    for size in (3, 2, 1) if count > 0 else ():
        for at in range(len(text) - 1, size - 1, -1):
            if text[at - size : at] == text[-size:]:
                return [text + text[at : at + length] for length in range(count + 1)]
    return [text]


class LocalChat:
    def __init__(self, generator: Generator) -> None:
        self._tokenizer, self.tokenize = generator.tokenizer, generator.ids
        self._tree = Tree(generator.network, generator.vocabulary, _ROOM)
        start, end = (self._tokenizer.token_to_id(t) for t in ("<|im_start|>", "<|im_end|>"))
        if start is None or end is None:
            raise ModelError("the language model has no ChatML tokens; use SmolLM3-3B")
        self._start, self._end = start, end
        self._answers = [self.tokenize(answer)[0] for answer in ("Yes", "No")]

    @property
    def tokens(self) -> int:
        """How many it has read and written."""
        return self._tree.tokens

    def begin(self, system: str, turns: tuple[str, ...]) -> None:
        self._tree.keep_only(self._opening(system, turns))

    def encode(self, chat: Chat) -> Text:
        return (*self._opening(*chat), *self._open("assistant"))

    def _opening(self, system: str, turns: tuple[str, ...]) -> Text:
        ids = [self._start, *self.tokenize(f"system\n{_HEADER}{system}\n\n")]
        for role, turn in zip(cycle(("user", "assistant")), turns, strict=False):
            ids += (*self._open(role), *self.tokenize(turn), self._end, *self.tokenize("\n"))
        return tuple(ids)

    def _open(self, role: str) -> Text:
        return (
            self._start,
            *self.tokenize(f"{role}\n{_NO_THOUGHT if role == 'assistant' else ''}"),
        )

    def reply(self, chats: Sequence[Chat], max_tokens: int) -> list[Reply]:
        def best(_: Text, log_probs: Floats) -> tuple[int, float]:
            token = int(log_probs.argmax())
            return token, float(log_probs[token])

        prompts = list(map(self.encode, chats))
        texts, totals = list(prompts), [0.0] * len(chats)
        unfinished, whole = list(range(len(chats))), [False] * len(chats)

        def written(number: int) -> str:
            return self._tokenizer.decode(texts[number][len(prompts[number]) :]).lstrip()

        while unfinished:
            ahead = _FREE_ROWS * min(cores(), len(unfinished)) // len(unfinished) - 1
            asked = [text for n in unfinished for text in _speculated(texts[n], ahead)]
            found = self._tree.after(asked, best)
            for number in tuple(unfinished):
                while number in unfinished and texts[number] in found:
                    token, log_prob = found[texts[number]]
                    texts[number] += (token,)
                    totals[number] += log_prob
                    if token == self._end or SENTENCE_END.search(written(number)):
                        whole[number] = True
                    if whole[number] or len(texts[number]) - len(prompts[number]) == max_tokens:
                        unfinished.remove(number)
        return [
            Reply(
                SENTENCE_END.split(written(number))[0].strip(),
                totals[number] / (len(texts[number]) - len(prompt)),
                whole[number],
            )
            for number, prompt in enumerate(prompts)
        ]

    def agree(self, chats: Sequence[Chat]) -> list[float]:
        texts = list(map(self.encode, chats))
        found = self._tree.after(texts, lambda _, log_probs: log_probs[self._answers])
        return [float(np.exp(found[text][0] - np.logaddexp(*found[text]))) for text in texts]
