"""Skip-gram vectors, trained by gensim."""

import os
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

from polyseme.corpus.settings import CorpusSettings
from polyseme.progress import progress
from polyseme.vectors import Vectors

MAX_VOCABULARY = 200_000
MIN_VOCABULARY = 20


def word2vec(settings: CorpusSettings, seed: int) -> Any:
    """An untrained model."""
    from gensim.models import Word2Vec

    return Word2Vec(
        sg=1,
        vector_size=settings.dimensions,
        epochs=settings.epochs,
        min_count=settings.min_count,
        negative=10,  # a small corpus gains from more than the usual 5
        workers=settings.workers or min(os.cpu_count() or 1, 16),
        seed=seed % (1 << 32),
    )


def train_vectors(
    text: Path, counts: Counter[str], settings: CorpusSettings, seed: int
) -> Vectors | None:
    """Vectors for the tokens of a file, which `counts` counts. None if too few are frequent."""
    frequent = {w: n for w, n in counts.most_common(MAX_VOCABULARY) if n >= settings.min_count}
    if len(frequent) < MIN_VOCABULARY:
        return None
    from gensim.models.callbacks import CallbackAny2Vec

    model = word2vec(settings, seed)
    model.build_vocab_from_freq(frequent)
    with progress("Training vectors", settings.epochs) as advance:
        step = CallbackAny2Vec()
        step.on_epoch_end = lambda _: advance(1)
        model.train(
            corpus_file=str(text), total_words=counts.total(), epochs=model.epochs, callbacks=[step]
        )
    return _with_parts(model.wv, frequent)


def _with_parts(trained: Any, counts: dict[str, int]) -> Vectors:
    """A word that hardly occurs outside its multi-word terms gets the mean of their vectors."""
    holders: dict[str, list[str]] = {}
    for term in counts:
        for part in term.split("_"):
            if part not in counts:
                holders.setdefault(part, []).append(term)
    totals = Counter(counts)
    totals.update({part: sum(counts[term] for term in terms) for part, terms in holders.items()})
    words = [word for word, _ in totals.most_common()]
    rows = [trained[holders[w]].mean(0) if w in holders else trained[w] for w in words]
    return Vectors(words, np.stack(rows))
