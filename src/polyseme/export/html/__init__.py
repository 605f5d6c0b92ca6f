"""One self-contained page, in alphabetical order, with a search box and links between entries."""

import base64
import hashlib
import json
import re
import sqlite3
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from importlib.resources import files
from itertools import groupby
from operator import itemgetter
from string import Template, ascii_uppercase
from typing import BinaryIO

from polyseme.entries import Definition, Entry, Usage
from polyseme.export.glossary import (
    AUTHORSHIP,
    NOTICE,
    Glossary,
    caveat,
    confidence,
    headword,
    no_definition,
    scratch_database,
)
from polyseme.export.html.links import Links

_OTHER = "#"
"""The letter of terms that start with a digit, or in a script without capitals."""


def write_html(glossary: Glossary, file: BinaryIO) -> None:
    head, foot = _asset("page.html").split("$entries\n")
    with scratch_database() as database:
        links = _gather(glossary.entries, database)
        letters = {letter for (letter,) in database.execute("SELECT DISTINCT letter FROM entries")}
        script = _asset("page.js")
        values = {
            "title": escape(glossary.title),
            "language": escape(glossary.language),
            "notice": NOTICE,
            "index": _index(letters),
            "style": _asset("page.css"),
            "script": script,
            "script_hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        }
        file.write(Template(head).substitute(values).encode())
        file.writelines(f"{line}\n".encode() for line in _sections(database, links))
        file.write(Template(foot).substitute(values).encode())


def _asset(name: str) -> str:
    return files(__name__).joinpath(name).read_text("utf-8")


def _gather(entries: Iterable[Entry], database: sqlite3.Connection) -> Links:
    """Store each entry under its headword, and a pointer to it under each abbreviation."""
    database.execute("CREATE TABLE entries (letter, key, id, word, abbreviation, entry)")
    links, repeats = Links(), dict[str, int]()
    for entry in entries:
        word = headword(entry)
        id = "term-" + re.sub(r"[^\w+]+", "-", word.casefold().replace("#", "-sharp")).strip("-")
        repeats[id] = repeats.get(id, 0) + 1
        id += f".{repeats[id]}" if repeats[id] > 1 else ""
        links.add(entry, id)
        rows = [(*_sort_key(word), id, word, None, json.dumps(entry.to_dict()))]
        pointers = [(*_sort_key(short), id, word, short, None) for short in entry.abbreviations]
        database.executemany("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?)", [*rows, *pointers])
    return links


def _sort_key(word: str) -> tuple[str, str]:
    """A word's letter, and its spelling without case, accents or leading punctuation."""
    plain = (
        c for c in unicodedata.normalize("NFKD", word.casefold()) if not unicodedata.combining(c)
    )
    key = re.sub(r"^[\W_]+", "", re.sub(r"[_-]", " ", "".join(plain)))
    key = key.replace("œ", "oe").replace("æ", "ae")
    return key[:1].upper() if key[:1].islower() else _OTHER, key


def _index(letters: set[str]) -> str:
    return "".join(
        f'<a href="#{_anchor(letter)}">{letter}</a>' if letter in letters else f"<a>{letter}</a>"
        for letter in sorted(letters.union(ascii_uppercase))
    )


def _anchor(letter: str) -> str:
    return "other" if letter == _OTHER else letter


def _sections(database: sqlite3.Connection, links: Links) -> Iterator[str]:
    rows = database.execute(
        "SELECT letter, id, word, abbreviation, entry FROM entries ORDER BY letter, key, rowid"
    )
    for letter, group in groupby(rows, itemgetter(0)):
        yield f'<section id="{_anchor(letter)}"><h2>{letter}</h2>'
        for _, id, word, abbreviation, entry in group:
            if abbreviation is None:
                yield from _article(Entry.from_dict(json.loads(entry)), id, links)
            else:
                link = f'<a href="#{id}">{escape(word)}</a>'
                yield f'<p class="see"><b>{escape(abbreviation)}</b> <span>see {link}</span></p>'
        yield "</section>"


def _article(entry: Entry, id: str, links: Links) -> Iterator[str]:
    yield f'<article id="{id}"><header>'
    yield f'<h3 dir="auto"><a href="#{id}">{escape(headword(entry))}</a></h3>'
    names = {
        "abbreviated": entry.abbreviations,
        "also": entry.variants,
        "a form of": [entry.base_form] if entry.base_form else [],
    }
    for label, words in names.items():
        if words:
            yield f'<p>{label} <span class="name">{escape(", ".join(words))}</span></p>'
    yield "</header><div>"
    if entry.definitions:
        yield "<ol>"
        yield from (_definition(definition, id, links) for definition in entry.definitions)
        yield "</ol>"
    else:
        yield f'<p class="none">{escape(no_definition(entry))}</p>{_passages(entry.usages)}'
    yield "</div></article>"


def _definition(definition: Definition, own: str, links: Links) -> str:
    text = "".join(
        f'<a href="#{id}">{escape(piece)}</a>' if id else escape(piece)
        for piece, id in links.split(definition.text, own)
    )
    pos = f"<i>{escape(definition.pos)}</i> " if definition.pos else ""
    label = f'<mark lang="en">{definition.usage_label}</mark> ' if definition.usage_label else ""
    facts = [AUTHORSHIP[definition.status]]
    if definition.status == "machine-written":
        facts.append(f"confidence {confidence(definition)}")
    if warning := caveat(definition):
        facts.append(f"<mark>{warning}</mark>")
    elif definition.basis == "quoted":
        facts.append("quoted from the documents")
    return (
        f'<li><p dir="auto">{pos}{label}<span class="text">{text}</span></p>'
        f'<p class="facts" lang="en">{" · ".join(facts)}</p>{_passages(definition.usages)}</li>'
    )


def _passages(usages: Sequence[Usage]) -> str:
    quotations = "".join(
        f'<blockquote dir="auto">{escape(u.text)} <cite>{escape(u.citation)}</cite></blockquote>'
        for u in usages
    )
    summary = f'<summary lang="en">{len(usages)} passage{"s" * (len(usages) > 1)}</summary>'
    return f"<details>{summary}{quotations}</details>" if usages else ""
