"""The texts that a language model has read, as a tree: a prefix that they share is read once."""

from collections.abc import Callable, Sequence
from itertools import chain, pairwise
from typing import Any, Protocol

import numpy as np

from polyseme.engine.adapter import Adapter
from polyseme.engine.kernels.layers import log_softmax
from polyseme.engine.kernels.threads import cores, shares, spread
from polyseme.entries import Floats, Ints

type Text = tuple[int, ...]


class Network(Protocol):
    """A language model that keeps each token's keys and values in a numbered slot."""

    parallel: bool
    """Whether several threads may read at once."""
    chunk: int
    """How many tokens to read at a time."""

    def adapted(self, adapter: Adapter) -> Network:
        """The same weights, with an adapter that is applied as they run."""

    def allocate_kv_cache(self, slots: int, old: Any, used: int) -> Any:
        """Room for so many slots, with the first `used` of any `old` room."""

    def forward(self, tokens: Ints, paths: Ints, kv_cache: Any) -> Floats:
        """[token, width]: the final states. `paths` is as for `layers.attend`."""

    def logits(self, states: Floats) -> Floats:
        """[state, vocabulary and maybe padding]"""


class Tree:
    def __init__(self, network: Network, vocabulary: int, least_room: int = 0) -> None:
        self._network, self._vocabulary = network, vocabulary
        self._paths: dict[Text, list[int]] = {(): []}
        """The slots of each text's tokens."""
        self._states: list[Floats] = []
        self._room, self._least_room, self._kv_cache = 0, least_room, None
        self.tokens = 0
        """How many it has read."""

    def keep_only(self, text: Text) -> None:
        """Forget all but the start that this text shares with the first one read, and read it."""
        kept = 0
        while kept < len(text) and self._paths.get(text[: kept + 1], [-1])[-1] == kept:
            kept += 1
        self._paths = {text[:length]: list(range(length)) for length in range(kept + 1)}
        del self._states[kept:]
        self._grow([[text]])

    def after[T](self, texts: Sequence[Text], use: Callable[[Text, Floats], T]) -> dict[Text, T]:
        """What `use` makes of each text and the log-probabilities of the token that follows it."""
        wanted = sorted(set(texts))
        threads = cores() if self._network.parallel else 1
        ends = (text for text, longer in pairwise([*wanted, ()]) if longer[: len(text)] != text)
        self._grow(shares([text for text in ends if text not in self._paths], threads))

        def predict(part: Sequence[Text]) -> list[T]:
            log_probs = self._network.logits(
                np.stack([self._states[self._paths[t][-1]] for t in part])
            )
            log_softmax(log_probs, self._vocabulary)
            return [use(t, row[: self._vocabulary]) for t, row in zip(part, log_probs, strict=True)]

        # A row of logits is far wider than a state.
        found = spread(predict, _chunks(wanted, self._network.chunk // 3, threads))
        return dict(zip(wanted, chain(*found), strict=True))

    def _grow(self, groups: list[Sequence[Text]]) -> None:
        """Read each group on a thread. So that none waits, each reads what they share by itself."""
        used = slots = len(self._states)
        branches: list[dict[Text, list[int]]] = []
        for group in groups:
            new: dict[Text, list[int]] = {}
            branches.append(new)
            for text in group:
                known = len(text)
                while text[:known] not in new and text[:known] not in self._paths:
                    known -= 1
                path = new.get(text[:known]) or self._paths[text[:known]]
                for length in range(known + 1, len(text) + 1):
                    new[text[:length]] = path = [*path, slots]
                    slots += 1
        self.tokens += slots - used
        if slots > self._room:
            # This most often holds all that is written after the prompts.
            self._room = max(3 * slots, self._least_room)
            self._kv_cache = self._network.allocate_kv_cache(self._room, self._kv_cache, used)
        for branch, states in zip(branches, spread(self._read, branches), strict=True):
            self._paths |= branch
            self._states += states

    def _read(self, branch: dict[Text, list[int]]) -> list[Floats]:
        states: list[Floats] = []
        for texts in _chunks(list(branch), self._network.chunk):
            paths = np.zeros((len(texts), 2 + max(map(len, texts))), np.intp)
            for row, text in zip(paths, texts, strict=True):
                row[: 2 + len(text)] = len(text), branch[text][-1], *branch[text]
            states.extend(
                self._network.forward(np.array([t[-1] for t in texts]), paths, self._kv_cache)
            )
        return states


def _chunks(texts: Sequence[Text], most: int, threads: int = 1) -> list[Sequence[Text]]:
    """Like parts of at most so many texts, as many for each thread."""
    return shares(texts, threads * -(-len(texts) // (threads * most)))
