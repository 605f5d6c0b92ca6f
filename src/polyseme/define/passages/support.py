"""How far a draft's words are those of its passages."""

import re
from collections.abc import Iterable, Sequence

from polyseme.corpus.languages import language_of
from polyseme.define.passages.excerpts import Excerpt
from polyseme.entries import Usage

MAX_CITED = 3
_LEAST_NEW = 0.15
"""A passage is cited if it bears out this much more of a draft than those before it."""
_WORD = re.compile(r"[^\W_]+")
_STEM = 5  # letters, which is crude but serves every language


class Support:
    """Compares texts by the stems of their content words, leaving out the term's own."""

    def __init__(self, language: str, names: Iterable[str]) -> None:
        self._plain = language_of(language).function_words
        self._own: set[str] = set()
        self._own = self.stems(" ".join(names))

    def stems(self, text: str) -> set[str]:
        words = (word for word in _WORD.findall(text.lower()) if word not in self._plain)
        return {word.removesuffix("s").removesuffix("e")[:_STEM] for word in words} - self._own

    def coverage(self, text: str, evidence: str) -> float:
        """The share of a text's content that the evidence has."""
        said = self.stems(text)
        return len(said & self.stems(evidence)) / max(len(said), 1)

    def citations(self, text: str, excerpts: Sequence[Excerpt]) -> tuple[Usage, ...]:
        """The fewest passages that bear out the most of a text."""
        left = self.stems(text)
        least, cited = max(_LEAST_NEW * len(left), 1), []
        for _ in range(MAX_CITED):
            best = max(excerpts, key=lambda excerpt: len(left & self.stems(excerpt.body)))
            if len(shared := left & self.stems(best.body)) < least:
                break
            alone = shared <= self.stems(best.passage.text)  # its neighbour adds nothing
            cited.append(best.passage.usage if alone else best.usage)
            left -= shared
        return tuple(cited)
