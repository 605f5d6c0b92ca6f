"""The NE baseline: the definitions of the training word whose vector is nearest."""

import json
import math
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from polyseme.atoms.space import Space
from polyseme.define.backend import Backend
from polyseme.define.settings import TrainSettings
from polyseme.dictionary.splits import Splits
from polyseme.entries import Candidate, Definition, Floats
from polyseme.files.stored import reading
from polyseme.files.writing import write_file
from polyseme.select import merge
from polyseme.senses.queries import Query

_FILE = "definitions.json"
MIN_CONFIDENCE, MAX_CONFIDENCE = 0.01, 0.99
"""The confidence is the cosine to the nearest word, and 1 is kept for a person's own wording."""

type _Definitions = Mapping[str, Mapping[str, str | None]]
"""For each word, its texts and their parts of speech."""


class NearestDefiner:
    def __init__(self, space: Space, definitions: _Definitions) -> None:
        if not definitions:
            raise ValueError("it holds no definition")
        self._space, self._rows = space, [space.rows[word] for word in definitions]
        self._vectors = space.vectors[self._rows]
        self._texts = [list(texts.items()) for texts in definitions.values()]

    def propose(self, queries: Sequence[Query]) -> list[list[Candidate]]:
        vectors = np.reshape([query.vector for query in queries], (-1, self._vectors.shape[1]))
        return list(map(self._candidates, queries, vectors @ self._vectors.T, strict=True))

    def _candidates(self, query: Query, cosines: Floats) -> list[Candidate]:
        allowed = query.filter(self._space)
        for at in np.argsort(-cosines, kind="stable"):
            if allowed.allows_word(self._rows[at]):
                cosine = np.clip(round(float(cosines[at]), 3), MIN_CONFIDENCE, MAX_CONFIDENCE)
                return [Candidate(t, pos, None, math.log(cosine)) for t, pos in self._texts[at]]
        return []


class NearestBackend(Backend):
    kind = "nearest"

    def load(self, space: Space) -> NearestDefiner:
        self.check_trained_on(space)
        with reading(self.folder):
            return NearestDefiner(space, json.loads((self.folder / _FILE).read_bytes()))

    def select(
        self, space: Space, query: Query, candidates: Sequence[Candidate], keep_all: bool
    ) -> list[Definition]:
        return merge.keep_all(candidates)

    def train(self, space: Space, splits: Splits, settings: TrainSettings, work: Path) -> None:
        definitions: dict[str, dict[str, str | None]] = {}
        for gloss in splits.train:
            texts = definitions.setdefault(space.words[space.row(gloss.word)], {})
            texts.setdefault(gloss.text, gloss.pos)
        write_file(self.folder / _FILE, json.dumps(definitions, ensure_ascii=False))
