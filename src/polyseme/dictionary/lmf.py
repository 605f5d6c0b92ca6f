"""Wordnets in the Global WordNet Association's WN-LMF, from a file or from the `wn` library."""

import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, get_args

from polyseme.dictionary.pos import part_of_speech
from polyseme.dictionary.wordnet import split_wordings
from polyseme.dictionary.xml import read_elements, text_of
from polyseme.entries import Gloss, Status
from polyseme.errors import InputError, require_extra
from polyseme.text.words import tidy, tidy_all

MAX_RELATED = 1000
"""The words of a synset and of its broader ones. Each of its glosses lists them all."""

_RELATED = {"hypernym", "instance_hypernym", "similar"}
_TOPIC = "domain_topic"


@dataclass(frozen=True, slots=True)
class _Sense:
    ids: tuple[str, str]
    """Its own and its entry's. Wordnets differ in which one a synset's `members` gives."""
    word: str
    pos: str | None
    synset: str
    examples: tuple[str, ...]
    count: int
    subject: str | None
    """That of the whole lexicon."""


@dataclass(frozen=True, slots=True)
class _Synset:
    texts: tuple[str, ...] = ()
    examples: tuple[str, ...] = ()
    members: tuple[str, ...] = ()
    related: tuple[str, ...] = ()
    topics: tuple[str, ...] = ()


def read_lmf(file: IO[bytes], source: str) -> list[Gloss]:
    """A gloss for each sense, and for each part of its definition between semicolons."""
    senses: list[_Sense] = []
    synsets: defaultdict[str, _Synset] = defaultdict(_Synset)
    for element in read_elements(file, source, ("LexicalEntry", "Synset")):
        try:
            if element.tag == "Synset":
                synsets[element.attrib["id"]] = _synset(element)
            else:
                senses += _senses(element)
        except KeyError, ValueError, IndexError:
            raise InputError(
                f"{source}, line {element.sourceline}: this {element.tag} is not valid WN-LMF; "
                "mend it, or fetch the file again"
            ) from None
    if glosses := list(_glosses(senses, synsets, source)):
        return glosses
    raise InputError(f"{source} has no definitions; pass a wordnet that defines its synsets")


def read_lexicon(specifier: str) -> list[Gloss]:
    """The glosses of a lexicon that `wn` has installed, such as `oewn:2024`."""
    source = f"wn:{specifier}"
    require_extra("wn", f"reading {source}")
    import wn

    try:
        installed = [lexicon.specifier() for lexicon in wn.lexicons()]
        found = [name for name in installed if specifier in (name, name.partition(":")[0])]
        if len(found) > 1:
            raise InputError(f"{source} could be wn:{' or wn:'.join(found)}; name the version")
        if not found:
            raise InputError(
                f"{source} is not installed (wn has {', '.join(installed) or 'no lexicon'}); "
                f"run: python -m wn download {specifier or 'oewn:2024'}"
            )
        # By way of a file, so that a wordnet gives the same glosses however it is held.
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "lexicon.xml")
            wn.export(wn.lexicons(lexicon=found[0]), path)
            with path.open("rb") as file:
                return read_lmf(file, source)
    except (wn.Error, OSError) as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"wn cannot read {specifier} ({cause}); pass its WN-LMF file") from None


def _senses(entry: Any) -> list[_Sense]:
    lemma = entry.findall("Lemma")[0].attrib
    word, pos = tidy(lemma["writtenForm"]), part_of_speech(lemma.get("partOfSpeech", ""))
    about = entry.getparent().attrib  # the Dublin Core namespace differs between versions
    subject = next((tidy(value) for key, value in about.items() if key.endswith("}subject")), None)
    return [
        _Sense(
            ids=(sense.get("id", ""), entry.get("id", "")),
            word=word,
            pos=pos,
            synset=sense.attrib["synset"],
            examples=_examples(sense),
            count=sum(int(text_of(count)) for count in sense.iterchildren("Count")),
            subject=subject,
        )
        for sense in entry.iterchildren("Sense")
    ]


def _synset(synset: Any) -> _Synset:
    texts = []
    for definition in synset.iterchildren("Definition"):
        ours = definition.get("status") in get_args(Status)  # one wording, whatever its marks
        texts += [text_of(definition)] if ours else split_wordings(text_of(definition))
    links = [(r.get("relType"), r.attrib["target"]) for r in synset.iterchildren("SynsetRelation")]
    return _Synset(
        texts=tidy_all(texts),
        examples=_examples(synset),
        members=tuple(synset.get("members", "").split()),
        related=tuple(target for kind, target in links if kind in _RELATED),
        topics=tuple(target for kind, target in links if kind == _TOPIC),
    )


def _examples(element: Any) -> tuple[str, ...]:
    texts = map(text_of, element.iterchildren("Example"))
    return tidy_all(re.sub(r'^"([^"]*)"$', r"\1", text) for text in texts)


def _glosses(
    senses: list[_Sense], synsets: defaultdict[str, _Synset], source: str
) -> Iterator[Gloss]:
    spelling = {name: sense.word for sense in senses for name in sense.ids}
    words: dict[str, list[str]] = {}
    for sense in senses:
        if sense.synset not in words:
            words[sense.synset] = [spelling.get(m, "") for m in synsets[sense.synset].members]
        words[sense.synset].append(sense.word)

    def heads(targets: tuple[str, ...]) -> list[str]:
        return [next(filter(None, words.get(target, ())), "") for target in targets]

    for sense in filter(lambda sense: sense.word, senses):
        synset = synsets[sense.synset]
        related = dict.fromkeys([*words[sense.synset], *heads(synset.related)])
        if len(related) > MAX_RELATED:
            raise InputError(
                f"{source}: the synset {sense.synset!r} has over {MAX_RELATED:,} words; "
                "give each meaning its own"
            )
        for text in synset.texts:
            yield Gloss(
                word=sense.word,
                text=text,
                pos=sense.pos,
                examples=sense.examples + synset.examples,
                field=next(filter(None, [*heads(synset.topics), sense.subject]), None),
                related=tuple(word for word in related if word not in ("", sense.word)),
                count=sense.count,
                concept=sense.synset,
            )
