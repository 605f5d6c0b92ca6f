"""From the text of a corpus to its candidate terms: noun phrases, with their forms together."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from polyseme.atoms.space import Space
from polyseme.corpus.candidates import COUNTS, count_phrases
from polyseme.corpus.encoding import EncodedText
from polyseme.corpus.headwords import Term, make_term
from polyseme.corpus.keys import Keys, key_hash
from polyseme.corpus.languages import Language
from polyseme.corpus.lexicon import DETERMINER, MARK, NUMBER, Lexicon
from polyseme.corpus.tokens import spelled, split_tokens

_MARKED = ("heading", "label", "definition", "emphasis", "abbreviated")
_MAX_MARKED = 80  # characters


class Extraction:
    """Each candidate is a row."""

    def __init__(self, text: EncodedText, language: Language, english: Space | None) -> None:
        self.lexicon = Lexicon(text, language, english)
        self.keys = Keys(self.lexicon, text.abbreviations)
        self._spellings = spellings = count_phrases(text, self.lexicon, self.keys)
        self._hashes, starts = np.unique(spellings.keys, return_index=True)
        self._bounds = np.append(starts, len(spellings.keys))
        self.tokens = spellings.tokens[starts]
        """[candidate, token]: its commonest spelling."""
        sums = np.add.reduceat(spellings.counts, starts).T
        self.counts = dict(zip(COUNTS, sums, strict=True))
        """[candidate] for each of `COUNTS`, and for each way in which authors mark a term."""
        self.counts |= {kind: np.zeros(len(starts), np.float32) for kind in _MARKED}
        marks = [(key, "abbreviated", n) for key, (_, n) in self.keys.spelled_out.items()]
        for (words, kind), count in text.marked.items():
            if len(words) <= _MAX_MARKED:
                marks.append((self.keys.key(self._trimmed(words)), kind, count))
        for key, kind, count in marks:
            if (row := self.find(key)) is not None:
                self.counts[kind][row] += count

    def has_both_numbers(self) -> NDArray[np.bool_]:
        """[candidate]: whether it occurs in the singular and in the plural."""
        heads = (token.lower().rpartition("-")[2] for token in self.lexicon.tokens)
        is_plural = np.fromiter(map(self.lexicon.singulars.__contains__, heads), bool)
        plurals, starts = is_plural[self._spellings.tokens].sum(1), self._bounds[:-1]
        return np.maximum.reduceat(plurals, starts) > np.minimum.reduceat(plurals, starts)

    def find(self, key: str) -> int | None:
        wanted = np.uint64(key_hash(key))
        row = int(self._hashes.searchsorted(wanted))
        return row if row < len(self._hashes) and self._hashes[row] == wanted else None

    def term(self, row: int) -> tuple[str, Term]:
        """A candidate's key, and the candidate under its headword."""
        lexicon, own = self.lexicon, slice(*self._bounds[row : row + 2])
        phrases = [
            [lexicon.tokens[i] for i in ids if i] for ids in self._spellings.tokens[own].tolist()
        ]
        counts = self._spellings.counts[own, 0].astype(int).tolist()
        spellings = Counter(dict(zip(map(spelled, phrases), counts, strict=True)))
        key, short = self.keys.key(phrases[0]), []
        if key in self.keys.spelled_out:
            short = [spelled(tokens) for tokens in phrases if self.keys.own(tokens) != key]
            spellings.setdefault(*self.keys.spelled_out[key])  # it may be no plain noun phrase
        exact = any(spelling.upper() in lexicon.acronyms for spelling in spellings)
        files = max(int(self.counts["files"][row]), 1)
        return key, make_term(spellings, files, lexicon.singular, lexicon.grammar, short, exact)

    def _trimmed(self, words: str) -> list[str]:
        """Some tokens, less any numbering, article or punctuation around them."""
        tokens = split_tokens(words)
        tags = "".join(map(self.lexicon.tag, tokens))
        start = len(tags) - len(tags.lstrip(MARK + NUMBER + DETERMINER))
        return tokens[start : len(tags.rstrip(MARK))]
