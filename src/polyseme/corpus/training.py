"""Word vectors for a corpus's tokens."""

import tempfile
from array import array
from collections import Counter
from pathlib import Path

import numpy as np

from polyseme.corpus.settings import CorpusSettings
from polyseme.entries import Floats
from polyseme.vectors import Vectors

MAX_VOCABULARY = 200_000
MIN_VOCABULARY = 20


def train_vectors(
    text: Path, counts: Counter[str], settings: CorpusSettings, seed: int
) -> Vectors | None:
    """Vectors for a file with a sentence a line, whose tokens `counts` counts.

    None if too few of them are frequent.
    """
    frequent = {w: n for w, n in counts.most_common(MAX_VOCABULARY) if n >= settings.min_count}
    if len(frequent) < MIN_VOCABULARY:
        return None
    from polyseme.corpus.skipgram import BOUNDARY, train_skipgram
    from polyseme.engine.kernels.threads import cores

    id_of = {word: i for i, word in enumerate(frequent)}
    with tempfile.TemporaryFile() as spool, text.open(encoding="utf-8") as sentences:
        for sentence in sentences:
            ids = [id_of[token] for token in sentence.split() if token in id_of]
            spool.write(array("i", [*ids, BOUNDARY]))
        spool.flush()
        values = train_skipgram(
            np.memmap(spool, np.int32, "r"),
            np.array(list(frequent.values())),
            settings.dimensions,
            settings.epochs,
            seed,
            settings.workers or cores(),
        )
    return _with_parts(values, frequent)


def _with_parts(values: Floats, counts: dict[str, int]) -> Vectors:
    """A word that hardly occurs outside its multi-word terms gets the mean of their vectors."""
    rows: dict[str, list[int]] = {word: [row] for row, word in enumerate(counts)}
    totals = Counter(counts)
    for row, (term, count) in enumerate(counts.items()):
        for part in term.split("_"):
            if part not in counts:
                rows.setdefault(part, []).append(row)
                totals[part] += count
    words = [word for word, _ in totals.most_common()]
    return Vectors(words, np.stack([values[rows[word]].mean(0) for word in words]))
