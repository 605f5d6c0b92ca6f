"""The senses that a model finds and a dictionary lacks."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from polyseme.entries import Definition, Entry, Gloss
from polyseme.text.words import clean, folded, stem

if TYPE_CHECKING:
    from polyseme.corpus import Corpus

SAME_COSINE, SAME_SPREAD = 0.45, 0.08
"""A draft at this cosine to a dictionary's definition is as likely as not to say the same."""
MIN_NOVELTY = 0.25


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
    from polyseme.engine.encoder import load_encoder

    known = _Dictionary(glosses, corpus)
    gaps = []
    for entry in entries:
        if not entry.word or not entry.definitions:
            continue
        own = known.glosses(entry)
        texts = [draft.text for draft in entry.definitions] + [gloss.text for gloss in own]
        drafts, defined = np.split(load_encoder().embed(texts), [len(entry.definitions)])
        for draft, cosines in zip(entry.definitions, drafts @ defined.T, strict=True):
            novelty = 1 / (1 + np.exp((cosines.max(initial=-1) - SAME_COSINE) / SAME_SPREAD))
            if novelty >= MIN_NOVELTY:
                nearest = own[cosines.argmax()].text if own else None
                score = round(draft.confidence * float(novelty), 4)
                gaps.append(Gap(replace(entry, definitions=(draft,)), score, nearest))
    return sorted(gaps, key=lambda gap: -gap.score)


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
