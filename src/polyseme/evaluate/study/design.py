"""Deciding what a study holds: its words, its systems' outputs and its control."""

import hashlib
import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

from polyseme.dictionary import word_list
from polyseme.entries import Definition, Entry
from polyseme.errors import InputError
from polyseme.evaluate.study.columns import KEY_COLUMNS, parse_count, parse_output
from polyseme.evaluate.study.labels import Output, grouped
from polyseme.evaluate.study.wording import shown, split_pos
from polyseme.files.tables import column_name, find_records, read_records, read_rows
from polyseme.text.words import clean, folded

CONTROL_WORDS = 20
"""The control is judged on at least this many words, if it has them."""

# With no digits and no vowels, a spreadsheet takes no id for a number, a date or a truth value.
_ID_LETTERS = "bcdfghjkmnpqrstvwxz"
_ID_LENGTH = 5

type Words = Mapping[str, int | None]
"""Words, each with its number of senses where that is known."""


def read_words(path: Path, where: Mapping[str, str] | None = None) -> Words:
    """The words of a table whose cells match `where`, or those of a plain list."""
    wanted = {column_name(name): value.casefold() for name, value in (where or {}).items()}
    rows = read_rows(path)
    # In a plain list, "word" is a header only on the first line.
    plain = all(len(row.cells) == 1 for row in rows)
    records = find_records(rows, ("word", *wanted), ("senses_total",))
    words: Words
    if plain and not wanted and rows and rows[0].cells[0].casefold() != "word":
        words = dict.fromkeys(word_list.read_words(path))
    elif records is None:
        raise InputError(f"{path} has no header; it needs: {', '.join(('word', *wanted))}")
    else:
        words = {
            clean(record["word"]): parse_count(path, record, "senses_total", least=1)
            for record in records
            if record["word"] and all(record[c].casefold() == v for c, v in wanted.items())
        }
    if not words:
        raise InputError(f"no word is selected from {path}; check the file and --where")
    return words


def read_control(path: Path, system: str | None = None) -> list[Output]:
    """One system's outputs in a label table, once each however many judges saw them."""
    records = read_records(path, ("system", "word", "definition"), (*KEY_COLUMNS, "judge"))
    systems = grouped(records, lambda record: record["system"])
    if system is None and len(systems) == 1:
        [system] = systems
    if system not in systems:
        raise InputError(
            f"name the control as SYSTEM={path}, with one of its systems: {', '.join(systems)}"
        )
    outputs = []
    for of_word in grouped(systems[system], lambda record: record["word"]).values():
        fullest = max(grouped(of_word, lambda record: record["judge"]).values(), key=len)
        outputs += [parse_output(path, record) for record in fullest]
    return outputs


def make_key(
    systems: Mapping[str, Sequence[Entry]],
    words: Words | None = None,
    control: Sequence[Output] = (),
    seed: int = 0,
) -> list[Output]:
    """Every output to be judged, with its id, and every word that a system left unanswered.

    Without `words`, the study has each word that any system was asked.
    """
    if words is None:
        words = {clean(e.word): None for entries in systems.values() for e in entries if e.word}
    if control and control[0].system in systems:
        raise InputError(f"the control is named {control[0].system} too; use NAME=PATH to rename")
    outputs = [
        output for name, entries in systems.items() for output in _outputs(name, entries, words)
    ]
    outputs += _control_outputs(control, words, seed)
    totals = {output.word: output.senses_total for output in control}
    totals |= {word: total for word, total in words.items() if total}
    ids = _ids({(output.word, output.definition) for output in outputs if output.definition})
    return [
        replace(o, id=ids.get((o.word, o.definition), ""), senses_total=totals.get(o.word))
        for o in outputs
    ]


def _outputs(system: str, entries: Sequence[Entry], words: Words) -> Iterator[Output]:
    spellings = {folded(word): word for word in words} | {word: word for word in words}
    answers: dict[str, list[Definition]] = {}
    for entry in entries:
        asked = clean(entry.word or "")
        if word := spellings.get(asked) or spellings.get(folded(asked)):
            answers.setdefault(word, [d for d in entry.definitions if d.text.strip()])
    if not any(answers.values()):
        raise InputError(f"{system} defines none of the study's words; check its file and --words")
    # A system that has no confidences gives the same figure everywhere.
    rated = len({d.confidence for definitions in answers.values() for d in definitions}) > 1
    for word in words:
        if not answers.get(word):
            yield Output(system, word)
        for rank, definition in enumerate(answers.get(word, ()), 1):
            stated, text = split_pos(definition.text)
            pos = definition.pos or stated
            yield Output(
                system,
                word,
                shown(text, pos),
                atom=definition.atoms[0] if definition.atoms else None,
                weight=definition.weight if definition.atoms else None,
                pos=pos,
                confidence=definition.confidence if rated else None,
                rank=rank,
            )


def _control_outputs(control: Sequence[Output], words: Words, seed: int) -> Iterator[Output]:
    own = {output.word for output in control}
    chosen = own.intersection(words)
    others = sorted(own - chosen)
    random.Random(seed).shuffle(others)
    chosen.update(others[: max(0, CONTROL_WORDS - len(chosen))])
    for output in control:
        if output.word in chosen:
            pos, text = split_pos(output.definition)
            yield replace(output, definition=shown(text, pos or output.pos) if text else "")


def _ids(rows: set[tuple[str, str]]) -> dict[tuple[str, str], str]:
    """Ids come from a row's content, so another study's sheet is not joined to wrong rows."""
    taken: dict[str, tuple[str, str]] = {}
    for word, definition in sorted(rows):
        for attempt in count():
            digest = hashlib.sha256(f"{attempt}\n{word}\n{definition}".encode()).digest()
            name = "".join(_ID_LETTERS[byte % len(_ID_LETTERS)] for byte in digest[:_ID_LENGTH])
            if name not in taken:
                taken[name] = (word, definition)
                break
    return {row: name for name, row in taken.items()}
