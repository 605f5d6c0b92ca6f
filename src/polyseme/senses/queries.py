"""Gathering what a definer reads: a vector, its senses and any sentences that use the word."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from polyseme.atoms.screen import UNFILTERED, Filter
from polyseme.atoms.space import Space
from polyseme.engine.linalg import unit
from polyseme.entries import Floats, Gloss, Sense, Usage
from polyseme.errors import InputError, UnknownTermError, UnknownWordError
from polyseme.senses.neighbors import describe
from polyseme.senses.usages import with_usages
from polyseme.text.words import clean

if TYPE_CHECKING:
    from polyseme.corpus import Corpus, Term
    from polyseme.corpus.concordance import Passage

MAX_WORD = 100  # characters
MAX_CONTEXT = 1000
SUGGESTED = 100
"""So many of a list's unknown words get near spellings: each search reads the whole vocabulary."""
_UNDECODED = re.compile("[\ud800-\udfff]")  # how Python hands over bytes that are not UTF-8


@dataclass(frozen=True)
class Reading:
    """What a definer that reads passages has of a term's documents."""

    title: str
    language: str
    passages: tuple[Passage, ...]
    """The most defining first."""
    style: tuple[Gloss, ...] = ()
    """Entries whose manner the draft should follow."""


@dataclass(frozen=True)
class Query:
    """A vector to define."""

    word: str | None
    """As the space spells it, if it has a vector. None for a bare vector."""
    vector: Floats
    """Normalised, centred and normalised again, like the rows of the space; zeros if none."""
    senses: tuple[Sense, ...]
    hide_word: bool = False
    """Keep the word's spelling from the network."""
    field: str | None = None
    usages: tuple[Usage, ...] = ()
    """Sentences, best first, when the meaning that the word has in them is wanted."""
    one_sense: bool = False
    term: Term | None = None
    """What the corpus has of the word."""
    spelling: str | None = None
    """The word as it was asked for, where the space's spelling would lose something."""
    filtered: bool = False
    """Keep offensive atoms and near words out of its evidence, unless the word is one itself."""
    misspells: str | None = None
    """The word that it is a common misspelling of."""
    reading: Reading | None = None

    def filter(self, space: Space) -> Filter:
        return space.screen.around(self.word) if self.filtered else UNFILTERED

    @property
    def headword(self) -> str | None:
        """The word as its entry has it."""
        return self.term.headword if self.term else self.spelling or self.word


def word_query(
    space: Space,
    corpus: Corpus | None,
    word: str,
    hide_word: bool = False,
    context: str | None = None,
    filtered: bool = False,
) -> Query | None:
    """The query for a word that the corpus has or, with no corpus, that has a vector.

    A context will do in place of either, and with the word hidden only the vector matters.
    """
    check_context(context, hide_word)
    if not _is_readable(word):
        return None
    term = corpus.term(word) if corpus else None
    if corpus and not term and context is None and not hide_word:
        return None
    usages = _usages(corpus, word, context)
    query = Query(
        term.headword if term else clean(word),
        np.zeros_like(space.mean),
        senses=(),
        hide_word=hide_word,
        field=corpus.field if corpus else None,
        usages=() if hide_word else usages,
        one_sense=context is not None,
        term=term,
        filtered=filtered,
    )
    if (row := _row(space, term, word)) is None:
        return query if query.word and not hide_word and (term or usages) else None
    key, vector = space.words[row], space.vectors[row]
    query = replace(query, word=key, vector=vector)
    senses = describe(space, key, vector, *space.sense_atoms(row), query.filter(space))
    if not hide_word:
        senses = with_usages(space, key, senses, usages)
    if context is not None:
        senses = tuple(sense for sense in senses if sense.usages)
    spelling = None if term else _spelling(word, key)
    return replace(query, senses=senses, spelling=spelling)


def base_form(space: Space, query: Query) -> str | None:
    """The other word that a query's word can be an inflection of. A term has its forms instead."""
    if query.word not in space.rows or query.term or _has_inner_capital(query.spelling or ""):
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
    first: dict[object, str] = {}
    for word in words:
        if corpus and _is_readable(word) and (term := corpus.term(word)):
            first.setdefault(term, word)
        elif (row := space.find(word)) is None:
            first.setdefault(clean(word), word)
        else:
            first.setdefault((row, _has_inner_capital(word)), word)
    return list(first.values())


def unknown_word(
    space: Space, corpus: Corpus | None, word: str, earlier: int = 0
) -> UnknownWordError:
    """The error for a word with no query, after so many `earlier` ones in its list."""
    if len(word) > MAX_WORD:
        return UnknownWordError(f"{word[:20]}…")
    if corpus and _is_readable(word) and not corpus.term(word):
        return UnknownTermError(word, corpus.suggestions(word) if earlier < SUGGESTED else ())
    if earlier < SUGGESTED:
        try:
            space.row(word)
        except UnknownWordError as error:
            return error.with_traceback(None)
    return UnknownWordError(word)


def _is_readable(word: str) -> bool:
    return len(word) <= MAX_WORD and not _UNDECODED.search(word)


def _row(space: Space, term: Term | None, word: str) -> int | None:
    """A term has the vector of the first of its spellings that has one."""
    rows = map(space.find, term.spellings if term else [word])
    return next((row for row in rows if row is not None), None)


def _spelling(typed: str, key: str) -> str | None:
    """`US` for the key `us`, and `New York` for `new_york`. `Bat` is just `bat`."""
    typed = " ".join(clean(typed).split())
    return typed if typed != key and (" " in typed or _has_inner_capital(typed)) else None


def _has_inner_capital(word: str) -> bool:
    return any(part[1:] != part[1:].lower() for part in re.split(r"[\s_-]", word))


def _usages(corpus: Corpus | None, word: str, context: str | None) -> tuple[Usage, ...]:
    if context is not None:
        return (Usage(" ".join(clean(context).split())),)
    if corpus is None:
        return ()
    # A term may have no clean sentence, and still needs an entry.
    return tuple(corpus.usages(word) or filter(None, [corpus.example(word)]))


def vector_query(space: Space, vector: ArrayLike, filtered: bool = False) -> Query:
    """The query for a vector like those that the space was built from."""
    from polyseme.atoms.pursuit import encode

    given = np.asarray(vector, np.float32)
    if given.shape != space.mean.shape or not np.isfinite(given).all() or not given.any():
        raise InputError(f"a vector must be {len(space.mean)} finite numbers, not all zero")
    centred = unit(unit(given) - space.mean)
    atoms, weights = encode(centred[None], space.atoms, space.code_atoms.shape[1])
    query = Query(None, centred, (), hide_word=True, filtered=filtered)
    code = space.positive(atoms[0], weights[0])
    return replace(query, senses=describe(space, None, centred, *code, query.filter(space)))
