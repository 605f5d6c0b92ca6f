"""The table of a corpus's terms, with what the reviewer has made of each."""

import threading
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple, get_args

from polyseme.entries import Entry, Usage
from polyseme.errors import InputError
from polyseme.review import terms as stored
from polyseme.review.errors import ConflictError, SaveError
from polyseme.review.terms import Choices, Mark
from polyseme.senses.queries import MAX_WORD
from polyseme.text.controls import printable
from polyseme.text.words import tidy

if TYPE_CHECKING:
    from polyseme.corpus import Corpus, Term

PAGE = 50  # terms
MAX_MERGED = 50
Sort = Literal["rank", "term", "count", "files"]

_ORDERS: dict[Sort, Callable[[Term], str | int]] = {
    "term": lambda term: term.headword.casefold(),
    "count": lambda term: -term.count,
    "files": lambda term: -term.files,
}


@dataclass(frozen=True)
class Filter:
    q: str = ""
    """Some text that a term has in any of its spellings."""
    mark: Mark | Literal["any"] = "any"
    least: int = 0
    most: int | None = None
    """The range of its count."""


@dataclass(frozen=True)
class Row:
    term: str
    mark: Mark
    count: int
    files: int
    variants: tuple[str, ...]
    abbreviations: tuple[str, ...]
    example: Usage | None
    made_of: Sequence[str]
    """The documents' terms behind one that was merged or respelled."""
    word: int | None
    """Its id in the review, if it is kept."""


@dataclass(frozen=True)
class Page:
    marks: dict[Mark, int]
    """How many of all the terms have each mark."""
    matching: int
    rows: list[Row]


@dataclass(frozen=True)
class Marked:
    before: dict[Mark, list[str]]
    """The terms that were changed, by the mark that they had."""
    decided: list[str]
    """Those that stay as they are, since their senses have been decided on."""


class _View(NamedTuple):
    """The table at one moment, by headword."""

    terms: dict[str, Term]
    marks: dict[str, Mark]
    ids: dict[str, int]
    words: dict[str, list[str]]
    """A term's words in the review, which keep their spelling when a rebuild changes its own."""
    choices: Choices

    def mark(self, headword: str) -> Mark:
        return self.marks.get(headword, "undecided")

    def words_of(self, headwords: Sequence[str]) -> list[str]:
        return [word for headword in headwords for word in self.words.get(headword, [headword])]


