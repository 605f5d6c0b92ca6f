"""A trained network behind the definers' common interface."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np
import torch
from torch import Tensor

from polyseme.atoms.space import Space
from polyseme.define.lstm.examples import NO_ATOM, atom_vectors, pos_id
from polyseme.define.lstm.lexicon import END
from polyseme.define.lstm.network import Network
from polyseme.define.lstm.search import Hypothesis, beam_search, sample
from polyseme.define.lstm.traces import GateTrace, contributions
from polyseme.entries import Candidate, Sense
from polyseme.senses.queries import Query

_SAMPLE_BATCH = 512
type _Request = tuple[Query, Sense | None]


class LstmDefiner:
    def __init__(self, network: Network, space: Space) -> None:
        self.network, self.space = network, space

    def propose(self, queries: Sequence[Query], beam: int = 1) -> list[list[Candidate]]:
        """A definition for each atom, or for the word if the model has no atoms.

        A wider `beam` gives that many of each; W2DEF* has 3.
        """
        requests = [self._requests(query) for query in queries]
        texts = iter(self._decode([request for own in requests for request in own], beam))
        return [
            [self._candidate(text, sense) for _, sense in own for text in next(texts)]
            for own in requests
        ]

    def sample(self, queries: Sequence[Query], seed: int = 0) -> list[str]:
        """A text drawn from the network's own distribution for each sense of the queries."""
        requests = [request for query in queries for request in self._requests(query)]
        texts = []
        with torch.random.fork_rng():
            torch.manual_seed(seed)
            for start in range(0, len(requests), _SAMPLE_BATCH):
                inputs = self._inputs(requests[start : start + _SAMPLE_BATCH])
                texts += sample(self.network, *inputs).T.tolist()
        return [self.network.lexicon.decode(text[: text.index(END)]) for text in texts]

    def gates(self, query: Query) -> list[GateTrace]:
        """For each definition of a query, what the gate's inputs contributed to each token."""
        requests, traces = self._requests(query), []
        for request, (text,) in zip(requests, self._decode(requests, 1), strict=True):
            tokens = [self.network.lexicon.tokens[token] for token in (*text.tokens, END)]
            falls = contributions(self.network, *self._inputs([request]), text.tokens)
            traces.append(GateTrace(query.word or "", request[1], tokens, falls))
        return traces

    def _requests(self, query: Query) -> list[_Request]:
        senses = query.senses if self.network.multi_sense else ()
        return [(query, sense) for sense in senses] or [(query, None)]

    @torch.no_grad()
    def _inputs(self, requests: Sequence[_Request]) -> tuple[Tensor, Tensor]:
        """The word vectors, and the gate's v."""
        word = torch.tensor(np.stack([query.vector for query, _ in requests]), dtype=torch.float32)
        atoms = np.array([sense.atom if sense else NO_ATOM for _, sense in requests])
        pos = [pos_id(sense.pos if sense else None) for _, sense in requests]
        spelling = [self.network.lexicon.spell(_visible_word(query)) for query, _ in requests]
        rest = map(torch.tensor, (atom_vectors(self.space, atoms), pos, spelling))
        return word, self.network.inputs(word, *rest)

    def _decode(self, requests: Sequence[_Request], beam: int) -> list[list[Hypothesis]]:
        if not requests:
            return []
        words = [_visible_word(query) for query, _ in requests]
        banned = [self.network.lexicon.forms(word) if word else [] for word in words]
        return beam_search(self.network, *self._inputs(requests), banned, beam)

    def _candidate(self, text: Hypothesis, sense: Sense | None) -> Candidate:
        tokens = text.tokens
        if not self.network.multi_sense:  # W2DEF's remedy for repetition, for want of a regularizer
            tokens = [token for token, _ in groupby(tokens)]
        likelihood = text.log_probability / (len(text.tokens) + 1)
        pos = sense.pos if sense else None
        return Candidate(self.network.lexicon.decode(tokens), pos, sense, likelihood)


def _visible_word(query: Query) -> str | None:
    return None if query.hide_word else query.word
