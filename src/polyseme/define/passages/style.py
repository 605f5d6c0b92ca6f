"""House style: a few of a dictionary's entries, which the model is shown as examples."""

import json
from collections.abc import Iterable
from pathlib import Path

from polyseme.entries import Gloss
from polyseme.files.stored import reading
from polyseme.files.writing import write_file

EXAMPLES = 5
_LONGEST = 60  # words
_FILE = "style.json"


def typical(glosses: Iterable[Gloss]) -> tuple[Gloss, ...]:
    """Entries from the middle of the range of lengths, one for a word."""
    short = {g.word: g for g in glosses if 0 < len(g.text.split()) <= _LONGEST}
    ordered = sorted(short.values(), key=lambda gloss: (len(gloss.text), gloss.word))
    margin = max(len(ordered) - EXAMPLES, 0) // 4
    middle = ordered[margin : len(ordered) - margin]
    count = min(EXAMPLES, len(middle))
    chosen = (middle[place * len(middle) // count] for place in range(count))
    return tuple(Gloss(gloss.word, " ".join(gloss.text.split()), gloss.pos) for gloss in chosen)


def write_style(folder: Path, style: Iterable[Gloss]) -> None:
    entries = [{"word": gloss.word, "text": gloss.text, "pos": gloss.pos} for gloss in style]
    write_file(folder / _FILE, json.dumps(entries, ensure_ascii=False, indent=2) + "\n")


def read_style(folder: Path) -> tuple[Gloss, ...]:
    with reading(folder):
        entries = json.loads((folder / _FILE).read_bytes())
        return tuple(Gloss(e["word"].strip(), e["text"].strip(), e["pos"]) for e in entries)
