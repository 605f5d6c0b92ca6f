"""WordNet's database files, as wndb(5WN) and cntlist(5WN) describe them."""

import os
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from polyseme.entries import Gloss
from polyseme.errors import InputError

MAX_LINE = 1 << 16

_FILES = {"noun": "noun", "verb": "verb", "adj": "adjective", "adv": "adverb"}
_POINTER_FILES = {"n": "noun", "v": "verb", "a": "adj", "s": "adj", "r": "adv"}
_KEY_TYPES = {"n": 1, "v": 2, "a": 3, "r": 4, "s": 5}
_RELATED = {"@", "@i", "&"}  # hypernym, instance hypernym, similar adjective
_TOPIC = ";c"
_POSITION_MARK = re.compile(r"\((?:a|p|ip)\)$")
# Examples open with the first quote outside brackets. One within them is part of the definition,
# as in `strew ("straw" is archaic)`, unless it follows "e.g.".
_DEFINITIONS = re.compile(r'(?:\([^()]*\)|[^"])*')
_BRACKETED_EXAMPLE = re.compile(r'\s?\(e\.g\.,? "[^()]*\)')
_LEAD_IN = re.compile(
    r"(?:[\s;:,(]|\be\.g\.|\bas in\b|\b(?:as|especially) in the (?:phrase|expression)){1,20}$"
)
_JOINT = re.compile(r";(?![^(]{0,500}\))")  # both are bounded, so that a search takes linear time


@dataclass(frozen=True)
class _Synset:
    words: list[tuple[str, str]]
    """Each word with its sense key, up to the lexical id."""
    pointers: list[tuple[str, str, str]]
    """Symbol, file and offset."""
    gloss: str


def find_wordnet() -> Path:
    """The folder that `WNSEARCHDIR` names, or that of Debian's package."""
    folder = Path(os.environ.get("WNSEARCHDIR", "/usr/share/wordnet"))
    if not (folder / "data.noun").is_file():
        raise InputError(
            f"WordNet is not in {folder}; install it (apt-get install wordnet-base) "
            "or pass --dictionary PATH"
        )
    return folder


def read_wordnet(folder: Path, needed: Collection[str] | None = None) -> list[Gloss]:
    """A gloss for each word of each synset, and for each part of it between semicolons.

    With `needed`, some words in lower case, synsets that cannot have one of them are skipped.
    """
    if (folder / "dict").is_dir():  # the layout of Princeton's archive
        folder /= "dict"
    lines = {
        (name, line[: line.find(" ")]): (number, line)
        for name in _FILES
        for number, line in _read_lines(folder / f"data.{name}")
    }

    @cache
    def synset_at(name: str, offset: str) -> _Synset:
        number, line = lines[name, offset]
        try:
            return _parse_synset(line)
        except ValueError, IndexError, KeyError:
            place = f"{folder / f'data.{name}'}, line {number}"
            raise InputError(f"{place}: not a WordNet synset; fetch the file again") from None

    spellings = {word.replace(" ", "_") for word in needed or ()}
    counts = _read_counts(folder / "cntlist.rev")
    glosses = []
    for (name, place), (_, line) in lines.items():
        if needed is not None and spellings.isdisjoint(_fields(line)):
            continue
        synset = synset_at(name, place)
        texts, examples = parse_gloss(synset.gloss)
        concept = f"{name} {place}"
        related = [word for word, _ in synset.words]
        field = None
        for symbol, file, offset in synset.pointers:
            if (file, offset) in lines:
                target = synset_at(file, offset)
                if symbol == _TOPIC:
                    field = target.words[0][0]
                else:
                    related.append(target.words[0][0])
        for word, key in synset.words:
            others = tuple(other for other in related if other != word)
            glosses += [
                Gloss(
                    word, text, _FILES[name], examples, field, others, counts.get(key, 0), concept
                )
                for text in texts
            ]
    return glosses


def parse_gloss(gloss: str) -> tuple[list[str], tuple[str, ...]]:
    """The definitions and the examples in `calm; quiet; "sit; wait"- Smith`."""
    rest = _DEFINITIONS.sub("", gloss, count=1)
    head = gloss[: len(gloss) - len(rest)]
    if re.match(r'"\s*(?:;|$)', rest) and ";" in head:  # an example that lost its opening quote
        head, _, example = head.rpartition(";")
        rest = f'"{example}{rest}'
    head = _BRACKETED_EXAMPLE.sub("", _LEAD_IN.sub("", head) if rest else head)
    examples = [example.strip("; ") for example in re.findall(r'"([^"]+)"', rest)]
    return split_wordings(head), tuple(filter(None, examples))


def split_wordings(definition: str) -> list[str]:
    """The ways of saying one thing that a wordnet joins with semicolons, outside brackets."""
    parts = (part.strip(" ,:") for part in _JOINT.split(definition))
    return list(filter(None, parts))


def _read_lines(path: Path) -> Iterator[tuple[int, str]]:
    if not path.is_file():
        raise InputError(f"{path.parent} has no {path.name}; pass WordNet's folder of data files")
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        for number, line in enumerate(iter(lambda: file.readline(MAX_LINE + 1), ""), 1):
            if len(line) > MAX_LINE:
                raise InputError(
                    f"{path}, line {number}: over {MAX_LINE:,} characters; fetch the file again"
                )
            if line.strip() and not line.startswith(" "):  # the licence is indented
                yield number, line


def _fields(line: str) -> list[str]:
    """All that stands before the gloss, in lower case, with each word apart from its `(p)`."""
    return line.partition("|")[0].lower().replace("(", " ").split()


def _parse_synset(line: str) -> _Synset:
    head, gloss = line.split("|", 1)
    _, lexicon, kind, size, *fields = head.split()
    end = 2 * int(size, 16)
    words = []
    for marked, lexical_id in zip(fields[:end:2], fields[1:end:2], strict=True):
        word = _POSITION_MARK.sub("", marked)
        key = f"{word.lower()}%{_KEY_TYPES[kind]}:{lexicon}:{int(lexical_id, 16):02}"
        words.append((word.replace("_", " "), key))
    pointers = [
        (fields[i], _POINTER_FILES[fields[i + 2]], fields[i + 1])
        for i in range(end + 1, end + 1 + 4 * int(fields[end]), 4)
        if fields[i] in _RELATED or fields[i] == _TOPIC
    ]
    return _Synset(words, pointers, gloss.strip())


def _read_counts(path: Path) -> dict[str, int]:
    # Satellite adjectives differ only in the head word, which is cut here: they share the largest.
    counts: dict[str, int] = {}
    if path.is_file():
        text = path.read_text(encoding="utf-8", errors="replace")
        for key, count in re.findall(r"^(\S+%\d:\d\d:\d\d):\S* \d+ (\d+)", text, re.MULTILINE):
            counts[key] = max(int(count), counts.get(key, 0))
    return counts
