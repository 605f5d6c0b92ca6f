"""Which spellings are forms of one term: plurals, hyphenations and changes of case."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import cache

from polyseme.corpus.grammar import grammar_of, swap_endings
from polyseme.corpus.languages import LANGUAGES, Language

MAX_ACRONYM = 4
"""Letters. A longer word in capitals may be just a word in capitals."""
_NO_UMLAUTS = str.maketrans("äöü", "aou")
_ORDINARY = 3e-6
"""Any reader knows a word that is this frequent."""


def frequency(word: str, language: Language) -> float:
    """A lower-case word's share of general text in the language."""
    return _frequencies(language.tag).get(word, 0)


@cache
def _frequencies(tag: str) -> Mapping[str, float]:
    from wordfreq import get_frequency_dict

    return get_frequency_dict(tag) if tag in LANGUAGES else {}


def is_ordinary(word: str, language: Language) -> bool:
    known = is_known(word, language) and frequency(word, language) > _ORDINARY
    return known or word in language.function_words


def is_known(word: str, language: Language) -> bool:
    """Whether a word is in the language's dictionary. Jargon is not."""
    words = _dictionary(language.tag)
    return bool(words.get(word) or words.get(word.lower() if word.istitle() else word.title()))


@cache
def _dictionary(tag: str) -> Mapping[str, str]:
    """The one that `Language.lemma` uses, which is several times quicker to ask directly."""
    from simplemma.strategies.dictionaries.dictionary_factory import DEFAULT_DICTIONARY_FACTORY

    return DEFAULT_DICTIONARY_FACTORY.get_dictionary(tag) if tag in LANGUAGES else {}


def possible_singulars(word: str, language: Language) -> list[str]:
    """What a word would be the plural of, if it were one."""
    if word.endswith("ss") and not grammar_of(language).capital_nouns:
        return []
    return [form for form in swap_endings(word, grammar_of(language).plurals) if len(form) > 1]


def find_singulars(counts: Counter[str], language: Language) -> dict[str, str]:
    """The singular of each plural among some lower-case words, and the parts of hyphenated ones."""
    singulars = {}
    capitals = grammar_of(language).capital_nouns
    for word, count in counts.items():
        options = possible_singulars(word, language)
        if not (options or capitals) or word in language.function_words or not word.isalpha():
            continue
        if is_known(word, language):
            lemma = language.lemma(word.capitalize() if capitals else word).lower()
            if lemma == word:
                continue
            if capitals and lemma.translate(_NO_UMLAUTS) in (
                form.translate(_NO_UMLAUTS) for form in (word, *options)
            ):
                options = [lemma]
            # The corpus knows best: simplemma has `fixe` for `fixes`, and `leave` for `leaves`.
            elif lemma not in options:
                options = [form for form in options if language.lemma(form).lower() == lemma]
            elif not word.endswith(("s", "x")) and language.tag == "en":
                options = [lemma] if 20 * counts[lemma] >= count else []  # `data` is not `datum`
            else:
                options = [lemma, *(f for f in options if len(f) > 2 and not counts[lemma])]
        else:  # jargon, whose singular must be in use
            options = [form for form in options if 20 * counts[form] >= count and len(form) > 2]
        if options := [form for form in options if form not in language.function_words]:
            singulars[word] = max(options, key=counts.__getitem__)
    return {word: singular for word, singular in singulars.items() if singular not in singulars}


def term_key(tokens: Iterable[str], singular: Callable[[str], str]) -> str:
    """What the forms of a term share: `foreigndatawrapper` for `Foreign-data wrappers`."""
    return "".join(_token_key(token, singular) for token in tokens)


def _token_key(token: str, singular: Callable[[str], str]) -> str:
    if token.endswith("s") and len(token) > 2 and token[:-1].isupper():  # `PLCs`
        return token[:-1].lower()
    parts = token.lower().split("-")
    if parts[0] == "re" and len(parts) > 1:  # `re-sign` is not `resign`
        parts[0] = "re-"
    return "".join(parts if token.isupper() else map(singular, parts))
