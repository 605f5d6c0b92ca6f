"""A short name for a collection of documents."""

import re
from collections import Counter
from collections.abc import Mapping
from pathlib import PurePosixPath

from polyseme.corpus.languages import LANGUAGES

_MAX_WORDS, _MAX_CHARACTERS = 8, 80
_FRONT_PAGES = ("index", "readme")
_WORD = re.compile(r"[^\W\d_]{3,}")


def common_title(titles: Mapping[str, str]) -> str | None:
    """From some files' titles: the only one, the front page's, or the word that most share."""
    paths = {PurePosixPath(name): title for name, title in titles.items()}
    top = min((len(path.parts) for path in paths), default=0)
    for path, title in paths.items():
        front = len(path.parts) == top and path.name.lower().partition(".")[0] in _FRONT_PAGES
        short = title.count(" ") < _MAX_WORDS and len(title) <= _MAX_CHARACTERS
        if short and (front or len(paths) == 1):
            return title
    openings = Counter(match[0] for match in map(_WORD.match, titles.values()) if match)
    for word, count in openings.most_common(1):
        plain = any(word.lower() in language.function_words for language in LANGUAGES.values())
        if count > max(2, len(titles) / 2) and not plain:
            return word[:_MAX_CHARACTERS]
    return None
