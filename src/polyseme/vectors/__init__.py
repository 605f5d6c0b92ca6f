"""Reading word vectors."""

import os
from collections.abc import Iterator

from polyseme.errors import InputError
from polyseme.vectors.collect import Block, Vectors, collect
from polyseme.vectors.memory import Keyed, memory_blocks

__all__ = ["Keyed", "Source", "Vectors", "read_vectors"]

type Source = str | os.PathLike[str] | Keyed


def read_vectors(source: Source, limit: int | None = None) -> Vectors:
    """Read a vector file, a spaCy folder, `hf://owner/repo/file` or gensim's KeyedVectors.

    Unusable rows are dropped and their counts logged. With `limit`, reading stops after that many
    usable words. A member of a zip is named as `archive.zip/member.txt`.
    """
    if limit is not None and limit < 1:
        raise InputError(f"the limit is {limit} words; pass 1 or more")
    if isinstance(source, str | os.PathLike):
        name = os.fspath(source)
        try:
            return collect(_path_blocks(name), name, limit)
        except OSError as error:
            raise InputError(f"cannot read {name} ({error.strerror}); check the path") from None
    name = f"the {type(source).__name__}"
    if not isinstance(source, Keyed):
        raise InputError(
            f"{name} has no index_to_key and vectors; pass a path, or a gensim model's .wv"
        )
    return collect(memory_blocks(source, name), name, limit)


def _path_blocks(name: str) -> Iterator[Block]:
    from polyseme.vectors.files import file_blocks, locate
    from polyseme.vectors.spacy import spacy_blocks

    path, member = locate(name)
    return spacy_blocks(path) if path.is_dir() else file_blocks(path, member, name)
