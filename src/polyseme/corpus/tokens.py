"""Prose as lower-case words and a few marks, with a space between them.

Counting, training, the index and a person's query all see text in this one form.
"""

import re
import unicodedata
from functools import lru_cache

JUNK = "#"
"""Stands for a number, a path, an address or a piece of code."""
MARKS = frozenset("#(),:.")

_MAX_LETTERS = 40
_JOINERS = frozenset("-'_/\u200c\u200d")  # Persian and Indic words hold the last two
_STANDS_FOR = {"(": "(", ")": ")", ",": ",", ":": ":", "-": ":", "–": ":", "—": ":"}
_SILENT = frozenset("\"'“”‘„«»*`_")
_CODE = re.compile(r"[=<>{}|\\@$~^]|^--?\w|^[./]+\w|\w\(")
_NUMBER = re.compile(r"\d+[a-z]{0,3}|\d+-[a-z]{3,}|0x.*|(?=.*\d)[\da-f]{4,}|.*\d{4}.*")
_RESPELL = str.maketrans({"’": "'", "‐": "-", "‑": "-", "\xad": None, "\u200b": None})


def tokenized(text: str) -> str:
    """`an inode ( index node ) has # bytes .` for `An inode (index node) has 256 bytes.`"""
    return " ".join(map(_tokens, text.split()))


def is_word(token: str) -> bool:
    """Whether a token may have a vector. Names from code, such as `max_size`, may not."""
    return token not in MARKS and "_" not in token


@lru_cache(maxsize=1 << 16)
def _tokens(chunk: str) -> str:
    """The tokens of what stands between two spaces."""
    chunk = unicodedata.normalize("NFC", chunk.lower().translate(_RESPELL))
    if _CODE.search(chunk := chunk.replace("(s)", "")):
        return JUNK
    if len(parts := re.split("—|--", chunk)) > 1 and all(parts):
        return " , ".join(map(_tokens, parts))
    start, end = 0, len(chunk)
    while start < end and not _is_letter(chunk[start]):
        start += 1
    while start < end and not _is_letter(chunk[end - 1]):
        end -= 1
    word = _word(chunk[start:end]) if start < end else ""
    return " ".join(filter(None, (_mark(chunk[:start]), word, _mark(chunk[end:])))) or "."


def _is_letter(character: str) -> bool:
    """Unlike `\\w`, this keeps the vowel signs of scripts such as Devanagari."""
    return character.isalnum() or unicodedata.category(character)[0] == "M"


def _mark(punctuation: str) -> str:
    marks = (_STANDS_FOR.get(c, ".") for c in punctuation if c not in _SILENT)
    return " ".join(dict.fromkeys(marks))


def _word(word: str) -> str:
    word = word.removesuffix("'s")
    if word in ("e.g", "i.e"):
        return word.replace(".", "")
    if len(word) > _MAX_LETTERS or word.count("/") > 1 or not any(map(str.isalpha, word)):
        return JUNK
    if not word.isalnum() and not all(c in _JOINERS or _is_letter(c) for c in word):
        return JUNK
    if "/" in word and len(word) > len("i/o"):
        return " , ".join(map(_word, word.split("/")))
    return JUNK if len(word) > 1 and _NUMBER.fullmatch(word) else word
