"""Reading word vectors."""

import os
from collections.abc import Callable, Iterable, Iterator

from polyseme.errors import InputError
from polyseme.vectors.collect import Block, Vectors, collect
from polyseme.vectors.memory import KeyedVectorsLike, memory_blocks
from polyseme.vectors.order import by_frequency, is_alphabetical

__all__ = ["KeyedVectorsLike", "Source", "Vectors", "read_vectors"]

type Source = str | os.PathLike[str] | KeyedVectorsLike


def read_vectors(source: Source, limit: int | None = None) -> Vectors:
    """Read a vector file, a spaCy folder, `hf://owner/repo/file` or gensim's KeyedVectors.

    Unusable rows are dropped and their counts logged. With `limit`, reading stops after that many
    usable words. A member of a zip is named as `archive.zip/member.txt`. A source in alphabetical
    order is put in order of frequency, and `limit` then keeps its commonest words.
    """
    if limit is not None and limit < 1:
        raise InputError(f"the limit is {limit} words; pass 1 or more")
    if isinstance(source, str | os.PathLike):
        name = os.fspath(source)
        try:
            return _read(lambda: _path_blocks(name), name, limit)
        except OSError as error:
            raise InputError(f"cannot read {name} ({error.strerror}); check the path") from None
    name = f"the {type(source).__name__}"
    if not isinstance(source, KeyedVectorsLike):
        raise InputError(
            f"{name} has no index_to_key and vectors; pass a path, or a gensim model's .wv"
        )
    return _read(lambda: memory_blocks(source, name), name, limit)


def _read(blocks: Callable[[], Iterable[Block]], name: str, limit: int | None) -> Vectors:
    vectors = collect(blocks(), name, limit)
    if not is_alphabetical(vectors.words):
        return vectors
    if len(vectors.words) == limit:  # the commonest words may be anywhere in the file
        every = dict.fromkeys(word for words, _ in blocks() for word in words)
        ranked = by_frequency(list(every), name)[:limit]
        vectors = collect(_only(set(ranked), blocks()), name, limit)
    else:
        ranked = by_frequency(vectors.words, name)
    rows = {word: row for row, word in enumerate(vectors.words)}
    words = [word for word in ranked if word in rows]
    return Vectors(words, vectors.values[[rows[word] for word in words]])


def _only(wanted: set[str], blocks: Iterable[Block]) -> Iterator[Block]:
    for words, values in blocks:
        rows = [row for row, word in enumerate(words) if word in wanted]
        yield [words[row] for row in rows], values[rows]


def _path_blocks(name: str) -> Iterator[Block]:
    from polyseme.vectors.files import file_blocks, locate
    from polyseme.vectors.spacy import spacy_blocks

    path, member = locate(name)
    return spacy_blocks(path) if path.is_dir() else file_blocks(path, member, name)
