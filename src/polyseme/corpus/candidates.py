"""The second pass over a corpus: every noun phrase, and the signs that it is a term."""

import re
from collections import Counter, defaultdict
from functools import lru_cache

from polyseme.corpus.cues import cues_of, plain
from polyseme.corpus.lexicon import DETERMINER, MARK, NUMBER, OTHER, Lexicon
from polyseme.corpus.sentences import Sentence
from polyseme.corpus.tally import free_capitals, prune
from polyseme.corpus.tokens import QUOTE, spelled, split_tokens

LABEL = -1
"""The level of heading that stands for the term of a definition list or a table's row."""
_MAX_TOKENS = 6
# These read the tags of lexicon.py.
_CHUNK = re.compile(r"v|[nagi](?:(?:pd?|s)?[nagi]){0,11}9?")
_HEAD_LAST = re.compile(r"[vagi]|n9|(?:ns)?[nagi]{0,3}[ni]|[nagi]?[ni]p[nagi]?[ni]")
_HEAD_FIRST = re.compile(r"[vg]|n9|n[ng]{0,2}(?:pd?n[ng]{0,2}){0,2}")
_DEFINING = frozenset({"is_a", "is_the", "is_kind", "are", "means"})
_NAMING = frozenset({"called", "named", "called_after"})
_OPENS = {"c": 0.1, "n": 0.15, "a": 0.5, "g": 0.5, "i": 0.5, "p": 0.8}
_CLOSES = {"d": 0.1, "n": 0.1, "a": 0.3, "g": 0.6, "i": 0.5, "p": 0.8}
"""The chance that a phrase begins after a word of each tag, and ends before one. Otherwise 1."""


@lru_cache(maxsize=1 << 14)
def _spans(tags: str, head_first: bool) -> list[tuple[int, int, float]]:
    """The phrases in a chunk's tags, which come with one more on each side.

    Each has its start and end in the chunk, and the chance that it is whole.
    """
    shape, last = _HEAD_FIRST if head_first else _HEAD_LAST, len(tags) - 1
    found = []
    for start in range(1, last):
        after_verb = start == 2 and tags[0] == "c"
        opens = 0.8 if after_verb else _OPENS.get(tags[start - 1], 1)
        for end in range(start + 1, min(start + _MAX_TOKENS, last) + 1):
            if shape.fullmatch(tags, start, end):
                before_verb = end == last - 1 and tags[last] == DETERMINER
                closes = 0.8 if before_verb else _CLOSES.get(tags[end], 1)
                found.append((start - 1, end - 1, opens * closes))
    return found


