"""Dividing a dictionary by headword, so that no definition is on both sides of a split."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from polyseme.entries import Gloss
from polyseme.errors import InputError
from polyseme.progress import log
from polyseme.text.words import lemma, tokenize

VALIDATION_SHARE = 0.03
MIN_SHARED_WORDS = 20


@dataclass(frozen=True)
class Splits:
    train: Sequence[Gloss]
    validation: Sequence[Gloss]
    test: Sequence[Gloss] = ()

    def digest(self) -> str:
        """Hash of the training and validation glosses."""
        pairs = [[(g.word, g.pos, g.text) for g in part] for part in (self.train, self.validation)]
        return hashlib.sha256(repr(pairs).encode()).hexdigest()


def with_vectors(splits: Splits, has_vector: Callable[[str], bool]) -> Splits:
    """Only the glosses of words that have a vector, provided that enough remain to train on."""
    headwords = {gloss.word for gloss in (*splits.train, *splits.validation)}
    shared = set(filter(has_vector, headwords))
    if len(shared) < MIN_SHARED_WORDS:
        few = len(headwords) < MIN_SHARED_WORDS
        remedy = "add more words" if few else "use a dictionary that fits these vectors"
        raise InputError(
            f"only {len(shared):,} of the dictionary's {len(headwords):,} headwords have a vector, "
            f"and training needs {MIN_SHARED_WORDS}; {remedy}"
        )
    return Splits(
        [gloss for gloss in splits.train if gloss.word in shared],
        [gloss for gloss in splits.validation if gloss.word in shared],
        [gloss for gloss in splits.test if has_vector(gloss.word)],
    )


def forms_of(words: Iterable[str], vocabulary: Iterable[str]) -> set[str]:
    """The words and their inflections in a vocabulary, in lower case."""
    bases = {word.lower() for word in words}
    if not bases:
        return bases
    return bases | {
        word
        for word in map(str.lower, vocabulary)
        if word and (lemma(word) in bases or not bases.isdisjoint(_without_ending(word)))
    }


def _without_ending(word: str) -> set[str]:
    # A lemmatiser leaves alone the inflections that are headwords themselves, such as "building".
    roots = [word.removesuffix(e) for e in ("ing", "ed") if word.endswith(e) and len(word) > 4]
    bases = {form for root in roots for form in (root, root + "e")}
    bases |= {root[:-1] for root in roots if root[-1] == root[-2]}
    if word.endswith("s") and not word.endswith("ss"):
        bases.add(word[:-1])
    return bases


def drop_shared_texts(glosses: Iterable[Gloss], others: Iterable[Gloss]) -> list[Gloss]:
    """The glosses whose text none of the others has, as synonyms do."""
    taken = {tuple(tokenize(gloss.text)) for gloss in others}
    return [gloss for gloss in glosses if tuple(tokenize(gloss.text)) not in taken]


def split(
    glosses: Sequence[Gloss],
    exclude: Iterable[str] = (),
    seed: int = 0,
    *,
    validation: Sequence[Gloss] | None = None,
    test: Sequence[Gloss] = (),
) -> Splits:
    """Set aside the excluded words as the test set, and a seeded share of the rest to validate.

    Published `validation` and `test` sets are taken as they are, and kept out of training.
    """
    # Vectors spell a phrase with underscores, and dictionaries with spaces.
    excluded = {form for word in map(str.lower, exclude) for form in (word, word.replace("_", " "))}
    everything = [*glosses, *(validation or ())]
    barred = forms_of(excluded, {gloss.word for gloss in everything})
    held_out = [*test, *(gloss for gloss in everything if gloss.word.lower() in barred)]
    if excluded and len(held_out) == len(test):
        log.warning(f"no word to be kept out, such as {min(excluded)!r}, is in the dictionary")
    allowed = _apart_from(glosses, held_out)
    if validation is None:
        words = sorted(
            {gloss.word.lower() for gloss in allowed},
            key=lambda word: hashlib.sha256(f"{seed} {word}".encode()).digest(),
        )
        chosen = set(words[: max(1, round(len(words) * VALIDATION_SHARE))])
        validation = [gloss for gloss in allowed if gloss.word.lower() in chosen]
    return Splits(
        train=_apart_from(allowed, validation),
        validation=[gloss for gloss in validation if gloss.word.lower() not in barred],
        test=[*test, *(gloss for gloss in everything if gloss.word.lower() in excluded)],
    )


def _apart_from(glosses: Iterable[Gloss], others: Sequence[Gloss]) -> list[Gloss]:
    """The glosses that share neither a headword nor a text with the others."""
    words = {gloss.word.lower() for gloss in others}
    return drop_shared_texts((g for g in glosses if g.word.lower() not in words), others)
