"""The wording of a draft: the documents' own where they define a term, and else no padding."""

import re
from collections.abc import Sequence

from polyseme.corpus.concordance import Passage
from polyseme.corpus.cues import cues_of
from polyseme.corpus.matching import Forms

_LEAST_WORDS, _MOST_WORDS = 3, 90
_LEAST_KEPT = 7  # words
_PADDING = re.compile(
    r"""(?x),?\ (?:and\ |which\ |that\ )?(?:is\ |are\ )?(?:(?:particularly|especially|also|very)\ )?
        (?:(?:often|typically|commonly|usually|frequently|widely)\ (?:used|employed|seen|found)
          |useful\ (?:for|in|when)|(?:essential|crucial)\ (?:for|to|in))\b.*
      |,\ (?:thereby\ |thus\ )?(?:allowing|enabling|ensuring|providing|making|helping|facilitating
          |offering|(?:which|and)\ can\ (?:be|lead|help)|(?:and\ )?(?:it\ )?may\ also)\b.*
      |,\ (?:souvent|généralement|couramment)\ utilis.*"""
)


def definiens(passage: Passage, forms: Forms, language: str) -> tuple[str, bool] | None:
    """What an outright definition says that its term is, and whether it is a formal one.

    `"Object code" means any non-source form` is formal. `A fork is a risk` may be only a remark.
    """
    if not passage.defines:
        return None
    for use in forms.pattern.finditer(passage.text):
        if link := cues_of(language).link(passage.text[use.end() :]):
            text = passage.text[use.end() + link.end() :]
            formal = bool(link["means"]) and passage.marked
            return (text, formal) if _can_stand(text) else None
    is_entry = passage.label and not forms.pattern.search(passage.text)
    return (passage.text, False) if is_entry and _can_stand(passage.text) else None


def _can_stand(text: str) -> bool:
    whole = not text.endswith((":", ",", "?")) and text.count("(") == text.count(")")
    return whole and _LEAST_WORDS <= len(text.split()) <= _MOST_WORDS


def without_subject(text: str, forms: Forms, language: str) -> str:
    """`a pit that …` for `The sump is a pit that …`."""
    cues, use = cues_of(language), forms.pattern.search(text)
    if use and text[: use.start()].strip().lower() in ("", *cues.language.articles):
        link = cues.link(text[use.end() :])
        return text[use.end() + link.end() :] if link else text
    return text


def without_padding(text: str, whole: bool, evidence: str) -> str:
    """A draft less an unfinished clause, or a closing remark on uses that its evidence lacks."""
    for padding in _PADDING.finditer(text):
        start = text[: padding.start()]
        quoted = padding[0].strip(", .").lower() in evidence.lower()
        if (
            len(start.split()) >= _LEAST_KEPT
            and start.count("(") == start.count(")")
            and not quoted
        ):
            return re.sub(r",? (?:and|or)$", "", start)
    return text if whole or "," not in text else text.rpartition(",")[0]


def styled(text: str, models: Sequence[str], evidence: str) -> str:
    """With a capital and a full stop, unless most of some model definitions lack them."""
    text = text.strip().rstrip(".;, ")
    first = text.partition(" ")[0]
    if 2 * sum(model[:1].islower() for model in models) <= len(models):
        text = (
            text[:1].upper() + text[1:]
            if first.replace("'", "").isalpha() and first.islower()
            else text
        )
    elif first[1:] == first[1:].lower() and not re.search(
        rf"[a-z,] {re.escape(first)}\b", evidence
    ):
        text = text[:1].lower() + text[1:]  # which is no name
    return text + "." * (2 * sum(not model.endswith(".") for model in models) <= len(models))
