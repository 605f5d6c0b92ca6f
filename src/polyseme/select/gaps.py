"""The senses that a model finds and a dictionary lacks."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import batched
from typing import TYPE_CHECKING

import numpy as np

from polyseme.entries import Definition, Entry, Floats, Gloss
from polyseme.text.words import clean, folded, stem

if TYPE_CHECKING:
    from polyseme.corpus import Corpus

SAME_COSINE, SAME_SPREAD = 0.45, 0.08
"""A draft at this cosine to a dictionary's definition is as likely as not to say the same."""
MIN_NOVELTY = 0.25
_BATCH = 256  # words whose texts are embedded together


@dataclass(frozen=True)
class Gap:
    entry: Entry
    """With the one draft that the dictionary lacks."""
    score: float
    """The draft's confidence, times the chance that the dictionary has nothing like it."""
    nearest: str | None
    """The dictionary's most similar definition of the word."""

    @property
    def draft(self) -> Definition:
        return self.entry.definitions[0]


def find_gaps(
    entries: Iterable[Entry], glosses: Sequence[Gloss], corpus: Corpus | None = None
) -> list[Gap]:
    """The drafts that are unlike all of their word's definitions, the likeliest gap first."""
    known = _Dictionary(glosses, corpus)
    pairs = ((entry, known.glosses(entry)) for entry in entries if entry.word and entry.definitions)
    gaps = []
    for entry, own, table in _compared(pairs):
        for draft, cosines in zip(entry.definitions, table, strict=True):
            novelty = 1 / (1 + np.exp((cosines.max(initial=-1) - SAME_COSINE) / SAME_SPREAD))
            if novelty >= MIN_NOVELTY:
                nearest = own[cosines.argmax()].text if own else None
                score = round(draft.confidence * float(novelty), 4)
                gaps.append(Gap(replace(entry, definitions=(draft,)), score, nearest))
    return sorted(gaps, key=lambda gap: -gap.score)


def _compared(
    pairs: Iterable[tuple[Entry, list[Gloss]]],
) -> Iterator[tuple[Entry, list[Gloss], Floats]]:
    """Each entry and its word's glosses, with their cosines [draft, gloss]."""
    from polyseme.engine.encoder import load_encoder

    for batch in batched(pairs, _BATCH, strict=False):
        written = [draft.text for entry, own in batch if own for draft in entry.definitions]
        texts = list(dict.fromkeys(written + [gloss.text for _, own in batch for gloss in own]))
        vectors = dict(zip(texts, load_encoder().embed(texts), strict=True)) if texts else {}
        for entry, own in batch:
            if not own:
                yield entry, own, np.empty((len(entry.definitions), 0), np.float32)
                continue
            drafts = np.array([vectors[draft.text] for draft in entry.definitions])
            yield entry, own, drafts @ np.array([vectors[gloss.text] for gloss in own]).T


class _Dictionary:
    """Glosses by their word, in whichever form the dictionary lists it."""

    def __init__(self, glosses: Sequence[Gloss], corpus: Corpus | None) -> None:
        self._corpus = corpus
        self._by_stems = defaultdict[str, list[Gloss]](list)
        for gloss in glosses:
            self._by_stems[_stems(gloss.word)].append(gloss)

    def glosses(self, entry: Entry) -> list[Gloss]:
        """Stems find the candidates quickly, and the corpus or the spelling then decides."""
        word, base = entry.word or "", entry.base_form or ""
        stems = dict.fromkeys(map(_stems, (word, base, *entry.variants, *entry.abbreviations)))
        near = [gloss for key in stems for gloss in self._by_stems.get(key, ())]
        if self._corpus and (term := self._corpus.term(word)):
            return [gloss for gloss in near if self._corpus.term(gloss.word) == term]
        for forms in ([word], [base], [f"{word}s", f"{word}es", f"{word[:-1]}ies"]):
            if found := [gloss for gloss in near if _key(gloss.word) in map(_key, forms)]:
                return found
        return []


def _key(word: str) -> str:
    return folded(clean(word).replace("-", " "))


def _stems(word: str) -> str:
    return " ".join(map(stem, _key(word).split()))
