"""WN-LMF 1.1, the Global WordNet Association's format for wordnets."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, BinaryIO

from polyseme.entries import Definition, Entry
from polyseme.export.glossary import NOTICE, Glossary, confidence, headword, place
from polyseme.export.markup import element_maker, write_xml
from polyseme.progress import log

_DUBLIN_CORE = "https://globalwordnet.github.io/schemas/dc/"
_DOCTYPE = (
    '<!DOCTYPE LexicalResource SYSTEM "https://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">'
)
_LEXICON = "polyseme"
_POS: dict[str | None, str] = {"noun": "n", "verb": "v", "adjective": "a", "adverb": "r"}
_UNKNOWN_POS = "u"

_Lemmas = dict[tuple[str, str], dict[str, Definition]]
"""By headword and part of speech, the definitions by their text."""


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
    synsets: defaultdict[tuple[str, str], list[Definition]] = defaultdict(list)
    for (word, pos), definitions in _lemmas(glossary.entries).items():
        senses = [_sense(xml, word, pos, definition) for definition in definitions.values()]
        lemma = xml.Lemma(writtenForm=word, partOfSpeech=pos)
        lexicon.append(xml.LexicalEntry(lemma, senses, id=_id("entry", word, pos)))
        for text, definition in definitions.items():
            synsets[pos, text].append(definition)
    for (pos, text), shared in synsets.items():
        # A shared text counts as reviewed only when it has been for each of its words.
        status = min((item.status for item in shared), key=lambda s: s != "machine-written")
        wording = xml.Definition(text, status=status)
        lexicon.append(xml.Synset(wording, id=_id("synset", pos, text), ili="", partOfSpeech=pos))
    write_xml(xml.LexicalResource(lexicon), file, _DOCTYPE)


def _lemmas(entries: Iterable[Entry]) -> _Lemmas:
    lemmas: _Lemmas = defaultdict(dict)
    undefined = []
    for entry in entries:
        if not entry.definitions:
            undefined.append(headword(entry))
        for definition in entry.definitions:
            pos = _POS.get(definition.pos, _UNKNOWN_POS)
            lemmas[headword(entry), pos].setdefault(definition.text, definition)
    if undefined:
        log.warning(f"left out of the wordnet for having no definition: {', '.join(undefined)}")
    return lemmas


def _sense(xml: Any, word: str, pos: str, definition: Definition) -> Any:
    examples = [
        xml.Example(usage.text, {f"{{{_DUBLIN_CORE}}}source": place(usage)} if usage.file else {})
        for usage in definition.usages
    ]
    return xml.Sense(
        examples,
        {"note": f"near: {', '.join(definition.neighbors)}"} if definition.neighbors else {},
        id=_id("sense", word, pos, definition.text),
        synset=_id("synset", pos, definition.text),
        status=definition.status,
        confidenceScore=confidence(definition),
    )


def _id(kind: str, *content: str) -> str:
    """An XML name that stays the same from one export to the next, whatever the script."""
    digest = hashlib.blake2b("\n".join(content).encode(), digest_size=8).hexdigest()
    return f"{_LEXICON}-{kind}-{digest}"
