"""How often each token of a corpus occurs, in its own case, and the company that it keeps."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polyseme.corpus.encoding import END, EncodedText
from polyseme.corpus.grammar import grammar_of
from polyseme.corpus.languages import Language
from polyseme.corpus.tokens import MARKS


class Tally(NamedTuple):
    tokens: Counter[str]
    written: Counter[str]
    """Where its case is its own: not in a heading, and no mere capital that opens a sentence."""
    as_noun: Counter[str]
    """After a determiner."""
    as_head: Counter[str]
    """After a determiner, and last in its phrase."""
    as_object: Counter[str]
    """After a preposition."""
    before_link: Counter[str]
    """Before `of`."""
    as_verb: Counter[str]
    """After a word such as `must`, or before a determiner."""


def tally(text: EncodedText, language: Language) -> Tally:
    grammar, tokens = grammar_of(language), list(text.ids)
    lower = [token.lower() for token in tokens]

    def among(words: Iterable[str]) -> NDArray[np.bool_]:
        return np.fromiter(map(set(words).__contains__, lower), bool)

    determiner = among([*language.articles, *grammar.determiners.split()])
    link = among(grammar.links.split())
    opens_object = determiner & ~link
    closer = among([*language.function_words, *MARKS, END])
    cue, preposition = among(grammar.verb_cues.split()), among(grammar.prepositions.split())
    inner_capital = np.array([token[1:] != token[1:].lower() for token in tokens])
    counts = np.zeros((len(Tally._fields), len(tokens)), np.int64)
    for batch in text.batches():
        before, after = np.roll(batch.ids, 1), np.roll(batch.ids, -1)
        places = (
            batch.ids > 0,
            ~batch.free & (~batch.opens | inner_capital[batch.ids]),
            determiner[before],
            determiner[before] & closer[after],
            preposition[before],
            link[after],
            cue[before] | opens_object[after],
        )
        counts += [np.bincount(batch.ids[place], minlength=len(tokens)) for place in places]
    tables = ({tokens[i]: int(row[i]) for i in np.flatnonzero(row).tolist() if i} for row in counts)
    return Tally(*map(Counter, tables))
