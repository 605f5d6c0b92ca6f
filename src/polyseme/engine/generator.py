"""What we ask of a language model: to choose, to write and to score."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, chain, pairwise
from typing import Self

import numpy as np
from tokenizers import Tokenizer

from polyseme.engine.adapter import Adapter
from polyseme.engine.kernels.layers import likeliest
from polyseme.engine.tree import Network, Text, Tree
from polyseme.entries import Floats

_NEVER = -1e9


@dataclass(frozen=True)
class Generator:
    network: Network
    tokenizer: Tokenizer
    first: int
    """The token that starts every text."""
    vocabulary: int
    tree: Tree | None = None

    @property
    def parallel(self) -> bool:
        """Whether several threads may call it at once."""
        return self.network.parallel

    def remembering(self) -> Self:
        """A generator, for one thread, whose calls read no prefix that an earlier one has read."""
        return replace(self, tree=self._tree())

    def adapted(self, adapter: Adapter) -> Self:
        """A generator that applies a further adapter, and shares this one's weights."""
        return replace(self, network=self.network.adapted(adapter), tree=None)

    def _tree(self) -> Tree:
        return self.tree or Tree(self.network, self.vocabulary)

    def ids(self, text: str) -> Text:
        return tuple(self.tokenizer.encode(text, add_special_tokens=False).ids)

    def choose(self, prompts: Sequence[str], choices: Sequence[str]) -> Floats:
        """[prompt, choice]: the probability that each one-token choice comes next."""
        return self._choose([(self.first, *self.ids(prompt)) for prompt in prompts], choices)

    def choose_along(self, texts: Sequence[Sequence[str]], choices: Sequence[str]) -> list[Floats]:
        """For each text, [piece - 1, choice]: as `choose`, after each piece but the first."""
        starts = [
            list(accumulate(map(self.ids, text), initial=(self.first,)))[2:] for text in texts
        ]
        found = self._choose(list(chain(*starts)), choices)
        return np.split(found, list(accumulate(map(len, starts)))[:-1])

    def _choose(self, texts: Sequence[Text], choices: Sequence[str]) -> Floats:
        wanted = [self.ids(choice)[0] for choice in choices]
        found = self._tree().after(texts, lambda _, log_probs: log_probs[wanted])
        chosen = np.array([found[text] for text in texts]).reshape(-1, len(choices))
        chances = np.exp(chosen - chosen.max(axis=1, keepdims=True))
        return (chances / chances.sum(axis=1, keepdims=True)).astype(np.float32)

    def complete(
        self,
        prompts: Sequence[str],
        end: str,
        max_tokens: int,
        beams: int = 1,
        banned: Iterable[str] = (),
    ) -> list[list[tuple[str, float]]]:
        """For each prompt, the likeliest texts that reach `end`, with their likelihood."""
        (last,) = self.ids(end)
        spellings, tree = [self.ids(f" {word}") for word in banned], self._tree()

        def best(text: Text, log_probs: Floats) -> list[tuple[int, float]]:
            for spelling in spellings:
                if text[len(text) - len(spelling) + 1 :] == spelling[:-1]:
                    log_probs[spelling[-1]] = _NEVER
            tokens = likeliest(log_probs, beams + 1)  # enough to go on with, if one is the end
            return list(zip(tokens.tolist(), log_probs[tokens].tolist(), strict=True))

        searches = [_Search((self.first, *self.ids(prompt)), beams) for prompt in prompts]
        for _ in range(max_tokens):
            options = tree.after([text for search in searches for _, text in search.open], best)
            for search in searches:
                search.step(options, last)
        return [
            [(self.tokenizer.decode(text).strip(), score) for score, text in search.best()]
            for search in searches
        ]

    def score(self, texts: Sequence[tuple[str, ...]]) -> tuple[Floats, Floats]:
        """Log-probabilities: [text, piece - 1] of each later piece given those before it, and
        [text, vocabulary] of what could have followed the first piece.
        """
        pieces = [[self.ids(piece) for piece in text] for text in texts]
        wholes = [(self.first, *chain(*parts)) for parts in pieces]
        bounds = [list(accumulate(map(len, parts), initial=1))[1:] for parts in pieces]
        nexts: dict[Text, set[int]] = {}
        for whole, ends in zip(wholes, bounds, strict=True):
            for at in range(ends[0], ends[-1]):
                nexts.setdefault(whole[:at], set()).add(whole[at])
        firsts = [whole[: ends[0]] for whole, ends in zip(wholes, bounds, strict=True)]
        following = dict.fromkeys(firsts, np.empty(0, np.float32))

        def keep(text: Text, log_probs: Floats) -> dict[int, float]:
            if text in following:
                following[text] = log_probs.copy()
            return {token: log_probs[token] for token in nexts[text]}

        found = self._tree().after(list(nexts), keep)
        sums = [
            [sum(found[whole[:at]][whole[at]] for at in range(*span)) for span in pairwise(ends)]
            for whole, ends in zip(wholes, bounds, strict=True)
        ]
        return np.array(sums, np.float32), np.stack([following[text] for text in firsts])


class _Search:
    """Beam search from one prompt, which stops once as many texts have ended as there are beams."""

    def __init__(self, prompt: Text, beams: int) -> None:
        self._start, self._beams = len(prompt), beams
        self.open: list[tuple[float, Text]] = [(0.0, prompt)]
        self._ended: list[tuple[float, Text]] = []

    def step(self, options: dict[Text, list[tuple[int, float]]], end: int) -> None:
        longer = [
            (score + log_probs, (*text, token))
            for score, text in self.open
            for token, log_probs in options[text]
        ]
        longer.sort(reverse=True)
        self._ended += [
            (score / (len(text) - self._start), text[self._start : -1])
            for score, text in longer[: self._beams]
            if text[-1] == end
        ]
        room = self._beams if len(self._ended) < self._beams else 0
        self.open = [(score, text) for score, text in longer if text[-1] != end][:room]

    def best(self) -> list[tuple[float, Text]]:
        """The ended texts, each with the mean log-probability of its tokens and its end."""
        return sorted(self._ended, reverse=True)[: self._beams]
