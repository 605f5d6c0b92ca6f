"""Gathering what a definer reads: a vector, its senses and any sentences that use the word."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from polyseme.atoms.space import Space
from polyseme.engine.linalg import unit
from polyseme.entries import Floats, Sense, Usage
from polyseme.errors import InputError, UnknownWordError
from polyseme.senses.neighbors import describe
from polyseme.senses.usages import with_usages
from polyseme.text.words import clean

if TYPE_CHECKING:
    from polyseme.corpus import Corpus

MAX_WORD = 100  # characters
MAX_CONTEXT = 1000
SUGGESTED = 100
"""So many of a list's unknown words get near spellings: each search reads the whole vocabulary."""
_UNDECODED = re.compile("[\ud800-\udfff]")  # how Python hands over bytes that are not UTF-8


@dataclass(frozen=True)
class Query:
    """A vector to define."""

    word: str | None
    """None for a bare vector."""
    vector: Floats
    """Normalised, centred and normalised again, like the rows of the space; zeros if none."""
    senses: tuple[Sense, ...]
    hide_word: bool = False
    """Keep the word's spelling from the network."""
    field: str | None = None
    usages: tuple[Usage, ...] = ()
    """Sentences, best first, when the meaning that the word has in them is wanted."""
    one_sense: bool = False


def word_query(
    space: Space,
    corpus: Corpus | None,
    word: str,
    hide_word: bool = False,
    context: str | None = None,
) -> Query | None:
    """The query for a word, if it has a vector, a context, or sentences in the corpus."""
    check_context(context, hide_word)
    if len(word) > MAX_WORD or _UNDECODED.search(word):
        return None
    usages = _usages(corpus, word, context)
    field = corpus.field if corpus else None
    if (row := _row(space, corpus, word)) is None:
        if hide_word or not usages or not clean(word):
            return None
        return Query(
            clean(word), np.zeros_like(space.mean), (), False, field, usages, context is not None
        )
    word, vector = space.words[row], space.vectors[row]
    senses = describe(space, word, vector, *space.sense_atoms(row))
    if hide_word:
        return Query(word, vector, senses, True, field)
    senses = with_usages(space, word, senses, usages)
    if context is not None:
        senses = tuple(sense for sense in senses if sense.usages)
    return Query(word, vector, senses, False, field, usages, context is not None)


def base_form(space: Space, query: Query) -> str | None:
    """The other word that a query's word can be an inflection of."""
    if query.word not in space.rows:
        return None
    base = space.base_form(space.rows[query.word])
    return None if base == query.word else base


def check_context(context: str | None, hide_word: bool) -> None:
    if context is None:
        return
    if not 0 < len(context.strip()) <= MAX_CONTEXT:
        raise InputError(f"give a context of one sentence, up to {MAX_CONTEXT:,} characters")
    if _UNDECODED.search(context):
        raise InputError("the context is not UTF-8 text; convert it")
    if hide_word:
        raise InputError("a context shows the word, so it cannot go with hiding the word")


def distinct(space: Space, corpus: Corpus | None, words: Iterable[str]) -> list[str]:
    """The first spelling of each headword: `Bat` and `bat` are one if they find one vector."""
    first: dict[int | str, str] = {}
    for word in words:
        row = _row(space, corpus, word)
        first.setdefault(clean(word) if row is None else row, word)
    return list(first.values())


def unknown_word(space: Space, word: str, earlier: int = 0) -> UnknownWordError:
    """The error for a word with no query, after so many `earlier` ones in its list."""
    if len(word) > MAX_WORD:
        return UnknownWordError(f"{word[:20]}…")
    if earlier < SUGGESTED:
        try:
            space.row(word)
        except UnknownWordError as error:
            return error.with_traceback(None)
    return UnknownWordError(word)


def _row(space: Space, corpus: Corpus | None, word: str) -> int | None:
    row = space.find(word)
    if row is None and corpus:  # a plural term has no vector of its own
        return space.find(corpus.base_form(word))
    return row


def _usages(corpus: Corpus | None, word: str, context: str | None) -> tuple[Usage, ...]:
    if context is None:
        # Counting is far quicker than searching, which tells in a list of unknown words.
        return tuple(corpus.usages(word)) if corpus and corpus.count(word) else ()
    return (Usage(" ".join(clean(context).split())),)


def vector_query(space: Space, vector: ArrayLike) -> Query:
    """The query for a vector like those that the space was built from."""
    from polyseme.atoms.pursuit import encode

    given = np.asarray(vector, np.float32)
    if given.shape != space.mean.shape or not np.isfinite(given).all() or not given.any():
        raise InputError(f"a vector must be {len(space.mean)} finite numbers, not all zero")
    centred = unit(unit(given) - space.mean)
    atoms, weights = encode(centred[None], space.atoms, space.code_atoms.shape[1])
    senses = describe(space, None, centred, *space.positive(atoms[0], weights[0]))
    return Query(None, centred, senses, hide_word=True)
