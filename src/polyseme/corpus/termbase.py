"""Finding the one term that a word is a form of, however a person types it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from itertools import islice, product

from polyseme.corpus.forms import (
    MAX_ACRONYM,
    find_singulars,
    is_known,
    is_ordinary,
    possible_singulars,
    term_key,
)
from polyseme.corpus.grammar import grammar_of
from polyseme.corpus.headwords import Term, join_terms, make_term
from polyseme.corpus.index import Index, any_of
from polyseme.corpus.languages import language_of
from polyseme.corpus.matching import Forms
from polyseme.corpus.tokens import split_tokens
from polyseme.errors import InputError
from polyseme.text.words import clean

# A term that is not `listed` is only kept to be looked up. Lists are lines of text.
SCHEMA = """
CREATE TABLE terms (
    rank INTEGER PRIMARY KEY, headword TEXT, variants TEXT, abbreviations TEXT, count INTEGER,
    files INTEGER, exact INTEGER, listed INTEGER
);
CREATE TABLE term_keys (key TEXT PRIMARY KEY, rank INTEGER) WITHOUT ROWID;
CREATE TABLE plurals (plural TEXT PRIMARY KEY, singular TEXT) WITHOUT ROWID;
CREATE INDEX singulars ON plurals (singular);
CREATE TABLE acronyms (spelling TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE phrases (spelling TEXT PRIMARY KEY) WITHOUT ROWID;
"""
_COLUMNS = "headword, variants, abbreviations, count, files, exact"
_MAX_SPELLINGS = 16


class Termbase:
    def __init__(self, index: Index) -> None:
        self._index, self._language = index, language_of(index.language)
        self.own_term = lru_cache(1024)(self._term)
        """A word's term as the documents have it, whatever group it is in."""
        self.grouped: Mapping[str, Term] = {}
        """What `regroup` last returned."""

    def term(self, word: str) -> Term | None:
        grouped = self.grouped
        own = grouped.get(word) or self.own_term(word)
        return own and grouped.get(own.headword, own)

    def regroup(self, groups: Mapping[str, Iterable[str]]) -> Mapping[str, Term]:
        grouped: dict[str, Term] = {}
        for headword, words in groups.items():
            found = (*map(self.own_term, words), self._stored(_tidy(headword)))
            if members := list(dict.fromkeys(filter(None, found))):
                names = (headword, *(member.headword for member in members))
                grouped |= dict.fromkeys(names, join_terms(headword, members))
        self.grouped = grouped
        return grouped

    def ranked(self, limit: int | None = None, without: Iterable[str] = ()) -> list[Term]:
        """The terms worth defining, best first, less those that any word of `without` names."""
        if limit is not None and limit < 1:
            raise InputError(f"the limit is {limit} terms; pass 1 or more")
        had = {term for word in set(without) if (term := self._stored(_tidy(word)))}
        query = f"SELECT {_COLUMNS} FROM terms WHERE listed ORDER BY rank LIMIT ?"
        rows = self._index.rows(query, -1 if limit is None else min(limit + len(had), 1 << 31))
        return [term for row in rows if (term := _from_row(*row)) not in had][:limit]

    def forms(self, term: Term) -> Forms:
        """What finds a term's passages."""
        exact: set[str] = set()
        for spelling in term.spellings if term.exact else ():
            if " " not in spelling:
                exact |= (
                    {spelling}
                    if _is_capitals(spelling)
                    else {spelling, spelling.capitalize(), spelling.lower()}
                )
        holders = "SELECT spelling FROM phrases WHERE instr(spelling, ?)"
        own = {spelling.lower() for spelling in term.spellings}
        longer = {phrase for form in own for phrase in self._index.column(holders, form)}
        spellings = tuple(dict.fromkeys((*term.spellings, *sorted(exact))))
        return Forms(spellings, frozenset(exact), frozenset(longer - own))

    def suggestions(self, word: str) -> list[str]:
        """The headwords of the few terms that are spelled most like a word."""
        from rapidfuzz import distance, process

        key = self._key(_tidy(word))
        rows = dict(self._index.rows("SELECT key, rank FROM term_keys ORDER BY rank"))
        edits = 1 if len(key) < 6 else 2 if len(key) < 16 else 3
        near = process.extract(
            key,
            list(rows),
            scorer=distance.OSA.distance,
            processor=str.lower,
            score_cutoff=edits,
            limit=3,
        )
        query = "SELECT headword FROM terms WHERE rank = ?"
        return list(dict.fromkeys(self._index.column(query, rows[key])[0] for key, _, _ in near))

    def _term(self, word: str) -> Term | None:
        word = _tidy(word)
        if not any(map(str.isalnum, word)):
            return None
        return self._stored(word) or self._searched(word) or self._by_key(word.upper())

    def _stored(self, word: str) -> Term | None:
        return next(filter(None, map(self._by_key, self._keys(word))), None)

    def _keys(self, word: str) -> Iterator[str]:
        """The keys that a word may have, the likeliest first."""
        if self._is_acronym(word.removesuffix("s")):
            yield word.removesuffix("s")
            return
        yield self._key(word)
        if not self._must_be_capitals(word):
            yield self._key(word.lower().replace("_", " "))
            yield self._key(word.upper())  # `aids virus`
            yield term_key(split_tokens(word.lower().replace("_", " ")), self._any_singular)

    def _key(self, word: str) -> str:
        return term_key(split_tokens(word), self._singular)

    def _by_key(self, key: str) -> Term | None:
        query = f"SELECT {_COLUMNS} FROM terms JOIN term_keys USING (rank) WHERE key = ?"
        return next((_from_row(*row) for row in self._index.rows(query, key)), None)

    def _searched(self, word: str) -> Term | None:
        """A word or phrase that is not among the stored terms, from the text itself."""
        capitals = self._is_acronym(word) or self._must_be_capitals(word)
        spellings = (word,) if capitals or word.startswith("-") else self._inflections(word)
        exact = capitals or self._is_acronym(word.upper())
        pattern = Forms(spellings, frozenset(spellings if capitals else ())).pattern
        found: Counter[str] = Counter()
        files = set()
        for hit in self._index.hits(self._index.search(any_of("{text label}", spellings))):
            sentence = hit.sentence
            for match in [*pattern.finditer(sentence.text)] or pattern.finditer(
                sentence.label or ""
            ):
                spelling = match[0]
                if exact and not capitals and _is_capitals(spelling):
                    continue
                if (sentence.heading or not match.start()) and self._is_plain(spelling):
                    spelling = spelling.lower()
                found[spelling] += 1
                files.add(hit.file)
        if not found:
            return None
        term = make_term(found, len(files), self._singular, grammar_of(self._language))
        return replace(term, exact=exact)

    def _inflections(self, word: str) -> tuple[str, ...]:
        """A phrase with each word in the singular and in the plurals that the text has."""
        options = []
        for part in word.lower().replace("-", " ").split():
            singular = self._any_singular(part)
            plurals = self._index.column("SELECT plural FROM plurals WHERE singular = ?", singular)
            options.append(dict.fromkeys((part, singular, *plurals)))
        phrases = map(" ".join, islice(product(*options), _MAX_SPELLINGS))
        return tuple(dict.fromkeys((word, *phrases)))

    def _singular(self, word: str) -> str:
        query = "SELECT singular FROM plurals WHERE plural = ?"
        return next(iter(self._index.column(query, word)), word)

    def _any_singular(self, word: str) -> str:
        """Also of a plural that the documents never use."""
        if (singular := self._singular(word)) != word:
            return singular
        options = possible_singulars(word, self._language)
        if not options or self._index.search(any_of("text", [word])):
            return word
        used = [form for form in options if self._index.search(any_of("text", [form]))]
        return (
            find_singulars(Counter([word, *used]), self._language).get(word, word) if used else word
        )

    def _is_acronym(self, word: str) -> bool:
        return bool(self._index.rows("SELECT 1 FROM acronyms WHERE spelling = ?", word))

    def _must_be_capitals(self, word: str) -> bool:
        """`AIDS` is no form of `aid`."""
        short = word.isupper() and 1 < len(word) <= MAX_ACRONYM
        return short and is_ordinary(word.lower(), self._language)

    def _is_plain(self, spelling: str) -> bool:
        """Whether some words have capitals only for opening a sentence or being in a heading."""
        words = spelling.replace("-", " ").split()
        return not grammar_of(self._language).capital_nouns and all(
            not _is_capitals(word) and is_known(word.lower(), self._language) for word in words
        )


def write_terms(
    index: Index, terms: Mapping[str, Term], listed: int, aliases: Mapping[str, str]
) -> None:
    """Store terms by their keys, of which the first are `listed`. `aliases` has further keys."""
    ranks = {key: rank for rank, key in enumerate(terms)}
    ranks |= {alias: ranks[key] for alias, key in aliases.items() if key in terms}
    index.database.executemany(
        "INSERT INTO terms VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        (
            (
                rank,
                t.headword,
                "\n".join(t.variants),
                "\n".join(t.abbreviations),
                t.count,
                t.files,
                t.exact,
                rank < listed,
            )
            for rank, t in enumerate(terms.values())
        ),
    )
    index.database.executemany("INSERT INTO term_keys VALUES (?, ?)", sorted(ranks.items()))


def _from_row(headword: str, variants: str, short: str, count: int, files: int, exact: int) -> Term:
    lists = tuple(variants.splitlines()), tuple(short.splitlines())
    return Term(headword, *lists, count, files, bool(exact))


def _tidy(word: str) -> str:
    """A word without the spaces, quotation marks and commas that a list puts around it."""
    word = word.encode(errors="replace").decode().replace("’", "'").replace("\0", " ")
    return " ".join(clean(word).split()).strip('"“”«»,;: ').rstrip(".")


def _is_capitals(word: str) -> bool:
    return len(word) > 1 and word.removesuffix("s").isupper() and word[:2].isupper()
