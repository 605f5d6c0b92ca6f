"""Reading dictionaries."""

from collections.abc import Collection, Sequence
from pathlib import Path

from polyseme.dictionary.files import read_file
from polyseme.dictionary.lmf import read_lexicon
from polyseme.dictionary.reviews import is_review, read_review
from polyseme.dictionary.wordnet import find_wordnet, read_wordnet
from polyseme.entries import Gloss
from polyseme.text.words import folded

type Source = str | Path
"""A WordNet folder, a table, a workbook, JSON Lines, WN-LMF, TBX, a review, or `wn:LEXICON`."""


def read_dictionary(
    sources: Source | Sequence[Source] | None = None, words: Collection[str] | None = None
) -> list[Gloss]:
    """The glosses of one source or several; with none, those of the installed WordNet.

    When sources are combined, the first gloss with a given word, part of speech and text is kept.
    `words` keeps only their glosses, in any letter case, and spares reading most of WordNet.
    """
    wanted = None if words is None else frozenset(map(folded, words))
    if isinstance(sources, str | Path):
        return _read(sources, wanted)
    if not sources:
        return _read(find_wordnet(), wanted)
    if len(sources) == 1:
        return _read(sources[0], wanted)
    distinct: dict[tuple[str, str | None, str], Gloss] = {}
    for source in sources:
        for gloss in _read(source, wanted):
            distinct.setdefault((gloss.word, gloss.pos, gloss.text), gloss)
    return list(distinct.values())


def _read(source: Source, wanted: frozenset[str] | None) -> list[Gloss]:
    path = Path(source).expanduser()
    if str(source).startswith("wn:"):
        glosses = read_lexicon(str(source).removeprefix("wn:"))
    elif is_review(path):
        glosses = read_review(path)
    else:
        glosses = read_wordnet(path, wanted) if path.is_dir() else read_file(path)
    return glosses if wanted is None else [g for g in glosses if folded(g.word) in wanted]
