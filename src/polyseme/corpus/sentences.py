"""Cutting blocks of prose into sentences, and telling which are fit to be shown."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from polyseme.corpus.blocks import Block
from polyseme.corpus.tokens import JUNK, tokenized
from polyseme.text.words import clean

MIN_WORDS, MAX_WORDS = 6, 35
MAX_DEFINITION_WORDS = 50
"""A sentence that says what a term is may be longer than the others."""
MAX_LABEL_WORDS = 5
LABEL = re.compile(r"[^\W\d_][^\s:,.]*(?: [^\s:,.]+){0,4}(?: ?:| [-–—]+)\s+(?=\S)")
"""The start of a glossary's line: `Term: ` or `Term - `."""

_STOPS = ".!?।։؟۔።"
_END = re.compile(rf"[{_STOPS}][\"'”’)]*\s+(?=[^\sa-z])")
_ABBREVIATION = re.compile(
    r"(?:^|[\s(])(?:[A-Z]|(?i:e\.g|i\.e|cf|vs?|al|figs?|eq|approx|mrs?|dr|prof|st|u\.s)|No|Art|Sec)$"
)
_LOWER_CASE_SUBJECT = re.compile(r"\S+ is (?:an?|the) |[a-z]+[A-Z]")  # `sed is a`, `mRNA`
_DEBRIS = re.compile(r"[{}|\\<>`=*@\x00-\x1f\ufffd]|://|::|\.\.|\. \.|__|---")


class Sentence(NamedTuple):
    text: str
    line: int
    tokens: str
    clean: bool
    """Whether it is whole and readable, and so can be a usage."""


def sentences(blocks: Iterable[Block]) -> Iterator[Sentence]:
    """The sentences of a document, without those that are mostly numbers or code."""
    heading = ""
    for block in blocks:
        for raw, line in _cut(block):
            words = clean(raw).split()
            text = _under(heading, " ".join(words))
            heading = ""
            tokens = tokenized(text)
            junk = tokens.count(JUNK) + tokens.count("_")
            if 2 * junk < len(words):
                fit = not block.heading and 5 * junk <= len(words) and _is_clean(text)
                yield Sentence(text, line, tokens, fit)
        heading = " ".join(block.text.split()) if block.heading else ""


def _cut(block: Block) -> Iterator[tuple[str, int]]:
    text, line, start = block.text, block.line, 0
    text = f"{block.label}: {text}" if block.label else text
    for end in _END.finditer(text):
        if not _ABBREVIATION.search(text, max(start, end.start() - 8), end.start()):
            yield text[start : end.end()], line
            line += text.count("\n", start, end.end())
            start = end.end()
    yield text[start:], line


def _under(heading: str, text: str) -> str:
    """A glossary may set each term as a heading, above `A thing that ...`."""
    if not heading or not text.startswith(("A ", "An ")) or heading.count(" ") >= MAX_LABEL_WORDS:
        return text
    restated = heading.lower().rstrip("s") in text.lower() or re.match(r"(\S+ ){2,4}is ", text)
    return text if restated else f"{heading.rstrip(':')}: {text}"


def _is_clean(text: str) -> bool:
    if text.count(" ") >= MAX_DEFINITION_WORDS or len(text) > 500 or _DEBRIS.search(text):
        return False
    if text.count("(") != text.count(")") or text.count('"') % 2:
        return False
    if LABEL.match(text):
        return text.count(" ") >= 3 and text[-1] not in ":,"
    first = text.lstrip("\"“'‘¿¡«")[:1]
    opens = first.isalpha() and (not first.islower() or bool(_LOWER_CASE_SUBJECT.match(text)))
    whole = opens and text.rstrip("\"”'’)»")[-1] in _STOPS
    return whole and text.count(" ") >= MIN_WORDS - 1
