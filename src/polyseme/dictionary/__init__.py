"""Reading dictionaries."""

from pathlib import Path

from polyseme.dictionary.wordnet import find_wordnet, read_wordnet
from polyseme.entries import Gloss


def read_dictionary(path: str | Path | None = None) -> list[Gloss]:
    """The glosses in a WordNet folder or a table; with no path, those of the installed WordNet."""
    path = find_wordnet() if path is None else Path(path)
    if path.is_dir():
        return read_wordnet(path)
    from polyseme.dictionary.table import read_glosses

    return read_glosses(path)
