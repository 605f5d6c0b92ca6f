"""From documents to an index and vectors, in two passes with a temporary file between them."""

import os
import sqlite3
import tempfile
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TextIO

from polyseme.atoms.space import Space
from polyseme.corpus.documents import read_documents
from polyseme.corpus.fields import UNKNOWN, infer_field
from polyseme.corpus.forms import find_singulars, usual_pos
from polyseme.corpus.index import Corpus, IndexWriter
from polyseme.corpus.phrases import Joiner, choose_phrases
from polyseme.corpus.sentences import Sentence, sentences
from polyseme.corpus.settings import CorpusSettings
from polyseme.corpus.tally import Tally
from polyseme.corpus.terms import rank_terms
from polyseme.corpus.tokens import is_word
from polyseme.corpus.training import train_vectors
from polyseme.errors import InputError, require_extra
from polyseme.progress import log
from polyseme.vectors import Vectors

_PASSAGE = 100
"""Sentences. A term's spread is counted in passages, so that one long file has a spread too."""
_END = "$"  # of a sentence, in the temporary file


def read_corpus(
    path: str | os.PathLike[str], settings: CorpusSettings, english: Space, seed: int
) -> tuple[Corpus, Vectors | None]:
    """Read a folder of documents, or one. A corpus too small for its own vectors gives None."""
    require_extra("corpus", "reading a corpus")
    try:
        with tempfile.TemporaryDirectory(prefix="polyseme-") as scratch:
            text = Path(scratch, "text")
            corpus, counts = prepare(Path(path), settings, english, text)
            large = corpus.size >= settings.min_words
            vectors = train_vectors(text, counts, settings, seed) if large else None
    except (OSError, sqlite3.Error) as error:
        raise InputError(
            f"cannot index {path} ({error}); check the path and the free space in "
            f"{tempfile.gettempdir()}"
        ) from error
    if vectors is None:
        log.info(
            "%s words of prose are too few to train vectors on; the embedded English ones serve",
            f"{corpus.size:,}",
        )
    return corpus, vectors


def prepare(
    path: Path, settings: CorpusSettings, english: Space, text: Path
) -> tuple[Corpus, Counter[str]]:
    """Index a corpus, write the text that vectors are trained on, and count that text's tokens."""
    index, tally = IndexWriter(), Tally()
    with tempfile.TemporaryFile("w+", encoding="utf-8") as spool:
        for file, passage in _passages(path):
            tokens = f" . {_END} ".join(sentence.tokens for sentence in passage)
            words = tokens.replace(f" {_END} ", " ").split()
            is_english = tally.add(" ".join(sentence.text for sentence in passage), words)
            index.add(file, passage, is_english)
            spool.write(f"{is_english:d}{tokens}\n")
        if not tally.total:
            raise InputError(f"the corpus {path} has no words; pass documents that hold prose")
        singulars = find_singulars(tally.words, english) if tally.english else {}
        pos = partial(usual_pos, english=english) if tally.english else lambda _: None
        least = settings.min_count if tally.total >= settings.min_words else 3
        phrases = choose_phrases(tally.phrases, tally.words, singulars, pos, least)
        joiner = Joiner(phrases)
        vocabulary = {*filter(is_word, tally.words), *phrases.values()}
        spool.seek(0)
        trained, spread = _rewrite(spool, text, tally.english, joiner, vocabulary, singulars)
    counts = Counter(joiner.counts)
    for word, count in tally.words.items():
        counts[singulars.get(word, word)] += count
    terms = rank_terms(counts, spread, singulars, tally, english)
    field = settings.field or (infer_field(terms, english) if tally.english else UNKNOWN)
    index.add_vocabulary(counts, singulars, phrases, terms)
    return index.finish(" ".join(field.split()), tally.english, tally.total), trained


def _passages(path: Path) -> Iterator[tuple[str, list[Sentence]]]:
    for document in read_documents(path):
        found = sentences(document.blocks)
        while passage := list(islice(found, _PASSAGE)):
            yield document.name, passage


def _rewrite(
    spool: TextIO,
    text: Path,
    english: bool,
    joiner: Joiner,
    vocabulary: set[str],
    singulars: dict[str, str],
) -> tuple[Counter[str], Counter[str]]:
    """Write a sentence a line, with its terms joined. Gives each token's count and its spread."""
    counts: Counter[str] = Counter()
    spread: Counter[str] = Counter()
    kept = vocabulary | {_END}
    with text.open("w", encoding="utf-8", newline="\n") as out:
        for passage in spool:
            tokens = list(filter(kept.__contains__, joiner.join(passage[1:].split())))
            if english and passage[0] == "0":  # a translation among English documents
                continue
            counts.update(tokens)
            present = set(tokens) - {_END}
            spread.update({singulars.get(token, token) for token in present})
            out.write(" ".join(tokens).replace(_END, "\n") + "\n")
    del counts[_END]
    return counts, spread
