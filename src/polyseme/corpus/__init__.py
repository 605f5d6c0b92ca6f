"""Reading a user's documents: vectors, terms, usage sentences and the field."""

from polyseme.corpus.facade import Corpus
from polyseme.corpus.headwords import Term
from polyseme.corpus.reading import read_corpus
from polyseme.corpus.settings import CorpusSettings

__all__ = ["Corpus", "CorpusSettings", "Term", "read_corpus"]
