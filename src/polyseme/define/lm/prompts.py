"""The text that the language model reads, in training and in use. It has two tasks.

    define   [computing] "a usage sentence" memory cache buffer; page, noun: a block of memory⏎
    verify   noun: a block of memory = page? yes

Each piece of evidence is optional, and a hidden headword is written `_`. Where the evidence fits no
sense of the word, `none` stands in place of the part of speech. Every token costs time, hence the
terse form.
"""

from collections.abc import Sequence

NO_SENSE = " none"
YES, NO = " yes", " no"
SEPARATOR, END = ":", "\n"


def _plain(text: str) -> str:
    return " ".join(text.replace("_", " ").split())


def evidence(
    word: str | None,
    neighbors: Sequence[str],
    usages: Sequence[str] = (),
    field: str | None = None,
) -> str:
    """The define task, up to the part of speech."""
    parts = [f"[{_plain(field)}]"] if field else []
    parts += [f'"{" ".join(usage.split())}"' for usage in usages]
    parts += map(_plain, neighbors)
    return "".join(f" {part}" for part in parts) + f"; {'_' if word is None else _plain(word)},"


def label(pos: str | None) -> str:
    """The part of speech, which is one token. A dictionary may give none."""
    return f" {pos or 'word'}"


def meaning(text: str) -> str:
    return f" {' '.join(text.split())}"


def riddle(pos: str | None, text: str) -> str:
    """The verify task, up to the headword."""
    return f"{label(pos)}{SEPARATOR}{meaning(text)} ="


def answer(word: str) -> str:
    return f" {_plain(word)}?"
