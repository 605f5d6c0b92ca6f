"""What the stages need to know about the spelling of English words."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

_TOKEN = re.compile(r"[^\s!-&(-,./:-@\[-^`{-~]+|\S")  # runs of anything but ASCII punctuation
_ENDING = re.compile(r"(?:(?<=(.))\1)?(?:ings?|i?e[sd]|[ey]|(?<![su])s)$")  # of an inflection

FUNCTION_WORDS = frozenset(
    """
    a about above across after against all along also although am among an and another any anyone
    anything are around as at be because been before being between both but by can could did do
    does doing during e each eg either especially etc even ever every for from g had has have having
    he her here hers him his how i ie if in into is it its itself may me might more most much must
    my neither no nor not of off often on one one's oneself only onto or other others our out over
    own per s shall she should since so some somebody someone someone's something sometimes such
    than that the their them themselves then there these they this those though through to too
    toward towards typically until up upon us used usually very via was we were what when where
    whether which while who whom whose why will with within without would you your
    """.split()  # noqa: SIM905
)


def clean(word: str) -> str:
    """A word with composed accents and no surrounding space."""
    return unicodedata.normalize("NFC", word.strip())


def tidy(text: str) -> str:
    """Text on one line, with single spaces and composed accents."""
    return clean(" ".join(text.split()))


def tidy_all(texts: Iterable[str]) -> tuple[str, ...]:
    """The distinct tidied texts that are not blank, in their order."""
    return tuple(dict.fromkeys(filter(None, map(tidy, texts))))


def folded(word: str) -> str:
    """A key that a headword shares with its spellings in another case or with underscores."""
    return " ".join(word.casefold().replace("_", " ").split())


def tokenize(text: str) -> list[str]:
    """Lower-case words and punctuation marks. Hyphens and apostrophes stay inside their word."""
    return _TOKEN.findall(clean(text).lower())


def content_words(text: str) -> list[str]:
    """The tokens of a text that are neither function words nor punctuation."""
    return [t for t in tokenize(text) if t not in FUNCTION_WORDS and t[0].isalnum()]


@lru_cache(maxsize=1 << 17)
def lemma(word: str) -> str:
    """The form under which a dictionary would list a word, in lower case."""
    import simplemma

    return simplemma.lemmatize(word.lower(), lang="en").lower()


@lru_cache(maxsize=1 << 17)
def stem(word: str) -> str:
    """A key that a word shares with its regular inflections and close derivatives."""
    from Stemmer import Stemmer

    return Stemmer("english", 0).stemWord(word.lower())  # one cannot be shared between threads


def mentions(text: str, word: str) -> bool:
    """Whether a text uses a word, an inflection or a derivative of it, which makes it circular.

    The word that it comes from does not count: an officer is "a person who holds an office".
    """
    wanted, found = (re.findall(r"[^\W_]+", each.lower()) for each in (word, text))
    starts = range(len(found) - len(wanted) + 1) if wanted else ()
    return any(all(map(_is_form, found[start:], wanted, strict=False)) for start in starts)


def _is_form(token: str, word: str) -> bool:
    if stem(token) != stem(word):
        return False
    # An adverb's root says nothing new: "in a quick manner".
    return word.endswith("ly") or len(_ENDING.sub("", token)) >= len(_ENDING.sub("", word))
