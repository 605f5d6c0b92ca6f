"""Word vectors for a corpus's tokens."""

from collections import Counter
from itertools import compress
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
    from polyseme.corpus.cooccurrence import count_cooccurrences, factorize, to_ppmi
    from polyseme.engine.kernels.threads import cores

    with text.open(encoding="utf-8") as sentences:
        ppmi = to_ppmi(count_cooccurrences(sentences, {w: i for i, w in enumerate(frequent)}))
    workers = settings.workers or cores()
    values = factorize(ppmi, settings.dimensions, settings.epochs, seed, workers)
    # A word that always stands alone has no context to learn from.
    has_context = (np.diff(ppmi.indptr) > 0) & values.any(axis=1)
    learned = dict(compress(frequent.items(), has_context))
    return _with_parts(values[has_context], learned) if len(learned) >= MIN_VOCABULARY else None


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
