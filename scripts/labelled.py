"""The labelled drafts of data/, and the words that training may use."""

import random
from collections import defaultdict
from functools import cache
from pathlib import Path

import polyseme
from polyseme.dictionary import read_dictionary
from polyseme.files.tables import Record, read_records
from polyseme.text.words import mentions

DATA = Path(__file__).parent.parent / "data"
CONTEXT_WORDS = 60


def listed(name: str) -> list[str]:
    return (DATA / name).read_text("utf-8").split()


@cache
def _held_out() -> set[str]:
    space, words = polyseme.load().space, set(listed("held-out-words.txt"))
    return words | {word for row, word in enumerate(space.words) if space.base_form(row) in words}


def trainable(word: str) -> bool:
    """Whether a word is neither held out nor an inflection of one that is."""
    return word not in _held_out()


def read_drafts(name: str) -> defaultdict[tuple[str, str], list[Record]]:
    """A file's rows, by their source and word."""
    drafts = defaultdict(list)
    columns = ("word", "pos", "definition", "label", "sense")
    for row in read_records(DATA / name, columns, ("source",)):
        drafts[row["source"] or "english", row["word"]].append(row)
    return drafts


def contexts(words: list[str] | None = None) -> dict[str, str]:
    """The example that each word's `context` labels are for. By default of the ranker's words."""
    words, examples = words or listed("ranker-words.txt")[:CONTEXT_WORDS], defaultdict(set)
    for gloss in read_dictionary():
        if gloss.word in words:
            examples[gloss.word].update(e for e in gloss.examples if mentions(e, gloss.word))
    draw = random.Random(0)
    return {word: draw.choice(sorted(found)) for word, found in examples.items() if found}
