"""What the first pass over a corpus counts. Every table is bounded."""

import re
from collections import Counter
from dataclasses import dataclass, field

from polyseme.corpus.phrases import candidates
from polyseme.corpus.tokens import MARKS

MAX_ENTRIES = 400_000
"""When a table outgrows this, its rarer half is forgotten."""

# Frequent in any English text, and no words of its neighbours.
_ENGLISH = ("the", "of", "and", "to", "that", "for", "with", "this", "are", "be", "or", "it", "by")
_MIN_ENGLISH_SHARE = 0.05  # English prose has about 0.2
_NAME = re.compile(r"[A-ZÀ-Þ](?<![Tt]he .)(?<!\b[Aa] .)(?<!\b[Aa]n .)(?<!\w.)[a-zß-ž]+\b")


@dataclass
class Tally:
    words: Counter[str] = field(default_factory=Counter)
    names: Counter[str] = field(default_factory=Counter)
    """How often a word was written as a name is: with a capital and no article."""
    phrases: Counter[str] = field(default_factory=Counter)
    """How often a run of words stood alone, as a term does."""
    total: int = 0
    total_english: int = 0

    @property
    def english(self) -> bool:
        return 2 * self.total_english > self.total

    def add(self, text: str, tokens: list[str]) -> bool:
        """Count a passage, and say whether it is English."""
        counts = Counter(tokens)
        size = len(tokens) - sum(counts[mark] for mark in MARKS)
        english = sum(counts[word] for word in _ENGLISH) >= _MIN_ENGLISH_SHARE * size
        self.total += size
        self.total_english += size * english
        self.words.update(tokens)
        self.names.update(map(str.lower, _NAME.findall(text)))
        self.phrases.update(candidates(tokens))
        for table in (self.words, self.names, self.phrases):
            if len(table) > MAX_ENTRIES:
                kept = dict(table.most_common(MAX_ENTRIES // 2))
                table.clear()
                table.update(kept)
        return english

    def is_name(self, word: str) -> bool:
        return self.english and self.names[word] > 0.7 * self.words[word]
