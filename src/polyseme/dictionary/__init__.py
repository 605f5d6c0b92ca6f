"""Reading dictionaries."""

from collections.abc import Sequence
from pathlib import Path

from polyseme.dictionary.files import read_file
from polyseme.dictionary.lmf import read_lexicon
from polyseme.dictionary.reviews import is_review, read_review
from polyseme.dictionary.wordnet import find_wordnet, read_wordnet
from polyseme.entries import Gloss

Source = str | Path
"""A WordNet folder, a table, a workbook, JSON Lines, WN-LMF, a review, or `wn:` and a lexicon."""


def read_dictionary(sources: Source | Sequence[Source] | None = None) -> list[Gloss]:
    """The glosses of one source or several; with none, those of the installed WordNet.

    When sources are combined, the first gloss with a given word, part of speech and text is kept.
    """
    if isinstance(sources, str | Path):
        return _read(sources)
    if not sources:
        return read_wordnet(find_wordnet())
    if len(sources) == 1:
        return _read(sources[0])
    distinct: dict[tuple[str, str | None, str], Gloss] = {}
    for source in sources:
        for gloss in _read(source):
            distinct.setdefault((gloss.word, gloss.pos, gloss.text), gloss)
    return list(distinct.values())


def _read(source: Source) -> list[Gloss]:
    if str(source).startswith("wn:"):
        return read_lexicon(str(source).removeprefix("wn:"))
    path = Path(source).expanduser()
    if is_review(path):
        return read_review(path)
    return read_wordnet(path) if path.is_dir() else read_file(path)
