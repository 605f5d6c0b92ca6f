"""Prose as words, names from code, numbers and a few marks.

Counting, training and a person's query all see text in this one form.
"""

import re
import unicodedata
from itertools import chain

JUNK = "#"
"""Stands for a path, an address or a piece of code."""
QUOTE, POSSESSIVE = '"', "'s"
MARKS = frozenset('#(),:."/')

_MAX_LETTERS = 40
_JOINERS = frozenset("-'_/.&\u200c\u200d")  # Persian and Indic words hold the last two
_STANDS_FOR = {"(": "(", ")": ")", ",": ",", ":": ":", "-": ":", "–": ":", "—": ":"}
_STANDS_FOR |= dict.fromkeys("\"'“”‘„«»*`_", QUOTE)
_RESPELL = str.maketrans({"’": "'", "‐": "-", "‑": "-", "\xad": None, "\u200b": None})
_PLAIN = re.compile(r"([A-Za-z]{1,18}(?:[-_.][A-Za-z]{2,18})?)([,.:]?)")
_CODE = re.compile(r"[=<>{}|\\@$~^]|://|^\W*?(?<![^(\[\"'“])(?:--?|\.*/)\w")
_HASH = re.compile(r"0x.*|(?=.*\d)(?=.*[a-f])[\da-f]{7,}")
_ELIDED = re.compile(
    r"(?i)\W*(?:[cdjlmnst]|(?:jus|lors|puis)?qu|(?:de|a|da|ne|su|que)ll|un|quest)'"
    r"(?=$|\W*[aeiouyhàâéèêîôûœ]|(?-i:[A-Z]))"
)
# Each of these belongs to its word: `.NET`, `__init__`, `C++`, `C#`, `401(k)`.
_PREFIX = re.compile(r"(?<!\.)\.$|_+$")
_SUFFIX = re.compile(r"_+|(?<=[A-Za-z])(?:\+\+|#)|(?<=\d)(?:\(\w\))+")
_CLAUSE = re.compile(r"\d+[a-z]?(?=\(\w\))")
_PAIR = re.compile(r"\w/\w|[A-Z]+/[A-Z\d]{1,2}|[A-Z]{2}/\w+")  # `I/O`, `TCP/IP`, `PL/pgSQL`
_CALL = re.compile(r"(?<=\w)\((?:s|\d\w?)?\)")  # `file(s)`, `open()`, `tar(1)`


def split_tokens(text: str) -> list[str]:
    """`An inode ( index node ) .` for `An inode (index node).`"""
    return list(chain.from_iterable(map(_tokens, text.split())))


def spelled(tokens: list[str]) -> str:
    """Some words as a text has them: `Ohm's law`, `angle d'attaque`."""
    return " ".join(tokens).replace("' ", "'").replace(" 's", "'s").replace(" / ", "/")


def is_word(token: str) -> bool:
    """Whether a token may have a vector. Numbers and names such as `max_size` may not."""
    return "_" not in token and token != POSSESSIVE and any(map(str.isalpha, token))


def _tokens(chunk: str) -> tuple[str, ...]:
    """The tokens of what stands between two spaces."""
    if plain := _PLAIN.fullmatch(chunk):  # most are, and this is far quicker
        return (plain[1], *plain[2])
    chunk = unicodedata.normalize("NFC", chunk.translate(_RESPELL))
    if len(chunk) > 4 * _MAX_LETTERS or _CODE.search(chunk):
        return (JUNK,)
    if len(parts := re.split("—|--", chunk)) > 1 and all(parts):
        return _listed(parts, ",")
    start, end = 0, len(chunk)
    while start < end and not _is_letter(chunk[start]):
        start += 1
    if start == end:
        return _marks(chunk) or (".",)
    if elided := _ELIDED.match(chunk):
        rest = chunk[elided.end() :]
        return (*_marks(chunk[:start]), elided[0][start:], *(_tokens(rest) if rest else ()))
    if clause := _CLAUSE.match(chunk, start):
        end = clause.end()
    elif call := _CALL.search(chunk):
        end = call.start()
    while not _is_letter(chunk[end - 1]):
        end -= 1
    words = _words(chunk[start:end])
    if words == (JUNK,):
        return words
    if len(words) == 1:
        prefix = found[0] if (found := _PREFIX.search(chunk, 0, start)) else ""
        suffix = found[0] if (found := _SUFFIX.match(chunk, end)) else ""
        if (prefix, suffix) != ("_", "_"):  # emphasis in plain text
            words, start, end = (
                (prefix + words[0] + suffix,),
                start - len(prefix),
                end + len(suffix),
            )
    return (*_marks(chunk[:start]), *words, *_marks(_CALL.sub(QUOTE, chunk[end - 1 :])[1:]))


def _is_letter(character: str) -> bool:
    """Unlike `\\w`, this keeps the vowel signs of scripts such as Devanagari."""
    return character.isalnum() or unicodedata.category(character)[0] == "M"


def _marks(punctuation: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(_STANDS_FOR.get(c, ".") for c in punctuation))


def _listed(parts: list[str], mark: str) -> tuple[str, ...]:
    return tuple(token for part in parts for token in (mark, *_tokens(part)))[1:]


def _words(word: str) -> tuple[str, ...]:
    if word.endswith(POSSESSIVE):
        return (*_tokens(word.removesuffix(POSSESSIVE)), POSSESSIVE)
    if word.lower() in ("e.g", "i.e"):
        return (word.replace(".", ""),)
    if "/" in word and not _PAIR.fullmatch(word):
        return _listed(word.split("/"), "/") if word.count("/") == 1 else (JUNK,)
    if len(word) > _MAX_LETTERS or ".." in word or _HASH.fullmatch(word):
        return (JUNK,)
    return (word if word.isalnum() or all(c in _JOINERS or _is_letter(c) for c in word) else JUNK,)
