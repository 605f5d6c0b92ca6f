"""The dictionary's definitions of a study's words."""

from collections.abc import Iterable, Mapping, Sequence

from polyseme.entries import Gloss
from polyseme.evaluate.study.labels import grouped
from polyseme.text.words import folded

type References = Mapping[str, Sequence[Gloss]]


def find_references(words: Iterable[str], dictionary: Iterable[Gloss]) -> References:
    """Each word's distinct glosses in any letter case, the most used senses first."""
    headwords = grouped(dictionary, lambda gloss: folded(gloss.word))
    references = {}
    for word in words:
        glosses = headwords.get(folded(word), [])
        ranked = sorted(glosses, key=lambda gloss: -gloss.count)
        references[word] = [same[0] for same in grouped(ranked, lambda g: (g.pos, g.text)).values()]
    return references


def format_references(glosses: Sequence[Gloss]) -> str:
    """`NOUN: a club | a flying mammal. VERB: strike.`"""
    return " ".join(
        (f"{pos.upper()}: " if pos else "") + " | ".join(g.text.rstrip(".") for g in group) + "."
        for pos, group in grouped(glosses, lambda gloss: gloss.pos).items()
    )
