"""A term, and choosing its headword among the spellings that the documents have."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from polyseme.corpus.grammar import Grammar

_SINGULAR_BONUS = 10
"""A plural is the headword only if it is this many times as frequent as the singular."""
_LONG_FORM_BONUS = 3
"""The same, for an abbreviation and what it stands for."""


@dataclass(frozen=True)
class Term:
    """One concept of the documents, under all of its names."""

    headword: str
    """The documents' usual spelling."""
    variants: tuple[str, ...] = ()
    """Its other spellings and plurals. For an abbreviation, its long form is among them."""
    abbreviations: tuple[str, ...] = ()
    count: int = 0
    files: int = 0
    exact: bool = False
    """Whether the case of the headword tells it from another word: `US` and `us`."""

    @property
    def spellings(self) -> tuple[str, ...]:
        """Every form to search for."""
        return (self.headword, *self.variants, *self.abbreviations)


def join_terms(headword: str, terms: Sequence[Term]) -> Term:
    """Several terms as one. It is in at least as many files as the most widespread of them."""
    short = dict.fromkeys(name for term in terms for name in term.abbreviations if name != headword)
    names = dict.fromkeys(name for term in terms for name in term.spellings)
    return Term(
        headword,
        tuple(name for name in names if name != headword and name not in short),
        tuple(short),
        sum(term.count for term in terms),
        max(term.files for term in terms),
        any(term.exact for term in terms),
    )


def make_term(
    spellings: Counter[str],
    files: int,
    singular: Callable[[str], str],
    grammar: Grammar,
    short: Collection[str] = (),
    exact: bool = False,
) -> Term:
    """The term that has these spellings, of which `short` are its abbreviations."""
    counts: Counter[str] = Counter()
    cased: dict[str, str] = {}
    for spelling, count in spellings.most_common():
        counts[cased.setdefault(spelling.lower(), spelling)] += count

    def weight(spelling: str) -> float:
        if spelling in short:
            return counts[spelling] / _LONG_FORM_BONUS * _SINGULAR_BONUS ** (spelling[-1] != "s")
        return counts[spelling] * _SINGULAR_BONUS ** _is_singular(spelling, singular, grammar)

    headword, *others = (
        sorted(counts, key=lambda s: (-weight(s), s.count("-"))) if len(counts) > 1 else counts
    )
    abbreviations = tuple(
        s for s in others if s in short and s.removesuffix("s") not in {*short} - {s}
    )
    variants = tuple(spelling for spelling in others if spelling not in abbreviations)
    return Term(headword, variants, abbreviations, counts.total(), files, exact)


def _is_singular(spelling: str, singular: Callable[[str], str], grammar: Grammar) -> bool:
    """Whether the head is: `chart of accounts` is singular."""
    words = spelling.partition(" of ")[0].replace("-", " ").split() or [spelling]
    head = words[0 if grammar.head_first else -1]
    if head.isupper() or head[:-1].isupper():
        return head[-1] != "s"
    return singular(head.lower()) == head.lower()
