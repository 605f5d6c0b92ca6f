"""Usage labels: whether a definition is of a slur or of a vulgar sense."""

import re
from dataclasses import replace

from polyseme.atoms.screen import CRUDE, TWO_SIDED, seed_kind
from polyseme.atoms.space import Space
from polyseme.entries import Definition, UsageLabel
from polyseme.text.words import content_words

_NAME = r"\b(?:\w+ ){0,2}(?:terms?|names?|words?|slang) for\b"
_SAYS_SLUR = re.compile(rf"\b(?:offensive|derogatory|disparaging|pejorative) {_NAME}|\bslur for\b")
_SAYS_VULGAR = re.compile(rf"\b(?:obscene|vulgar) {_NAME}")
_PERSON = re.compile(
    r"\b(?:persons?|people|someone|somebody|(?:wo)?m[ae]n|girl|boy|child|homosexual|lesbian)\b(?!')"
)
_GROUP = re.compile(r"\b(?:descent|origin|ancestry|race|skin|effeminate)\b")


def labelled(space: Space, word: str | None, definition: Definition) -> Definition:
    """A definition with the usage label that it needs, if any."""
    row = space.find(word or "")
    kind = seed_kind(word or "") if row is None else space.screen.kind(row)
    if row is not None and not kind and space.screen.is_itself(row):
        kind = "also_vulgar"  # a compound, such as "clusterfuck"
    return replace(definition, usage_label=_usage_label(kind, definition))


def _usage_label(kind: str | None, definition: Definition) -> UsageLabel | None:
    """The label of one sense of a word, whose `kind` names the list of seeds that it belongs to."""
    text = definition.text.lower()
    if kind == "slurs" or _SAYS_SLUR.search(text):
        return "offensive"
    if kind == "vulgar" or _SAYS_VULGAR.search(text):
        return "vulgar"
    # Where a word has plain senses too, the slur names a person, and the vulgar one sex or a fool.
    said = set(map(seed_kind, content_words(text)))
    person = bool(_PERSON.search(" ".join(text.split()[:5])))
    crude = sum(seed_kind(near) in (*CRUDE, *TWO_SIDED) for near in definition.neighbors)
    crude_evidence = 2 * crude > len(definition.neighbors)
    match kind:
        case "also_slurs" if person or crude_evidence:
            return "offensive"
        case "rarely_slurs" if person and ("people" in said or _GROUP.search(text)):
            return "offensive"
        case "also_vulgar" if person or crude_evidence or "sexual" in said:
            return "vulgar"
        case "rarely_vulgar" if "sexual" in said:
            return "vulgar"
    return None
