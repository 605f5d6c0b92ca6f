"""WN-LMF 1.1, the Global WordNet Association's format for wordnets."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, groupby
from typing import Any, BinaryIO

from polyseme.entries import Definition, Entry
from polyseme.export.glossary import (
    NOTICE,
    Glossary,
    confidence,
    headword,
    remarks,
    scratch_database,
)
from polyseme.export.markup import element_maker, write_xml
from polyseme.progress import log

_DUBLIN_CORE = "https://globalwordnet.github.io/schemas/dc/"
_SOURCE = f"{{{_DUBLIN_CORE}}}source"
_DOCTYPE = (
    '<!DOCTYPE LexicalResource SYSTEM "https://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">'
)
_LEXICON = "polyseme"
_POS: dict[str | None, str] = {"noun": "n", "verb": "v", "adjective": "a", "adverb": "r"}
_UNKNOWN_POS = "u"
_NAMED = 20  # words in a warning
_SCHEMA = "CREATE TABLE senses (word, pos, text, status, entry, UNIQUE (word, pos, text))"


def write_lmf(glossary: Glossary, file: BinaryIO) -> None:
    """Words with the same definition share a synset, since a wordnet defines a thing once."""
    xml = element_maker(dc=_DUBLIN_CORE)
    # The format demands an address and a licence, which only the glossary's maker can name.
    lexicon = xml.Lexicon(
        {f"{{{_DUBLIN_CORE}}}subject": glossary.field} if glossary.field else {},
        id=_LEXICON,
        label=glossary.title,
        language=glossary.language,
        email="",
        license="",
        version="1",
        note=NOTICE,
    )
    with scratch_database() as senses:
        _gather(glossary.entries, senses)
        children = chain(_lemmas(xml, senses), _synsets(xml, senses))
        write_xml(xml.LexicalResource(lexicon), lexicon, children, file, _DOCTYPE)


def _gather(entries: Iterable[Entry], senses: sqlite3.Connection) -> None:
    senses.execute(_SCHEMA)
    undefined, named = 0, list[str]()
    for entry in entries:
        if not entry.definitions:
            undefined += 1
            named = [*named, headword(entry)][:_NAMED]
        for item in entry.definitions:
            pos = _POS.get(item.pos, _UNKNOWN_POS)
            alone = json.dumps(replace(entry, definitions=(item,)).to_dict())
            row = headword(entry), pos, item.text, item.status, alone
            senses.execute("INSERT OR IGNORE INTO senses VALUES (?, ?, ?, ?, ?)", row)
    if undefined:
        more = f" and {undefined - _NAMED:,} more" if undefined > _NAMED else ""
        log.warning(f"left out of the wordnet for having no definition: {', '.join(named)}{more}")


def _groups(
    senses: sqlite3.Connection, key: str, value: str
) -> Iterator[tuple[str, str, list[str]]]:
    """The values of the senses that share a key and a part of speech, in order of appearance."""
    rows = senses.execute(
        f"SELECT {key}, pos, {value} FROM senses "
        f"ORDER BY min(rowid) OVER (PARTITION BY {key}, pos), rowid"
    )
    for (shared, pos), group in groupby(rows, lambda row: row[:2]):
        yield shared, pos, [row[2] for row in group]


def _lemmas(xml: Any, senses: sqlite3.Connection) -> Iterator[Any]:
    for word, pos, rows in _groups(senses, "word", "entry"):
        entries = [Entry.from_dict(json.loads(row)) for row in rows]
        own = [_sense(xml, word, pos, *entry.definitions) for entry in entries]
        lemma = xml.Lemma(writtenForm=word, partOfSpeech=pos)
        yield xml.LexicalEntry(lemma, _forms(xml, entries[0]), own, id=_id("entry", word, pos))


def _forms(xml: Any, entry: Entry) -> list[Any]:
    kinds = dict.fromkeys(entry.variants, "variant")
    kinds |= dict.fromkeys(entry.abbreviations, "abbreviation")
    return [xml.Form(xml.Tag(kinds[form], category="termType"), writtenForm=form) for form in kinds]


def _synsets(xml: Any, senses: sqlite3.Connection) -> Iterator[Any]:
    for text, pos, statuses in _groups(senses, "text", "status"):
        # A shared text counts as reviewed only when it has been for each of its words.
        wording = xml.Definition(text, status=min(statuses, key=lambda s: s != "machine-written"))
        yield xml.Synset(wording, id=_id("synset", pos, text), ili="", partOfSpeech=pos)


def _sense(xml: Any, word: str, pos: str, definition: Definition) -> Any:
    examples = [
        xml.Example(usage.text, {_SOURCE: usage.citation} if usage.citation else {})
        for usage in definition.usages
    ]
    return xml.Sense(
        examples,
        {"note": note} if (note := "; ".join(remarks(definition))) else {},
        id=_id("sense", word, pos, definition.text),
        synset=_id("synset", pos, definition.text),
        status=definition.status,
        confidenceScore=confidence(definition),
    )


def _id(kind: str, *content: str) -> str:
    """An XML name that stays the same from one export to the next, whatever the script."""
    digest = hashlib.blake2b("\n".join(content).encode(), digest_size=8).hexdigest()
    return f"{_LEXICON}-{kind}-{digest}"
