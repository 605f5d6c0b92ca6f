"""The text that the language model reads, in training and in use. It has two tasks.

    define   [computing] "a usage sentence" memory cache buffer; page, noun: a block of memory⏎
    verify   noun: a block of memory = page? yes

Each piece of evidence is optional, and a hidden headword is written `_`. Where the evidence fits no
sense of the word, `none` stands in place of the part of speech. Every token costs time, hence the
terse form.
"""

from collections.abc import Sequence

from polyseme.engine.hub import Pretrained
from polyseme.entries import PARTS_OF_SPEECH
from polyseme.errors import ModelError

NO_SENSE = " none"
YES, NO = " yes", " no"
SEPARATOR, END = ":", "\n"


def plain(text: str) -> str:
    return " ".join(text.replace("_", " ").split())


def evidence(
    word: str | None,
    neighbors: Sequence[str],
    usages: Sequence[str] = (),
    field: str | None = None,
) -> str:
    """The define task, up to the part of speech."""
    parts = [f"[{plain(field)}]"] if field else []
    parts += [f'"{" ".join(usage.split())}"' for usage in usages]
    parts += map(plain, neighbors)
    return "".join(f" {part}" for part in parts) + f"; {'_' if word is None else plain(word)},"


def label(pos: str | None) -> str:
    """The part of speech, which is one token. A dictionary may give none."""
    return f" {pos or 'word'}"


def meaning(text: str) -> str:
    return f" {' '.join(text.split())}"


def verification_prompt(pos: str | None, text: str) -> str:
    """The verify task, up to the headword."""
    return f"{label(pos)}{SEPARATOR}{meaning(text)} ="


def answer(word: str) -> str:
    return f" {plain(word)}?"


def check_base(base: Pretrained) -> None:
    """Refuse a language model that the engine cannot run, or that cannot read these prompts."""
    from polyseme.engine.convert import check_llama

    check_llama(base)
    marks = [*map(label, (*PARTS_OF_SPEECH, None)), NO_SENSE, END]
    ids = [base.tokenizer.encode(mark, add_special_tokens=False).ids for mark in marks]
    if any(len(own) != 1 for own in ids) or not isinstance(base.config.get("bos_token_id"), int):
        raise ModelError(
            f"{base.name} lacks a token to start a text, or single tokens for a line end and for "
            "the parts of speech; choose a model such as SmolLM2"
        )
