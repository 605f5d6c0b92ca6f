"""What the first pass over a corpus counts. Every table is bounded."""

from collections import Counter
from itertools import compress
from operator import and_

from polyseme.corpus.abbreviations import find_abbreviations
from polyseme.corpus.grammar import grammar_of
from polyseme.corpus.languages import Language
from polyseme.corpus.sentences import Sentence
from polyseme.corpus.tokens import MARKS, QUOTE, split_tokens

MAX_ENTRIES = 200_000
"""When a table outgrows this, its rarer half is forgotten."""


def prune[Key](table: Counter[Key]) -> bool:
    """Keep a table within its bound, and say whether anything was forgotten."""
    if len(table) <= MAX_ENTRIES:
        return False
    kept = dict(table.most_common(MAX_ENTRIES // 2))
    table.clear()
    table.update(kept)
    return True


def free_capitals(sentence: Sentence, tokens: list[str]) -> int:
    """How many of the first tokens may have a capital that tells nothing about the word."""
    if sentence.heading or (len(tokens) > 4 and sentence.text.isupper()):
        return len(tokens)
    return 1 if tokens and tokens[0] not in ("(", QUOTE) else 2


class Tally:
    """Tokens in their own case, and the company that they keep."""

    def __init__(self, language: Language) -> None:
        grammar = grammar_of(language)
        self._determiners = _in_both_cases({*language.articles, *grammar.determiners.split()})
        self._verb_cues = _in_both_cases(set(grammar.verb_cues.split()))
        self._closers = language.function_words | MARKS
        self.tokens: Counter[str] = Counter()
        self.free: Counter[str] = Counter()
        """How often a token stood where any word may have a capital."""
        self.as_noun: Counter[str] = Counter()
        """How often a token followed a determiner."""
        self.as_head: Counter[str] = Counter()
        """How often it also closed the phrase."""
        self.as_verb: Counter[str] = Counter()
        self.abbreviations: Counter[tuple[str, str]] = Counter()

    def add(self, sentences: list[Sentence]) -> None:
        tokens: list[str] = []
        free: list[str] = []
        for sentence in sentences:
            own = split_tokens(sentence.text)
            tokens += (*own, ".")
            free += own[: free_capitals(sentence, own)]
            if "(" in sentence.text:
                self.abbreviations.update(find_abbreviations(sentence.text))
        determiner = list(map(self._determiners.__contains__, tokens))
        closed = map(self._closers.__contains__, tokens[2:])
        self.tokens.update(tokens)
        self.free.update(free)
        self.as_noun.update(compress(tokens[1:], determiner))
        self.as_head.update(compress(tokens[1:], map(and_, determiner, closed, strict=False)))
        self.as_verb.update(compress(tokens[1:], map(self._verb_cues.__contains__, tokens)))
        self.as_verb.update(compress(tokens, determiner[1:]))
        for table in (self.tokens, self.free, self.as_noun, self.as_head, self.as_verb):
            prune(table)
        prune(self.abbreviations)


def _in_both_cases(words: set[str]) -> set[str]:
    return words | {word.capitalize() for word in words}
