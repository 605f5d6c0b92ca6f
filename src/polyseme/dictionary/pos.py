"""The ways in which dictionaries spell a part of speech."""

import re
import unicodedata
from functools import lru_cache

_POS_SPELLINGS = {
    "noun": "n nn nns nnp nnps noun nouns propn name",
    "verb": "v vb vbd vbg vbn vbp vbz vi vt verb verbs",
    "adjective": "a s j jj jjr jjs adj adjective adjectives",
    "adverb": "r rb rbr rbs adv adverb adverbs",
    None: "abbr abbreviation adp article conj conjunction det determiner exclamation idiom interj "
    "interjection intj none null num numeral other particle phrase prefix prep preposition pron "
    "pronoun suffix unknown",
}
_POS = {spelling: pos for pos, all_of in _POS_SPELLINGS.items() for spelling in all_of.split()}
_QUALIFIERS = {
    "pl",
    "plur",
    "plural",
    "sing",
    "singular",
    "prop",
    "tr",
    "intr",
    "imp",
    "pr",
    "fem",
    "masc",
}


@lru_cache(maxsize=256)
def part_of_speech(spelling: str) -> str | None:
    """The one of PARTS_OF_SPEECH that `n.`, `ADJ`, `v. t.` or `proper noun` stands for."""
    return next((_POS[part] for part in _parts(spelling) if part in _POS), None)


def is_pos(cell: str) -> bool:
    """Whether a cell could stand in a column of parts of speech, where a blank is allowed."""
    parts = _parts(cell)
    if len(parts) > 4:
        return False
    if all(part in _POS or part in _QUALIFIERS or len(part) == 1 for part in parts):
        return not parts or any(part in _POS or part in _QUALIFIERS for part in parts)
    return len(parts) <= 3 and any(_POS.get(part) == part for part in parts)  # "mass noun"


def _parts(spelling: str) -> list[str]:
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", spelling).lower())
