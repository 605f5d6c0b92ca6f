"""The text that vectors are trained on, in which a multi-word term is one token."""

from collections import Counter
from collections.abc import Mapping
from itertools import compress, pairwise
from pathlib import Path

import numpy as np

from polyseme.corpus.encoding import END, EncodedText
from polyseme.corpus.lexicon import Lexicon
from polyseme.corpus.tokens import is_word, split_tokens


class Joiner:
    """Writes the terms in a text as single tokens, the longest first."""

    def __init__(self, phrases: Mapping[tuple[str, ...], str]) -> None:
        self._tokens = phrases
        self._starts = {parts[:2] for parts in phrases}
        self._sizes = sorted(set(map(len, phrases)), reverse=True)

    def join(self, tokens: list[str]) -> list[str]:
        joined: list[str] = []
        done = 0
        starts = map(self._starts.__contains__, pairwise(tokens))
        for place in compress(range(len(tokens)), starts):
            for size in self._sizes:
                if place >= done and (
                    token := self._tokens.get(tuple(tokens[place : place + size]))
                ):
                    joined += (*tokens[done:place], token)
                    done = place + size
        return joined + tokens[done:]


def write_training_text(
    text: EncodedText, lexicon: Lexicon, phrases: Mapping[str, str], path: Path
) -> Counter[str]:
    """Write a sentence a line, and count the tokens. `phrases` has each spelling's headword."""
    tokens = {
        tuple(map(lexicon.fold, split_tokens(spelling))): headword.lower().replace(" ", "_")
        for spelling, headword in phrases.items()
    }
    joiner = Joiner({parts: token for parts, token in tokens.items() if len(parts) > 1})
    folded = np.array(list(map(lexicon.fold, lexicon.tokens)), object)
    kept = {END, *filter(is_word, lexicon.counts), *tokens.values()}
    counts: Counter[str] = Counter()
    with path.open("w", encoding="utf-8", newline="\n") as out:
        for batch in text.batches():
            words = list(filter(kept.__contains__, joiner.join(folded[batch.ids].tolist())))
            counts.update(words)
            out.write(" ".join(words).replace(END, "\n"))
    del counts[END]
    return counts
