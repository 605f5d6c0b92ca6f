"""An example for each of many terms, from one query."""

import json
from collections.abc import Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

from polyseme.corpus.headwords import Term
from polyseme.corpus.index import Index, any_of
from polyseme.corpus.languages import language_of
from polyseme.entries import Usage

_READABLE = range(40, 240)  # characters
# One row of JSON, since each further row would wait its turn behind any busy thread.
_CANDIDATES = """
SELECT json_group_array(json_array(wanted.key, text, name, line, heading, history))
FROM json_each(?) AS wanted
    JOIN sentences ON sentences.id IN (
        SELECT rowid FROM search WHERE search MATCH wanted.value LIMIT 4
    )
    JOIN stretches ON stretches.id = stretch JOIN files ON files.id = file
"""


class _Candidate(NamedTuple):
    query: int
    text: str
    file: str
    line: int
    heading: int
    history: int


def quick_examples(index: Index, terms: Sequence[Term]) -> list[Usage | None]:
    articles = ["", *language_of(index.language).indefinite]
    queries = [_queries(term, articles) for term in terms]
    found: list[list[_Candidate]] = [[] for _ in terms]
    for number, *row in json.loads(index.column(_CANDIDATES, json.dumps([*chain(*queries)]))[0]):
        term, query = divmod(number, len(queries[0]))
        found[term].append(_Candidate(query, *row))
    best = (
        min(candidates, key=partial(_order, term), default=None)
        for term, candidates in zip(terms, found, strict=True)
    )
    return [each and Usage(each.text, each.file, each.line) for each in best]


def _queries(term: Term, articles: Sequence[str]) -> list[str]:
    """The most telling first: a sentence such as `A keel is ...`."""
    defined, *others = (any_of(column, term.spellings) for column in ("defined", "text", "label"))
    openings = [f"{article} {spelling}" for article in articles for spelling in term.spellings]
    return [f"{defined} AND {any_of('text', openings, opening=True)}", defined, *others]


def _order(term: Term, found: _Candidate) -> tuple[int, ...]:
    """The index ignores case and punctuation, so some of its sentences lack the term."""
    fold = str if term.exact else str.lower
    absent = not any(fold(spelling) in fold(found.text) for spelling in term.spellings)
    return absent, found.heading, found.history, len(found.text) not in _READABLE, found.query
