"""From the sentences of a corpus to its terms, in two passes."""

from collections.abc import Iterator

from polyseme.atoms.space import Space
from polyseme.corpus.candidates import LABEL, Candidates
from polyseme.corpus.headwords import Term, make_term
from polyseme.corpus.index import Index, Stretch
from polyseme.corpus.languages import language_of
from polyseme.corpus.lexicon import Lexicon
from polyseme.corpus.sentences import Sentence
from polyseme.corpus.tally import Tally
from polyseme.corpus.tokens import split_tokens


class Extraction:
    """The noun phrases of a corpus. `english` lends its parts of speech to an English one."""

    def __init__(self, index: Index, english: Space | None) -> None:
        language = language_of(index.language)
        tally = Tally(language)
        for stretch in native_stretches(index):
            tally.add(stretch.sentences)
        self.lexicon = Lexicon(tally, language, english)
        self.candidates = Candidates(self.lexicon, tally.abbreviations)
        del tally
        for stretch in native_stretches(index):
            self.candidates.add(stretch.file, stretch.sentences)
        self.spellings = self.candidates.by_key()
        self._abbreviated = set(self.candidates.long_forms.values())

    def term(self, key: str) -> Term:
        lexicon, spellings = self.lexicon, self.spellings[key]
        short = []
        if key in self._abbreviated:
            own = {s: self.candidates.own_key(split_tokens(s)) for s in spellings}
            short = [spelling for spelling in spellings if own[spelling] != key]
        files = max(self.candidates.files[key], 1)
        exact = any(spelling.upper() in lexicon.acronyms for spelling in spellings)
        return make_term(spellings, files, lexicon.singular, lexicon.grammar, short, exact)


def native_stretches(index: Index) -> Iterator[Stretch]:
    """The text without any translations that lie among the documents. A label is a heading."""
    for stretch in index.stretches():
        if not stretch.foreign:
            yield stretch._replace(sentences=list(_with_labels(stretch.sentences)))


def _with_labels(sentences: list[Sentence]) -> Iterator[Sentence]:
    last = None
    for sentence in sentences:
        if sentence.label and sentence.label != last:
            yield sentence._replace(text=sentence.label, marks=(), heading=LABEL)
        last = sentence.label
        yield sentence