class Candidates:
    """Every table but `spellings` is by a term's key, and holds only those in `spellings`."""

    def __init__(self, lexicon: Lexicon, abbreviations: Counter[tuple[str, str]]) -> None:
        self._lexicon = lexicon
        self._cues = cues_of(lexicon.language.tag)
        self.spellings: Counter[tuple[str, str]] = Counter()
        """How often each key had each spelling."""
        self.whole: defaultdict[str, float] = defaultdict(float)
        """About how often it was a whole phrase, not a piece of one."""
        self.files: Counter[str] = Counter()
        self.stretches: Counter[str] = Counter()
        self.signs: Counter[tuple[str, str]] = Counter()
        """How often each key had each sign of a term: a kind of mark, `heading`, `defined`..."""
        self.long_forms: dict[str, str] = {}
        """The key of what each abbreviation's own key stands for."""
        self._spelled_out: dict[tuple[str, str], int] = {}
        for (short, long), count in abbreviations.most_common():
            tokens = split_tokens(long)
            if long[1:].islower():  # it may have opened its sentence
                tokens[0] = lexicon.respelled(tokens[0])
            key, long_key = self.own_key(split_tokens(short)), self.key(tokens)
            if key not in self.long_forms and lexicon.tag(tokens[0]) not in "dpcm":
                self.long_forms[key] = long_key
                self.signs[long_key, "abbreviated"] += count
                self._spelled_out[long_key, spelled(tokens)] = count
        self._file, self._in_file = "", set[str]()

    def key(self, tokens: list[str]) -> str:
        """A phrase's key, which for an abbreviation is its long form's."""
        key = self.own_key(tokens)
        return self.long_forms.get(key, key)

    def own_key(self, tokens: list[str]) -> str:
        lexicon = self._lexicon
        if len(tokens) == 1 and (folded := lexicon.fold(tokens[0])) in lexicon.acronyms:
            return folded
        return "".join(map(lexicon.key, tokens))

    def add(self, file: str, sentences: list[Sentence]) -> None:
        found: list[tuple[str, str]] = []
        for sentence in sentences:
            own = split_tokens(sentence.text)
            free = free_capitals(sentence, own)
            tokens = [".", *map(self._lexicon.respelled, own[:free]), *own[free:], "."]
            found += self._phrases(tokens, self._cues.defined(sentence.text).lower())
            if sentence.heading:
                self._sign("label" if sentence.heading == LABEL else "heading", own)
            for mark in sentence.marks:
                self._sign(mark.kind, split_tokens(mark.text))
        keys = {key for key, _ in found}
        if file != self._file:
            self._file, self._in_file = file, set()
        self.spellings.update(found)
        self.stretches.update(keys)
        self.files.update(keys - self._in_file)
        self._in_file |= keys
        prune(self.signs)
        if prune(self.spellings):
            self._forget()

    def by_key(self) -> dict[str, Counter[str]]:
        """The spellings of each key. A long form counts even if it is no plain noun phrase."""
        grouped: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for (key, spelling), count in (self._spelled_out | self.spellings).items():
            grouped[key][spelling] = count
        return grouped

    def _phrases(self, tokens: list[str], defined: str) -> list[tuple[str, str]]:
        """The key and spelling of a sentence's phrases. It may define those in `defined`."""
        tags = "".join(map(self._lexicon.tag, tokens))
        head_first, found = self._lexicon.grammar.head_first, []
        for chunk in _CHUNK.finditer(tags):
            offset = chunk.start()
            for start, end, whole in _spans(tags[offset - 1 : chunk.end() + 1], head_first):
                words = tokens[offset + start : offset + end]
                key, spelling = self.key(words), spelled(words)
                found.append((key, spelling))
                self.whole[key] += whole
                if whole == 1 and tokens[offset - 1].lower() in self._lexicon.language.indefinite:
                    self.signs[key, "indefinite"] += 1
                if defined and whole > 0.5 and spelling.lower() in defined:
                    self._read_cues(key, tokens[1 : offset + start], tokens[offset + end :])
        return found

    def _read_cues(self, key: str, before: list[str], after: list[str]) -> None:
        if before[-1:] == after[:1] == [QUOTE]:
            self.signs[key, "quoted"] += 1
        start, rest = (spelled([t for t in part if t != QUOTE]) for part in ([*before, ""], after))
        cues = self._cues.around(plain(start.replace(" ,", ",")), plain(f" {rest}"))
        if cues & _NAMING:
            self.signs[key, "named"] += 1
        elif "subject" in cues and cues & _DEFINING:
            self.signs[key, "defined"] += 1

    def _sign(self, sign: str, tokens: list[str]) -> None:
        """Note a sign for some words, less any numbering, article or punctuation around them."""
        tags = "".join(map(self._lexicon.tag, tokens))
        start = len(tags) - len(tags.lstrip(MARK + NUMBER + DETERMINER + OTHER))
        if words := tokens[start : len(tags.rstrip(MARK))]:
            self.signs[self.key(words), sign] += 1
        if sign == "heading":
            for chunk in _CHUNK.finditer(tags):
                self.signs[self.key(tokens[chunk.start() : chunk.end()]), "in heading"] += 1

    def _forget(self) -> None:
        kept = {key for key, _ in self.spellings}
        for table in (self.whole, self.files, self.stretches):
            for key in table.keys() - kept:
                del table[key]
        self._in_file &= kept
