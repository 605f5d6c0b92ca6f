"""The one pass over a corpus's text. It becomes arrays of token ids in a temporary file."""

import pickle
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from typing import IO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from polyseme.corpus.abbreviations import find_abbreviations
from polyseme.corpus.index import Index, Stretch
from polyseme.corpus.tokens import JUNK, QUOTE, split_tokens
from polyseme.entries import Ints

MAX_ENTRIES = 400_000
"""The bound on each table. Past it, the rarer half is forgotten, and new tokens are junk."""
BATCH_TOKENS = 100_000
END = "$"
"""The token that ends a sentence. Its id is 0."""
PADDING = 8
"""So many `END`s stand on each side of a batch, so that a token's neighbours always exist."""


class Batch(NamedTuple):
    """Some whole stretches. Each array is [token]."""

    ids: Ints
    stretch: Ints
    file: Ints
    heading: NDArray[np.bool_]
    free: NDArray[np.bool_]
    """Whether any word could have capitals here, as in a heading."""
    opens: NDArray[np.bool_]
    """Whether it is the first word of a sentence."""
    history: NDArray[np.bool_]


class _Chunks(dict[str, tuple[int, ...]]):
    """The token ids of what stands between two spaces. A lookup is quicker than a cached call."""

    def __init__(self, ids: dict[str, int]) -> None:
        self._ids = ids

    def __missing__(self, chunk: str) -> tuple[int, ...]:
        ids = self._ids
        if len(self) >= MAX_ENTRIES // 2:
            self.clear()
        if len(ids) < MAX_ENTRIES:
            found = [ids.setdefault(token, len(ids)) for token in split_tokens(chunk)]
        else:
            found = [ids.get(token, ids[JUNK]) for token in split_tokens(chunk)]
        return self.setdefault(chunk, tuple(found))


class EncodedText:
    """The text in a corpus's own language, kept in `spool`. A label counts as a heading."""

    def __init__(self, index: Index, spool: IO[bytes]) -> None:
        self._spool, self._batches = spool, 0
        self.ids = {END: 0, JUNK: 1, "(": 2, QUOTE: 3}
        self.marked: Counter[tuple[str, str]] = Counter()
        """How often a text was a `heading`, a `label` or `definition` or `emphasis`."""
        self.abbreviations: Counter[tuple[str, str]] = Counter()
        encode = _Chunks(self.ids).__getitem__
        ids: list[int] = []
        rows: list[tuple[int, ...]] = []
        files: dict[str, int] = {}
        for number, stretch in enumerate(index.stretches()):
            file = files.setdefault(stretch.file, len(files))
            for text, heading in () if stretch.foreign else self._texts(stretch):
                start = len(ids)
                ids += chain.from_iterable(map(encode, text.split()))
                ids.append(0)
                size = len(ids) - start
                shouted = size > 3 and text.isupper()
                rows.append((size, number, file, heading, heading or shouted, stretch.history))
            if len(ids) >= BATCH_TOKENS:
                self._flush(ids, rows)
        self._flush(ids, rows)

    def batches(self) -> Iterator[Batch]:
        self._spool.seek(0)
        return (pickle.load(self._spool) for _ in range(self._batches))

    def _texts(self, stretch: Stretch) -> Iterator[tuple[str, bool]]:
        """Each text, and whether it is a heading. What the author marked is noted on the way."""
        label, marked = None, []
        for sentence in stretch.sentences:
            if sentence.label and sentence.label != label:
                marked.append((sentence.label, "label"))
                yield sentence.label, True
            label = sentence.label
            marked += [mark for mark in sentence.marks if mark.kind not in ("code", "link")]
            if sentence.heading:
                marked.append((sentence.text, "heading"))
            if "(" in sentence.text:
                self.abbreviations.update(find_abbreviations(sentence.text))
            yield sentence.text, bool(sentence.heading)
        if not stretch.history:
            self.marked.update(marked)

    def _flush(self, ids: list[int], rows: list[tuple[int, ...]]) -> None:
        if not rows:
            return
        sizes, *columns = np.array(rows, np.int32).T
        tokens = np.pad(np.array(ids, np.int32), PADDING)
        stretch, file, *flags = (np.pad(np.repeat(c, sizes), PADDING) for c in columns)
        heading, free, history = (flag.astype(bool) for flag in flags)
        opens = np.roll(tokens, 1) == 0
        opens |= np.roll(opens & np.isin(tokens, (self.ids["("], self.ids[QUOTE])), 1)
        pickle.dump(Batch(tokens, stretch, file, heading, free, opens, history), self._spool)
        self._batches += 1
        ids.clear()
        rows.clear()
        for table in (self.marked, self.abbreviations):
            if len(table) > MAX_ENTRIES:
                for key, _ in table.most_common()[MAX_ENTRIES // 2 :]:
                    del table[key]
