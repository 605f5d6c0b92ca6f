"""The languages that a corpus may be in: telling which, their function words and base forms."""

import tomllib
from collections import Counter
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from polyseme.text.words import FUNCTION_WORDS

UNDETERMINED = "und"
_MIN_SHARE = 0.15
"""Function words are about 0.4 of a language's prose, and up to 0.1 of its neighbours'."""
_FOREIGN_SHARE = 0.03
_MIN_WORDS = 10


@dataclass(frozen=True)
class Language:
    tag: str
    definite: frozenset[str] = frozenset()
    indefinite: frozenset[str] = frozenset()
    function_words: frozenset[str] = frozenset()
    """In lower case. An elided one, such as `l'`, is there with and without its apostrophe."""

    @property
    def articles(self) -> frozenset[str]:
        return self.definite | self.indefinite

    def lemma(self, word: str) -> str:
        """The form under which a dictionary would list a word, in lower case."""
        if self.tag not in LANGUAGES:
            return word.lower()
        import simplemma

        return simplemma.lemmatize(word, lang=self.tag).lower()


def _language(tag: str, table: dict[str, Any]) -> Language:
    def words(name: str) -> frozenset[str]:
        listed = table[name].split()
        return frozenset({*listed, *(word.rstrip("'") for word in listed)})

    definite, indefinite = words("definite"), words("indefinite")
    others = FUNCTION_WORDS if tag == "en" else words("function_words")
    return Language(tag, definite, indefinite, others | definite | indefinite)


_TABLES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
LANGUAGES = {tag: _language(tag, table) for tag, table in _TABLES.items()}
_SPOKEN_IN = {
    word: [tag for tag, language in LANGUAGES.items() if word in language.function_words]
    for word in frozenset().union(*(language.function_words for language in LANGUAGES.values()))
    if len(word) > 1
}


def language_of(tag: str) -> Language:
    """The language of a tag such as `pt-BR`. One that we do not know has no words."""
    primary = tag.partition("-")[0].lower()
    return LANGUAGES.get(primary) or Language(primary)


def detect(text: str) -> str | None:
    """The tag of a text's language, `und` for one that we do not know, or None if in doubt."""
    words = text.lower().replace("’", "'").replace("'", "' ").split()
    hits = Counter(chain.from_iterable(filter(None, map(_SPOKEN_IN.get, words))))
    best, total = max(LANGUAGES, key=hits.__getitem__), len(words)
    if hits[best] > _MIN_SHARE * total:
        return best
    return UNDETERMINED if total >= _MIN_WORDS and hits[best] < _FOREIGN_SHARE * total else None
