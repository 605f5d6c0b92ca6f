"""From documents to an index, its vocabulary and vectors."""

import os
import sqlite3
import tempfile
from collections import Counter
from pathlib import Path

from polyseme.atoms.space import Space
from polyseme.corpus.documents import read_documents
from polyseme.corpus.facade import Corpus
from polyseme.corpus.indexing import IndexWriter
from polyseme.corpus.omissions import Report
from polyseme.corpus.settings import CorpusSettings
from polyseme.corpus.training import train_vectors
from polyseme.corpus.vocabulary import write_vocabulary
from polyseme.errors import InputError, require_extra
from polyseme.files.scratch import scratch_folder
from polyseme.progress import log
from polyseme.vectors import Vectors


def read_corpus(
    path: str | os.PathLike[str],
    settings: CorpusSettings,
    english: Space,
    seed: int,
    report: Report | None = None,
) -> tuple[Corpus, Vectors | None]:
    """Read a folder of documents, or one. A corpus too small for its own vectors gives None."""
    require_extra("corpus", "reading a corpus")
    try:
        with scratch_folder(Path(tempfile.gettempdir())) as scratch:
            text = scratch / "text"
            corpus, counts = prepare(Path(path), settings, english, text, report)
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
    path: Path, settings: CorpusSettings, english: Space, text: Path, report: Report | None = None
) -> tuple[Corpus, Counter[str]]:
    """Index a corpus, write the text that vectors are trained on, and count that text's tokens."""
    writer = IndexWriter(settings.language)
    for document in read_documents(path, settings, report):
        writer.add(document)
    index = writer.finish()
    counts = write_vocabulary(index, settings, english, text)
    return Corpus(index), counts
