"""Writing documents into an index: their sentences, sections, languages and title."""

import re
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import batched, groupby
from typing import NamedTuple

from polyseme.corpus.blocks import Block, Document
from polyseme.corpus.cues import cues_of
from polyseme.corpus.index import INTRODUCTORY, LEAD, SCHEMA, Index, packed
from polyseme.corpus.languages import UNDETERMINED, detect, language_of
from polyseme.corpus.sentences import Sentence, sentences
from polyseme.corpus.titles import common_title

STRETCH = 100
"""Sentences."""
_SAMPLE = 1000
"""Characters that are enough to tell a language."""
_STRAY = 0.05
"""So small a share of the text may be put down to the wrong language."""
_OPENING_PARAGRAPHS = 2

_HISTORY = (
    r"change ?logs?|rel(?:ease)? ?notes|what ?s ?new|(?:version|release|revision) history"
    r"|notes de version|nouveautés|journal des modifications|historique des versions"
    r"|versionshinweise|versionsgeschichte|änderungsprotokoll|neuerungen"
    r"|notas de (?:la )?versi[oó]n|registro de cambios|novedades|note di rilascio|novità"
    r"|notas de (?:lançamento|versão)|registro de alterações|novidades"
    r"|wijzigingslog(?:boek)?|versiegeschiedenis|release ?opmerkingen"
)
_HISTORY_HEADING = re.compile(rf"\b(?:{_HISTORY})\b", re.IGNORECASE)
# `NEWS` and `CHANGES.md` are logs, while `history/rome.md` and `news/today.html` are not.
_HISTORY_FILE = re.compile(
    rf"(?i:\b(?:{_HISTORY})\b)|(?:^|/)(?:NEWS|HISTORY|RELEASES|(?i:changes))(?:\.\w+)*$"
)
_SEPARATORS = str.maketrans({"_": " ", "-": " ", "'": " ", "’": " "})


class _Placed(NamedTuple):
    sentence: Sentence
    section: int
    history: bool
    introductory: bool
    heading: str
    label: str
    """These two are blank unless the sentence opens what stands under them."""


class IndexWriter:
    def __init__(self, language: str | None = None) -> None:
        # With no name, SQLite keeps the database in a temporary file that it removes itself.
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.executescript(SCHEMA)
        self._language = language
        self._cues = cues_of(language or "en")
        """Of the language that was last seen."""
        self._sizes: Counter[str] = Counter()
        self._titles: dict[str, str] = {}
        self._last_sentence = 0

    def add(self, document: Document) -> None:
        if document.title:
            self._titles[document.name] = document.title
        self.add_sentences(document.name, self._cut(document.blocks))

    def add_sentences(self, name: str, found: Iterable[Sentence]) -> None:
        file = self._insert("files", name, self._last_sentence + 1)
        for history, run in groupby(self._place(name, found), lambda placed: placed.history):
            for stretch in batched(run, STRETCH, strict=False):
                self._add_stretch(file, stretch, history)

    def finish(self) -> Index:
        found = max(self._sizes, key=self._sizes.__getitem__, default=UNDETERMINED)
        language = self._language or found
        if self._sizes[language_of(language).tag] < _STRAY * self._sizes.total():
            # Catalan passes for Spanish. The user knows best, so none of that is a translation.
            self._database.execute(
                "UPDATE stretches SET language = NULL WHERE language = ?", [found]
            )
        about = language, common_title(self._titles)
        self._database.execute("INSERT INTO corpus VALUES (?, ?)", about)
        self._database.commit()
        return Index(self._database)

    def _cut(self, blocks: Iterable[Block]) -> Iterator[Sentence]:
        """The rules for sentences follow the language, which may change within a file."""
        paragraph = 0
        for batch in batched(blocks, STRETCH, strict=False):
            if not self._language and (found := _language_of([block.text for block in batch])):
                self._cues = cues_of(found)
            for sentence in sentences(batch, self._cues.language.tag, paragraph + 1):
                paragraph = sentence.paragraph
                yield sentence

    def _place(self, name: str, found: Iterable[Sentence]) -> Iterator[_Placed]:
        is_log = history = bool(_HISTORY_FILE.search(name.translate(_SEPARATORS)))
        outline: dict[int, str] = {}
        introductory = False
        section, heading, path = self._insert("sections", ""), "", ""
        for offset, sentence in enumerate(found):
            if level := sentence.heading:
                heading = sentence.text
                outline = {at: text for at, text in outline.items() if at < level}
                outline[level] = heading
                path = "\n".join(outline.values())
                section = self._insert("sections", path)
                history = is_log or any(map(_heads_history, outline.values()))
            if level or not offset:
                introductory = self._cues.introduces(name, outline.values())
            opens = sentence.place == 0 and 0 < sentence.paragraph <= _OPENING_PARAGRAPHS
            label = sentence.label if sentence.place == 0 else None
            topic = path if offset < LEAD else heading
            yield _Placed(
                sentence, section, history, introductory, topic if opens else "", label or ""
            )

    def _add_stretch(self, file: int, stretch: Sequence[_Placed], history: bool) -> None:
        texts = [placed.sentence.text for placed in stretch]
        language = _language_of(texts)
        # Lists and tables leave a language in doubt, and should not outvote the prose.
        self._sizes[language or UNDETERMINED] += sum(map(len, texts)) // (1 if language else 4)
        first, self._last_sentence = self._last_sentence + 1, self._last_sentence + len(stretch)
        number = self._insert("stretches", file, first, self._last_sentence, language, history)
        rows, entries, cues = [], [], cues_of(self._language or language or "en")
        for row, (sentence, section, _, introductory, heading, label) in enumerate(stretch, first):
            text, line, paragraph, place, marks, own_label, level = sentence
            stored = packed(marks) if marks else ""
            rows.append(
                (row, text, line, paragraph, place, stored, own_label, level, section, number)
            )
            stressed = [mark.text for mark in marks if mark.kind in ("definition", "emphasis")]
            stressed += [INTRODUCTORY] * introductory
            entries.append((row, text, " ".join(stressed), cues.defined(text), heading, label))
        self._database.executemany("INSERT INTO sentences VALUES (?,?,?,?,?,?,?,?,?,?)", rows)
        self._database.executemany(
            "INSERT INTO search (rowid, text, marks, defined, heading, label) VALUES (?,?,?,?,?,?)",
            entries,
        )

    def _insert(self, table: str, *values: object) -> int:
        query = f"INSERT INTO {table} VALUES (NULL{', ?' * len(values)})"
        return self._database.execute(query, values).lastrowid or 0


@lru_cache(64)
def _heads_history(heading: str) -> bool:
    return bool(_HISTORY_HEADING.search(heading.translate(_SEPARATORS)))


def _language_of(texts: Sequence[str]) -> str | None:
    """The longest texts are the likeliest to be prose."""
    longest = sorted(texts, key=len, reverse=True)[:20]
    return detect(" ".join(text[: _SAMPLE // min(len(longest), 8)] for text in longest)[:_SAMPLE])
