"""Cutting blocks of prose into sentences, and telling which are fit to be shown alone."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from polyseme.corpus.blocks import GLOSSARY_LINE, Block, Mark
from polyseme.text.words import clean

MIN_WORDS, MAX_WORDS = 6, 35
MAX_DEFINITION_WORDS = 50
"""A sentence that says what a term is may be longer than the others."""
MAX_LABEL_WORDS = 5
MAX_CHARACTERS = 1500
"""Text that runs on with no full stop is cut into pieces of this length."""

_STOPS = ".!?।։؟۔።"
_PIECE = re.compile(rf".{{1,{MAX_CHARACTERS}}}(?: |$)|.{{{MAX_CHARACTERS}}}")
_PREFIX = re.compile(r"\s*\(?(?:[A-Z]|[\d.]+|[ivx]+|Mme|Sr|Sra|Sig)\.\s*")  # `M. Dupont`, `2. Stir`
_IN_NAME = re.compile(r"(?<=[.?!])\S")  # sentencex cuts `.NET` and `pd.Series`
_LETTER = re.compile(r"[^\W\d_]")
_LOWER_CASE_SUBJECT = re.compile(r"\S+ is (?:an?|the) |[a-z]+[A-Z]")  # `sed is a`, `mRNA`
_DEBRIS = re.compile(r"[{}|\\<>`=*@\x00-\x1f\ufffd]|://|::|\.\.|\. \.|__|---")


class Sentence(NamedTuple):
    """A sentence, or a whole heading."""

    text: str
    line: int
    paragraph: int = 1
    """Its paragraph's number in the section, from 1. The heading is number 0."""
    place: int = 0
    """Its own number in the paragraph, from 0."""
    marks: tuple[Mark, ...] = ()
    label: str | None = None
    heading: int = 0
    """Its level, if it is a heading."""


def sentences(blocks: Iterable[Block], language: str = "en", first: int = 1) -> Iterator[Sentence]:
    """The sentences of some blocks, of which the first is paragraph number `first`."""
    from sentencex import segment

    paragraph, cutter = first - 1, partial(segment, language)
    for block in blocks:
        if not _LETTER.search(block.text):
            continue
        paragraph = 0 if block.heading else paragraph + 1
        marks = block.marks and [Mark(_tidy(t), kind) for t, kind in dict.fromkeys(block.marks)]
        label = _tidy(block.label)[:MAX_CHARACTERS] if block.label else None
        for place, (text, line) in enumerate(_cut(block, cutter)):
            own = tuple([mark for mark in marks if mark.text and mark.text in text])
            yield Sentence(text, line, paragraph, place, own, label, block.heading)


def _tidy(text: str) -> str:
    text = clean(text)
    return text if text.isprintable() and "  " not in text else " ".join(text.split())


def _cut(block: Block, segment: Callable[[str], list[str]]) -> Iterator[tuple[str, int]]:
    if block.heading:
        yield _tidy(block.text)[:MAX_CHARACTERS], block.line
        return
    flat, line, start, end = block.text.replace("\n", " "), block.line, 0, 0
    for part in segment(flat):
        end = flat.index(part, end) + len(part)
        if end < len(flat) and (_PREFIX.fullmatch(flat, start, end) or _IN_NAME.match(flat, end)):
            continue
        if text := _tidy(flat[start:end]):
            for piece in [text] if len(text) <= MAX_CHARACTERS else _PIECE.findall(text):
                yield piece.rstrip(), line
        line += block.text.count("\n", start, end)
        start = end


def is_clean(text: str) -> bool:
    """Whether a sentence is short, whole and free of code."""
    if text.count(" ") >= MAX_DEFINITION_WORDS or len(text) > 500 or _DEBRIS.search(text):
        return False
    if text.count("(") != text.count(")") or text.count('"') % 2:
        return False
    if GLOSSARY_LINE.match(text):
        return text.count(" ") >= 3 and text[-1] not in ":,"
    first = text.lstrip("\"“'‘¿¡«„ ")[:1]
    opens = first.isalpha() and (not first.islower() or bool(_LOWER_CASE_SUBJECT.match(text)))
    whole = opens and text.rstrip("\"”“'’)» ")[-1] in _STOPS
    return whole and text.count(" ") >= MIN_WORDS - 1
