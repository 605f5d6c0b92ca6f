"""Wiktionary's entries as Wiktextract writes them, and kaikki.org publishes them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from polyseme.dictionary.pos import part_of_speech
from polyseme.entries import Gloss
from polyseme.errors import InputError
from polyseme.progress import log
from polyseme.text.words import tidy, tidy_all

_ENGLISH = "en"
_STUB_TAGS = {"form-of", "alt-of", "no-gloss"}
_STUB = re.compile(r"inflection of |(?:plural|past tense|\w+ participle) of \S+$", re.IGNORECASE)
_POINTER = re.compile(
    r"(?!(?:an?|the) )(?:[\w-]+ ){0,2}(?:synonym|spelling|misspelling) of |alternative form of ",
    re.IGNORECASE,
)
_LABEL = re.compile(r"\(([^)]*)\)")


def is_wiktextract(data: Mapping[str, Any]) -> bool:
    """Whether an object is one of Wiktextract's entries or redirects."""
    return not {"senses", "redirect", "redirects"}.isdisjoint(data)


def read_wiktextract(lines: Iterable[tuple[int, Mapping[str, Any]]], source: str) -> list[Gloss]:
    """The senses that have a gloss of their own. Of several languages, English is kept."""
    languages: defaultdict[str, list[Gloss]] = defaultdict(list)
    for line, entry in lines:
        if "senses" not in entry and is_wiktextract(entry):
            continue
        try:
            language = entry.get("lang_code", _ENGLISH)
            glosses = languages[language]
            if language == _ENGLISH or _ENGLISH not in languages:
                glosses += _glosses(entry)
        except AttributeError, KeyError, TypeError:
            raise InputError(
                f"{source}, line {line}: not an entry as Wiktextract writes it; give it a word "
                "and senses with glosses, or use the keys word and definition on every line"
            ) from None
    if glosses := _one_language(languages, source):
        return glosses
    raise InputError(f"{source} has no sense with a gloss; pass a dictionary with definitions")


def _one_language(languages: Mapping[str, list[Gloss]], source: str) -> list[Gloss]:
    # Spellings recur across languages, so a mixture would give `gift` the sense "poison".
    if len(languages) < 2:
        return next(iter(languages.values()), [])
    cause = f"{source} holds words of {len(languages):,} languages"
    remedy = "keep only the lines with the lang_code that you want"
    if _ENGLISH not in languages:
        raise InputError(f"{cause}; {remedy}")
    log.warning(f"{cause}, and only the English ones were read; for another, {remedy}")
    return languages[_ENGLISH]


def _glosses(entry: Mapping[str, Any]) -> Iterator[Gloss]:
    word, pos = tidy(entry["word"]), part_of_speech(entry.get("pos") or "")
    for sense in entry["senses"]:
        path = tidy_all(_listed(sense, "glosses"))  # from the broadest sense to this one
        if not word or not path or _is_stub(sense, path):
            continue
        links = (*_listed(sense, "synonyms"), *_listed(sense, "hypernyms"))
        yield Gloss(
            word=word,
            text=path[-1],
            pos=pos,
            examples=tidy_all(example.get("text", "") for example in _listed(sense, "examples")),
            field=_topic(sense),
            related=tidy_all(link.get("word", "") for link in links),
            concept=next(iter(tidy_all(_listed(sense, "wikidata"))), None),
        )


def _topic(sense: Mapping[str, Any]) -> str | None:
    """The topic that the sense's label names. The list is sorted, and has every broader one too."""
    topics = tidy_all(_listed(sense, "topics"))
    for gloss in reversed(_listed(sense, "raw_glosses")):
        label = f" {_words(found[1])} " if (found := _LABEL.match(gloss)) else ""
        if named := [topic for topic in topics if f" {_words(topic)} " in label]:
            return min(named, key=lambda topic: (label.index(f" {_words(topic)} "), -len(topic)))
    return topics[0] if len(topics) == 1 else None


def _words(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.casefold()))


def _listed(sense: Mapping[str, Any], key: str) -> list[Any]:
    value = sense.get(key) or []
    return value if isinstance(value, list) else [value]


def _is_stub(sense: Mapping[str, Any], path: tuple[str, ...]) -> bool:
    """Whether a sense only points to another word, spelling or form."""
    tagged = not _STUB_TAGS.isdisjoint(_listed(sense, "tags"))
    worded = _STUB.match(path[0]) or _POINTER.match(path[-1])
    return bool(tagged or worded or sense.get("form_of") or sense.get("alt_of"))
