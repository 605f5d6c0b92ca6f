"""Fitting a term's best passages into the words that a prompt may hold."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from polyseme.corpus.concordance import Passage
from polyseme.entries import Usage

_LONGEST = 60  # words of one sentence
_LONGEST_WORD = 40  # characters. A longer one is an address or data, and costs many tokens.
_NEIGHBORS_FOR = 2
"""So many of the first passages may bring the sentences next to them."""
_LABELLED = 2
"""Entries of lists tell of one option or parameter each, and more of them would outweigh prose."""
_POINTS_BACK = re.compile(
    r"(?i)(?:this|these|such|that|it|ce|cette|ces|cela|dies\w*|est[ae]|quest[ao])\b"
)


class Excerpt(NamedTuple):
    text: str
    """As the model reads it."""
    passage: Passage
    body: str
    """The sentences of it, as the documents have them."""

    @property
    def usage(self) -> Usage:
        return replace(self.passage.usage, text=self.body)


def excerpts(passages: Iterable[Passage], budget: int) -> list[Excerpt]:
    """The first passages that fit into so many words, each under its heading."""
    chosen: list[Excerpt] = []
    for passage in passages:
        if any(passage.text in excerpt.body for excerpt in chosen):
            continue
        if passage.label and sum(bool(excerpt.passage.label) for excerpt in chosen) >= _LABELLED:
            continue
        sentences = [passage.text]
        if _POINTS_BACK.match(passage.text) and _is_short(passage.before):
            sentences.insert(0, passage.before)
        elif len(chosen) < _NEIGHBORS_FOR and _is_short(passage.after):
            sentences.append(passage.after)
        heading = passage.headings[-1] if passage.headings else ""
        parts = [f"[{_clipped(heading, 8)}]"] if heading and not heading.isupper() else []
        parts += [f"{_clipped(passage.label, 5)}:"] if passage.label else []
        text = " ".join([*parts, *(_clipped(sentence, _LONGEST) for sentence in sentences)])
        if (size := _size(text)) <= budget or not chosen:
            chosen.append(Excerpt(text, passage, " ".join(sentences)))
            budget -= size
        elif budget < _LONGEST / 3:
            break
    return chosen


def _is_short(sentence: str) -> bool:
    return 3 < len(sentence.split()) <= _LONGEST / 2


def _size(text: str) -> int:
    """In words of prose. Code has fewer spaces for its tokens."""
    return max(len(text.split()), len(text) // 7)


def _clipped(text: str, most: int) -> str:
    words = [word if len(word) <= _LONGEST_WORD else "…" for word in text.split()]
    return " ".join(words[:most]) + " …" * (len(words) > most)
