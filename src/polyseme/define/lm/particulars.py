"""Names that the small model makes up: it has a dictionary's manner, but not its facts."""

import re
from collections.abc import Callable

from polyseme.text.words import content_words

MIN_NAME_COSINE = 0.3
"""The vectors bear out a name that lies this near to the word or to its lead."""
_LEAST_LEFT = 2  # content words
_NAME = r"[A-Z][a-z][\w'-]*"
_RANK = r"(?:sub|super)?(?:family|genus|genera|order|class|phylum|species)"
_REGION = r"(?:(?:north|south|east|west|central|tropical|temperate)\w* )*"
_PLACE = rf"(?:the )?{_REGION}{_NAME}(?: {_NAME})*"
_TAXON = re.compile(rf" (?:of|in|from|belonging to|constituting) the {_RANK} {_NAME}")
_ORIGIN = re.compile(
    rf" (?:(?:that is |which is )?(?:native|found|common|grown|living) )?(?:of|in|to|from) "
    rf"{_PLACE}(?:(?: and| or|,) {_PLACE})*(?= having| with| that| used|;|$)"
)


def without_particulars(text: str, borne_out: Callable[[str], bool]) -> str:
    """A definition less its taxon, and any origin that nothing bears out, if enough is left."""
    if len(content_words(shorter := _TAXON.sub("", text))) >= _LEAST_LEFT:
        text = shorter
    shorter = _ORIGIN.sub(lambda found: "" if invented(found[0], borne_out) else found[0], text)
    return shorter if len(content_words(shorter)) > _LEAST_LEFT else text


def invented(text: str, borne_out: Callable[[str], bool]) -> bool:
    """Whether a text has names after its first word, and none of them is borne out."""
    names = re.findall(rf"(?<= ){_NAME}", text)
    return bool(names) and not any(map(borne_out, names))
