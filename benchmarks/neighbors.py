"""How good word vectors are: how often a word's ten nearest words hold its kin."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence

import numpy as np
import simplemma

from polyseme.dictionary import read_dictionary
from polyseme.engine.linalg import unit
from polyseme.vectors import Vectors

NEAREST = 10
type Kin = dict[str, set[str]]


def find_kin(words: Sequence[str]) -> dict[str, Kin]:
    """The WordNet synonyms and the other inflections that each word has among these words."""
    synsets = defaultdict(set)
    for gloss in read_dictionary():
        synsets[gloss.word.replace(" ", "_")].add(gloss.concept)
    return {
        "synonyms": _sharing(words, lambda word: synsets[word]),
        "inflections": _sharing(words, lambda word: [simplemma.lemmatize(word, "en")]),
    }


def _sharing(words: Sequence[str], keys: Callable[[str], Iterable[Hashable]]) -> Kin:
    groups, kin = defaultdict(set), defaultdict(set)
    for word in words:
        for key in keys(word):
            groups[key].add(word)
    for group in groups.values():
        for word in group:
            kin[word] |= group - {word}
    return {word: others for word, others in kin.items() if others}


def hit_rate(vectors: Vectors, words: Sequence[str], kin: Kin) -> float:
    """The share of the words with kin that have one among their nearest `words`, by cosine.

    A word with no vector is a miss.
    """
    by_word = dict(zip(vectors.words, unit(vectors.values), strict=True))
    words = [word for word in words if word in by_word]
    values, hits = np.stack([by_word[word] for word in words]), 0
    for word in kin.keys() & by_word:
        nearest = np.argpartition(-(values @ by_word[word]), NEAREST)[: NEAREST + 1]  # with itself
        hits += not kin[word].isdisjoint(words[row] for row in nearest)
    return hits / len(kin)
