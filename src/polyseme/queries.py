"""Gathering what a definer reads: a vector, its senses and any sentences that use the word."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from polyseme.atoms.senses import describe
from polyseme.atoms.space import Space, unit
from polyseme.atoms.usages import with_usages
from polyseme.define import Query
from polyseme.entries import Usage
from polyseme.errors import InputError, UnknownWordError
from polyseme.words import clean

if TYPE_CHECKING:
    from polyseme.corpus import Corpus

MAX_WORD = 100  # characters
MAX_CONTEXT = 1000


def word_query(
    space: Space,
    corpus: "Corpus | None",
    word: str,
    hide_word: bool = False,
    context: str | None = None,
) -> Query:
    """The query for a word that has a vector, a context, or sentences in the corpus."""
    if len(word) > MAX_WORD:
        raise UnknownWordError(f"{word[:20]}…")
    usages = _usages(corpus, word, context)
    if hide_word and context is not None:
        raise InputError("a context shows the word, so it cannot go with hiding the word")
    field = corpus.field if corpus else None
    if corpus and space.find(word) is None and space.find(corpus.base_form(word)) is not None:
        word = corpus.base_form(word)  # a plural term has no vector of its own
    if usages and not hide_word and clean(word) and space.find(word) is None:
        return Query(
            clean(word), np.zeros_like(space.mean), (), False, field, usages, context is not None
        )
    row = space.row(word)
    word, vector = space.words[row], space.vectors[row]
    senses = describe(space, word, vector, *space.sense_atoms(row))
    if hide_word:
        return Query(word, vector, senses, True, field)
    senses = with_usages(space, word, senses, usages)
    if context is not None:
        senses = tuple(sense for sense in senses if sense.usages)
    return Query(word, vector, senses, False, field, usages, context is not None)


def _usages(corpus: "Corpus | None", word: str, context: str | None) -> tuple[Usage, ...]:
    if context is None:
        return tuple(corpus.usages(word)) if corpus else ()
    if not 0 < len(context.strip()) <= MAX_CONTEXT:
        raise InputError(f"give a context of one sentence, up to {MAX_CONTEXT:,} characters")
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
