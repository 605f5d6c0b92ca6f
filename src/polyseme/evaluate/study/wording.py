"""Normalising definitions for blind judging, so that their style does not reveal the system."""

import re

from polyseme.entries import PARTS_OF_SPEECH
from polyseme.text.words import tidy

_SHOWN = re.compile(rf"\(({'|'.join(PARTS_OF_SPEECH)})\) (.*)", re.DOTALL)
_TOKEN_GAPS = re.compile(r" (?=[,.;:!?)]|'s\b|n't\b|' |'$)|(?<=\() ")
_INFINITIVE = re.compile(r"^(\([^)]*\) )?to (?=\S)")
_VERBS = (
    "act add apply arrange be become break bring carry cause change come cover cut draw engage "
    "express fall fill find furnish get give go grow have hit hold join keep lay leave look lose "
    "make mark move pass pay perform place play prepare produce provide pull put reduce remove "
    "render run send set show speak strike supply take throw travel treat turn undergo use utter "
    "walk work write"
).replace(" ", "|")
_OPENINGS = (
    ("adverb", r"in an? .*\b(manner|way)\b|to (a|an|the|some)\b|(in|at|with|by|from|toward) "),
    ("verb", rf"(\([^)]*\) )?(to|{_VERBS}) "),
    ("noun", r"(\([^)]*\) )?(an?|the|any|\w*thing|someone) "),
    ("adjective", r"\(?of |(\w+ing|\w+ed|\w+ly|not|or|very|capable|able|full|free|without)\b"),
    ("verb", r"\w+ (an?|the|some\w+|one's|or|up|out|off|down|into|with|as) "),
)


def shown(text: str, pos: str | None) -> str:
    """`To make a high - pitched sound .` becomes `(verb) make a high-pitched sound`."""
    text = tidy(text).lower()
    text = _TOKEN_GAPS.sub("", re.sub(r" ([-/]) ", r"\1", text)).rstrip(". ") or text
    pos = pos or guess_pos(text)
    if pos == "verb":  # some dictionaries write the "to", and a system learns its dictionary's way
        text = _INFINITIVE.sub(r"\1", text)
    return f"({pos}) {text}"


def guess_pos(text: str) -> str:
    """The part of speech that a definition's opening words suggest."""
    return next((pos for pos, opening in _OPENINGS if re.match(opening, text)), "noun")


def split_pos(definition: str) -> tuple[str | None, str]:
    """The part of speech in front of a definition, if there is one, and the rest."""
    match = _SHOWN.fullmatch(definition)
    return (match[1], match[2]) if match else (None, definition)
