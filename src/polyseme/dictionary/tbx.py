"""Termbases in TBX 2008 (`<martif>`) or version 3 (`<tbx>`), in the DCA or the DCT style."""

from collections import defaultdict
from collections.abc import Iterator
from typing import IO, Any

from polyseme.dictionary.table import to_glosses
from polyseme.dictionary.xml import local_name, read_elements, text_of
from polyseme.entries import Gloss
from polyseme.errors import InputError
from polyseme.files.tables import Record
from polyseme.progress import log

ROOTS = ("martif", "tbx")
MAX_GLOSSES = 1000
"""Of one concept in one language. Each lists all of the concept's terms."""

_CONCEPT = ("termEntry", "conceptEntry")
_LANGUAGE = ("langSet", "langSec")
_TERM = ("tig", "ntig", "termSec")
_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"

type _Data = defaultdict[str, list[str]]


def read_tbx(file: IO[bytes], source: str) -> list[Gloss]:
    """A gloss for each term and definition. Of several languages, the file's own is read."""
    languages: defaultdict[str, list[Record]] = defaultdict(list)
    own = ""
    for concept in read_elements(file, source, _CONCEPT):
        own = _language(concept.getroottree().getroot())
        for section in _children(concept, _LANGUAGE):
            languages[_language(section) or own] += _records(concept, section, source)
    if not languages:
        raise InputError(f"{source} has no terms; export the termbase again")
    defined = [tag for tag, found in languages.items() if any(r["definition"] for r in found)]
    chosen = own if own in defined else next(iter(defined or languages))
    if len(languages) > 1:
        log.warning(
            f"{source} holds terms of {len(languages):,} languages, and only those in {chosen!r} "
            "were read; for another, name it in the xml:lang of the file's first element"
        )
    return to_glosses(languages[chosen], source)


def _records(concept: Any, section: Any, source: str) -> Iterator[Record]:
    """What is said of a term outranks what is said of its language, and then of its concept."""
    language, groups = _language(section), _children(section, _TERM)
    shared = _data(concept, language) | _data(section, language)
    if len(groups) * max(1, len(shared["definition"])) > MAX_GLOSSES:
        raise InputError(
            f"{source}, line {section.sourceline}: a concept has over {MAX_GLOSSES:,} pairs "
            "of term and definition; give each meaning its own"
        )
    terms = [shared | _data(group, language) for group in groups]
    spellings = ["".join(data["term"][:1]) for data in terms]
    for group, data, word in zip(groups, terms, spellings, strict=True):
        cells = {
            "word": word,
            "pos": "".join(data["partOfSpeech"][:1]),
            "example": "\n".join(data["context"]),
            "field": "".join(data["subjectField"][:1]),
            "related": "\n".join(other for other in spellings if other != word),
            "concept_id": concept.get("id", ""),
        }
        for text in (data["definition"] or [""]) if word else []:
            yield Record(group.sourceline, cells | {"definition": text})


def _data(level: Any, language: str) -> _Data:
    """The texts of each data category at one level, leaving out the levels below it."""
    found: _Data = defaultdict(list)
    for child in level.iterchildren("*"):
        name = local_name(child)
        if name.endswith("Grp"):
            for category, texts in _data(child, language).items():
                found[category] += texts
        elif name in _LANGUAGE + _TERM or _language(child) not in ("", language):
            continue
        elif text := text_of(child):
            found[name if name == "term" else child.get("type", name)].append(text)
    return found


def _children(element: Any, names: tuple[str, ...]) -> list[Any]:
    return [child for child in element.iterchildren("*") if local_name(child) in names]


def _language(element: Any) -> str:
    """`en` for `en-GB`."""
    return element.get(_XML_LANG, "").lower().partition("-")[0]
