"""The NE baseline: the definitions of the training word whose vector is nearest."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from polyseme.atoms.space import Space
from polyseme.define import Query
from polyseme.define.settings import TrainSettings
from polyseme.dictionary.splits import Splits
from polyseme.entries import Candidate
from polyseme.storage import reading
from polyseme.writing import write_file

_FILE = "definitions.json"

_Definitions = Mapping[str, Mapping[str, str | None]]
"""For each word, its texts and their parts of speech."""


class NearestDefiner:
    def __init__(self, space: Space, definitions: _Definitions) -> None:
        if not definitions:
            raise ValueError("it holds no definition")
        self._vectors = space.vectors[[space.rows[word] for word in definitions]]
        self._candidates = [
            [Candidate(text, pos, None, 0.0) for text, pos in texts.items()]
            for texts in definitions.values()
        ]

    def propose(self, queries: Sequence[Query]) -> list[list[Candidate]]:
        vectors = np.reshape([query.vector for query in queries], (-1, self._vectors.shape[1]))
        nearest = (vectors @ self._vectors.T).argmax(axis=1)
        return [list(self._candidates[index]) for index in nearest]


def load(folder: Path, space: Space) -> NearestDefiner:
    with reading(folder):
        return NearestDefiner(space, json.loads((folder / _FILE).read_bytes()))


def train(space: Space, splits: Splits, settings: TrainSettings, folder: Path, work: Path) -> None:
    definitions: dict[str, dict[str, str | None]] = {}
    for gloss in splits.train:
        texts = definitions.setdefault(space.words[space.row(gloss.word)], {})
        texts.setdefault(gloss.text, gloss.pos)
    write_file(folder / _FILE, json.dumps(definitions, ensure_ascii=False))