class TermTable:
    """It keeps the corpus's groups as the review has them, and calls `regrouped` on a change."""

    def __init__(self, corpus: Corpus, review: Path, regrouped: Callable[[], None]) -> None:
        self._corpus, self._review, self._regrouped = corpus, review, regrouped
        self._lock = threading.RLock()
        self._own = corpus.ranked_terms()
        self._ranked: dict[str, Term] = {}
        self._unranked: dict[str, Term] = {}
        self._last: _View | None = None
        view = self._view()
        moved = [
            (headword, view.ids[headword])
            for headword, words in view.words.items()
            if view.mark(headword) == "dropped" and headword not in words
        ]
        if moved:
            with suppress(SaveError):  # the review may be read-only
                stored.follow_dropped(review, moved)

    def page(self, filter: Filter, sort: Sort, reverse: bool, offset: int) -> Page:
        view = self._view()
        terms = _matching(view, filter)
        if sort != "rank":
            terms.sort(key=_ORDERS[sort])
        shown = (terms[::-1] if reverse else terms)[offset : offset + PAGE]
        marks = Counter(view.marks.values())
        marks["undecided"] = len(view.terms) - len(view.marks)
        examples = self._corpus.quick_examples(shown)
        rows = [_row(view, *pair) for pair in zip(shown, examples, strict=True)]
        return Page({mark: marks[mark] for mark in get_args(Mark)}, len(terms), rows)

    def mark(self, which: Sequence[str] | Filter, mark: Mark) -> Marked:
        with self._lock:
            view = self._view()
            terms = _matching(view, which) if isinstance(which, Filter) else _named(view, which)
            changing = [term.headword for term in terms if view.mark(term.headword) != mark]
            if mark == "undecided":  # a word that someone added would go from the table for good
                changing = [headword for headword in changing if headword in self._ranked]
            fixed = stored.mark_words(self._review, view.words_of(changing), mark)
        marked = Marked({}, [])
        for headword in changing:
            if fixed and not fixed.isdisjoint(view.words_of([headword])):
                marked.decided.append(headword)
            else:
                marked.before.setdefault(view.mark(headword), []).append(headword)
        return marked

    def merge(self, headwords: Sequence[str], headword: str) -> str:
        """Make some terms one, or respell one. Returns the headword as it is kept."""
        from polyseme.corpus.headwords import join_terms

        headword = tidy(headword)
        if not 0 < len(headword) <= MAX_WORD or printable(headword) != headword:
            raise InputError(f"write a headword of 1 to {MAX_WORD} plain characters")
        if not 0 < len(headwords) <= MAX_MERGED:
            raise InputError(f"merge up to {MAX_MERGED} terms at a time")
        with self._lock:
            view = self._view()
            terms = _named(view, headwords)
            if unused := [term.headword for term in terms if not term.count]:
                raise InputError(f"{unused[0]!r} is not in your documents; add it anew instead")
            other = self._term(headword).headword
            if other in view.terms and other not in headwords:
                raise ConflictError(f"{other!r} is another term; select both, and merge them")
            members = [
                each for t in terms for each in view.choices.groups.get(t.headword, [t.headword])
            ]
            dropped = all(view.mark(term.headword) == "dropped" for term in terms)
            merged = entry_of(join_terms(headword, terms))
            stored.merge_terms(self._review, members, view.words_of(headwords), merged, dropped)
            self._view()
        return headword

    def separate(self, headword: str) -> list[str]:
        """Undo a merge or a respelling. Returns the documents' own headwords."""
        with self._lock:
            view = self._view()
            if not (members := view.choices.groups.get(headword)):
                raise ConflictError(f"{headword!r} is not merged or respelled; reload the page")
            own = dict.fromkeys(filter(None, map(self._corpus.own_term, members)))
            parts = [*map(entry_of, own)] or [Entry(members[0], ())]
            stored.separate_terms(self._review, members, view.words_of([headword]), parts)
            self._view()
        return [part.word or "" for part in parts]

    def _view(self) -> _View:
        """The review is read each time, since other pages and processes change it too."""
        with self._lock:
            choices = stored.read_choices(self._review)
            if self._last is None or choices.groups != self._last.choices.groups:
                self._regroup(choices.groups)
            if self._last is None or choices != self._last.choices:
                self._last = self._view_of(choices)
            return self._last

    def _view_of(self, choices: Choices) -> _View:
        view = _View(dict(self._ranked), {}, {}, {}, choices)
        terms, marks, ids, words, _ = view
        for word, id, dropped in choices.words:
            headword = word
            if word not in self._ranked:
                headword = (term := self._term(word)).headword
                terms.setdefault(headword, term)
            words.setdefault(headword, []).append(word)
            if marks.get(headword) != "kept":
                marks[headword], ids[headword] = "dropped" if dropped else "kept", id
        return view

    def _regroup(self, groups: dict[str, list[str]]) -> None:
        grouped = self._corpus.regroup(groups)
        terms = (*(grouped.get(term.headword, term) for term in self._own), *grouped.values())
        self._ranked = {term.headword: term for term in terms}
        self._unranked = {}
        self._regrouped()

    def _term(self, word: str) -> Term:
        """A word that the documents lack is a term with no count."""
        if term := self._ranked.get(word) or self._unranked.get(word):
            return term
        from polyseme.corpus import Term

        return self._unranked.setdefault(word, self._corpus.term(word) or Term(word))


def entry_of(term: Term) -> Entry:
    return Entry(term.headword, (), None, term.variants, term.abbreviations)


def _matching(view: _View, filter: Filter) -> list[Term]:
    terms = [term for term in view.terms.values() if term.count >= filter.least]
    if filter.most is not None:
        terms = [term for term in terms if term.count <= filter.most]
    if filter.mark != "any":
        terms = [term for term in terms if view.mark(term.headword) == filter.mark]
    if text := tidy(filter.q).casefold():
        terms = [term for term in terms if text in "\n".join(term.spellings).casefold()]
    return terms


def _named(view: _View, headwords: Sequence[str]) -> list[Term]:
    try:
        return [view.terms[headword] for headword in dict.fromkeys(headwords)]
    except KeyError as error:
        raise ConflictError(f"{error} is not in the table now; reload the page") from None


def _row(view: _View, term: Term, example: Usage | None) -> Row:
    headword, mark = term.headword, view.mark(term.headword)
    own = term.count, term.files, term.variants, term.abbreviations, example
    word = view.ids[headword] if mark == "kept" else None
    return Row(headword, mark, *own, view.choices.groups.get(headword, ()), word)
