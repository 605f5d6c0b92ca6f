"""The vectors in a spaCy model's folder, read without spaCy."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from polyseme.errors import InputError
from polyseme.progress import log
from polyseme.vectors.collect import Block, block_rows, check_dimensions

_SYMBOLS = 1024
"""Keys under this stand for spaCy's own labels, whose strings are not saved."""


def spacy_blocks(folder: Path) -> Iterator[Block]:
    """One word for each row, the most frequent first."""
    model = _find_model(folder)
    try:
        values = np.lib.format.open_memmap(model / "vocab" / "vectors", mode="r")
        _check_kind(model, values.size)
        count, dimensions = values.shape
        words = _row_words(model / "vocab")
        if not all(0 <= row < count for row in words):
            raise ValueError("a key has no row")
        language = str(json.loads((model / "meta.json").read_bytes())["lang"])
    except (OSError, ValueError, TypeError, LookupError, AttributeError) as error:
        raise InputError(
            f"{model} is a damaged spaCy model ({error!r}); install it again"
        ) from None
    check_dimensions(dimensions, str(folder))
    if len(words) < count:
        log.warning(f"{folder}: rows dropped: {count - len(words):,} with no word")
    order = _by_frequency(words, language)
    size = block_rows(dimensions)
    for start in range(0, len(order), size):
        rows = order[start : start + size]
        yield [words[row] for row in rows], np.asarray(values[rows], np.float32)


def _find_model(folder: Path) -> Path:
    """The model's own folder, given that or the Python package around it."""
    found = [*folder.glob("vocab/key2row")] or sorted(folder.glob("*/vocab/key2row"))
    models = [path.parent.parent for path in found]
    if not models:
        raise InputError(
            f"{folder} is a folder with no spaCy vectors (vocab/key2row); "
            "pass a vector file or a spaCy model's folder"
        )
    if len(models) > 1:
        raise InputError(f"{folder} holds {len(models)} spaCy models; pass one, as {models[0]}")
    return models[0]


def _check_kind(model: Path, size: int) -> None:
    path = model / "vocab" / "vectors.cfg"
    floret = path.is_file() and json.loads(path.read_bytes()).get("mode") == "floret"
    if floret or not size:
        held = "floret vectors, which are for pieces of words" if floret else "no vectors"
        raise InputError(f"{model} has {held}; pass a model with word vectors, as en_core_web_lg")


def _row_words(vocab: Path) -> dict[int, str]:
    """The word for each row, in the order of the rows' first keys."""
    import msgpack

    strings = json.loads((vocab / "strings.json").read_bytes())
    spellings = dict(zip(string_keys(strings).tolist(), strings, strict=True))
    words: dict[int, str] = {}
    labelled = set()
    for key, row in msgpack.unpackb((vocab / "key2row").read_bytes(), strict_map_key=False).items():
        if key < _SYMBOLS:
            labelled.add(row)
        elif (word := spellings.get(key)) is not None:
            first = words.setdefault(row, word)
            if word == first.lower():
                words[row] = word
    # "root", "mark" and "number" are labels too, so only "Root" and "ROOT" are among the strings.
    return words | {row: words[row].lower() for row in labelled if row in words}


def _by_frequency(words: dict[int, str], language: str) -> list[int]:
    import wordfreq

    if language not in wordfreq.available_languages():
        log.warning("no word frequencies for %r: words keep the spaCy model's order", language)
        return list(words)
    frequencies = wordfreq.get_frequency_dict(language)

    def frequency(row: int) -> float:
        word = words[row].casefold()
        # wordfreq counts all years under "0000", and other numbers likewise.
        return 0 if re.search(r"0[0.,]", word) else frequencies.get(word, 0)

    return sorted(words, key=frequency, reverse=True)  # stable: unlisted words keep their order


def string_keys(strings: Sequence[str]) -> NDArray[np.uint64]:
    """spaCy's key for each string: MurmurHash64A of its UTF-8 with seed 1."""
    encoded = [string.encode("utf-8", "surrogatepass") for string in strings]
    by_length = defaultdict(list)
    for index, data in enumerate(encoded):
        by_length[len(data)].append(index)
    keys = np.empty(len(strings), np.uint64)
    for length, indices in by_length.items():
        padding = bytes(-length % 8)
        chunks = np.frombuffer(b"".join([encoded[i] + padding for i in indices]), "<u8")
        keys[indices] = _murmur(chunks.reshape(len(indices), (length + 7) // 8), length)
    return keys


def _murmur(chunks: NDArray[np.uint64], length: int) -> NDArray[np.uint64]:
    """Hash [string, 8-byte chunk] strings of one length. The murmurhash package gives 32 bits."""
    multiplier, shift = np.uint64(0xC6A4A7935BD1E995), np.uint64(47)
    state = np.uint64(1) ^ (np.full(len(chunks), length, np.uint64) * multiplier)
    for index, chunk in enumerate(chunks.T):
        if index < length // 8:  # a last, partial chunk goes in unmixed
            chunk = chunk * multiplier
            chunk = (chunk ^ (chunk >> shift)) * multiplier
        state = (state ^ chunk) * multiplier
    state = (state ^ (state >> shift)) * multiplier
    return state ^ (state >> shift)
