"""Reading what a system wrote: polyseme's JSONL, or a table of word and definition."""

from collections import defaultdict
from pathlib import Path

from polyseme.dictionary.jsonl import is_jsonl, read_entries
from polyseme.dictionary.table import read_glosses
from polyseme.entries import Definition, Entry
from polyseme.errors import InputError
from polyseme.files.tables import read_text

_REMEDY = "pass the output of define --format jsonl, or a table of word and definition"


def read_outputs(path: str | Path) -> list[Entry]:
    """The entries in a file, in its order. A table gives no confidence, so that is 0."""
    path = Path(path)
    text = read_text(path)
    if not text.strip():
        raise InputError(f"{path} is empty; {_REMEDY}")
    if is_jsonl(path.suffix.lower(), text.lstrip()[:256].encode()):
        return [entry for _, entry, _ in read_entries(text, str(path), _REMEDY)]
    definitions = defaultdict(list)
    for gloss in read_glosses(path, keep_empty=True):
        definitions[gloss.word].append(Definition(gloss.pos, gloss.text, confidence=0.0))
    return [Entry(word, tuple(found)) for word, found in definitions.items()]
