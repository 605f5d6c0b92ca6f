"""Finding a glossary's own terms in its definitions."""

import re
from collections.abc import Iterator

from polyseme.entries import Entry
from polyseme.text.words import FUNCTION_WORDS

MAX_TOKENS = 12
"""A longer term is never linked."""

_TOKEN = re.compile(r"\w+[#+]*|[^\w\s]")
_GAP = re.compile(r"[\s-]+")
_PLURALS = (("ies", "y"), ("s", ""), ("es", ""))


class Links:
    """Every spelling of every term, with the id of its entry."""

    def __init__(self) -> None:
        self._ids: dict[str, str] = {}
        self._longest = 1

    def add(self, entry: Entry, id: str) -> None:
        for spelling in filter(None, (entry.word, *entry.variants, *entry.abbreviations)):
            key = _GAP.sub(" ", spelling)
            if not key.isupper() or len(key) > 4:  # which keeps `US` apart from `us`
                key = key.casefold()
            if key not in FUNCTION_WORDS and len(key) > 1 and key not in self._ids:
                self._ids[key] = id
            self._longest = min(max(self._longest, len(_TOKEN.findall(spelling))), MAX_TOKENS)

    def split(self, text: str, own: str) -> Iterator[tuple[str, str | None]]:
        """A text in pieces. The first mention of each other entry comes with that entry's id."""
        tokens, linked, done = list(_TOKEN.finditer(text)), {own}, 0
        for number, first in enumerate(tokens):
            if first.start() < done:
                continue
            for last in reversed(tokens[number : number + self._longest]):
                if id := self._find(mention := text[first.start() : last.end()]):
                    yield text[done : first.start()], None
                    yield mention, None if id in linked else id
                    linked.add(id)
                    done = last.end()
                    break
        yield text[done:], None

    def _find(self, mention: str) -> str | None:
        key = _GAP.sub(" ", mention)
        if key.casefold() in FUNCTION_WORDS:
            return self._ids.get(key)
        singulars = (key.removesuffix(end) + new for end, new in _PLURALS if key.endswith(end))
        for form in (key, *singulars):
            if id := self._ids.get(form) or self._ids.get(form.casefold()):
                return id
        return None
