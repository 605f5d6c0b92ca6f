"""Finding a passage that was cited from an earlier state of the documents."""

import re
from functools import lru_cache
from itertools import islice

from polyseme.corpus.index import Hit, Index, any_of
from polyseme.corpus.sentences import MAX_LABEL_WORDS
from polyseme.entries import Usage

_OPENING = 2  # words
_ANCHOR = 6  # words
_MAX_SENTENCES = 4  # in one citation
_MAX_CANDIDATES = 200
_MIN_DICE = 0.6
_IN_FILE = """
SELECT first, last FROM stretches JOIN files ON files.id = file WHERE name = ? ORDER BY first
"""


class Citations:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._file = lru_cache(8)(self._read_file)

    def locate(self, cited: Usage) -> Usage | None:
        """The same words wherever they now stand, or else the most like them in the same file."""
        label, _, labelled = cited.text.partition(": ")
        texts = [cited.text, *([labelled] if label.count(" ") < MAX_LABEL_WORDS else [])]
        if same := [hit for text in filter(None, texts) for hit in self._holding(text)]:
            line = cited.line or 0
            hit = min(same, key=lambda h: (h.file != cited.file, abs(h.sentence.line - line)))
            return _usage(cited.text, hit)
        own = _words(cited.text)
        scored = ((_dice(own, words), hit) for words, hit in self._file(cited.file))
        likeness, like = max(scored, key=lambda pair: pair[0], default=(0, None))
        return _usage(like.sentence.text, like) if like and likeness >= _MIN_DICE else None

    def _holding(self, text: str) -> list[Hit]:
        """The first sentence of each run of sentences that reads as the text."""
        words = text.split()
        for size in (_ANCHOR, _OPENING):  # its first sentence may be shorter than the anchor
            ids = self._index.search(any_of("text", [" ".join(words[:size])], opening=True))
            opening = (hit for hit in self._index.hits(ids) if text.startswith(hit.sentence.text))
            if found := [h for h in islice(opening, _MAX_CANDIDATES) if self._reads(h, text)]:
                return found
        return []

    def _reads(self, first: Hit, text: str) -> bool:
        run = [
            hit.sentence.text
            for hit in self._index.hits(range(first.id, first.id + _MAX_SENTENCES))
        ]
        return any(" ".join(run[: end + 1]) == text for end in range(len(run)))

    def _read_file(self, name: str | None) -> list[tuple[set[str], Hit]]:
        stretches = self._index.rows(_IN_FILE, name)
        ids = (number for first, last in stretches for number in range(first, last + 1))
        return [(_words(hit.sentence.text), hit) for hit in self._index.hits(ids)]


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))


def _dice(one: set[str], other: set[str]) -> float:
    return 2 * len(one & other) / (len(one) + len(other) or 1)


def _usage(text: str, hit: Hit) -> Usage:
    return Usage(text, hit.file, hit.sentence.line, hit.headings[-1] if hit.headings else None)
