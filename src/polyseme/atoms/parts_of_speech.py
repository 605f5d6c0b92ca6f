"""The table from word to part of speech, and the paper's vote on the part of speech of an atom."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from polyseme.entries import PARTS_OF_SPEECH, Gloss, Ints

VOTERS = 20


def dominant_pos(glosses: Iterable[Gloss]) -> dict[str, str]:
    """The commonest part of speech of each headword, in lower case."""
    tallies: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for gloss in glosses:
        if gloss.pos:
            tallies[gloss.word.lower()][gloss.pos] += 1 + gloss.count
    return {word: tally.most_common(1)[0][0] for word, tally in tallies.items()}


def pos_ids(words: Sequence[str], bases: Ints, table: Mapping[str, str]) -> Ints:
    """[word]: an index into PARTS_OF_SPEECH, or -1. An inflection follows its base form."""
    codes = np.full(len(words), -1, np.int8)
    for row, word in enumerate(words):
        pos = table.get(word.lower().replace("_", " "))
        if pos is None and (pos := table.get(words[bases[row]].lower())):
            pos = "verb" if word.endswith(("ed", "ing")) else pos
        if pos:
            codes[row] = PARTS_OF_SPEECH.index(pos)
    return codes


def majority_pos(voters: Ints) -> Ints:
    """[atom]: the majority of the known codes in [atom, voter], or -1 where none is known."""
    tallies = (voters[:, :, None] == np.arange(len(PARTS_OF_SPEECH))).sum(axis=1)
    return np.where(tallies.any(axis=1), tallies.argmax(axis=1), -1).astype(np.int8)


def pos_name(code: int) -> str | None:
    return PARTS_OF_SPEECH[code] if code >= 0 else None
