"""The passages of one term. A frequent term's best are found without reading them all."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice

from polyseme.corpus.cues import cues_of
from polyseme.corpus.index import INTRODUCTORY, Hit, Index, any_of
from polyseme.corpus.matching import Forms
from polyseme.corpus.ranking import Ranked, distinct, rank
from polyseme.corpus.reranking import reranked
from polyseme.corpus.sentences import MAX_LABEL_WORDS, MAX_WORDS, is_clean
from polyseme.entries import Usage

MAX_USAGES = 24
_LEADING, _MAX_DEFINITIONS = 3, 6
_MARKED = frozenset({"marked_definition", "marked_emphasis", "marked_code", "quoted"})
_MAX_SKIPPED = 500
_QUOTA = 40
"""How many sentences each way of finding candidates may give."""


@dataclass(frozen=True)
class Passage:
    """A sentence that uses a term, or that opens what stands under it."""

    text: str
    file: str
    line: int
    before: str = ""
    after: str = ""
    """The sentences next to it in its section, or in its entry of a list. Blank if none is."""
    headings: tuple[str, ...] = ()
    """Outermost first."""
    label: str | None = None
    """Its term in a definition list or a table."""
    marked: bool = False
    """Whether the author set the term apart in it."""
    score: float = 0.0
    defines: bool = False
    """Whether it says outright what the term is."""
    mentions: bool = True
    """Whether the text has the term. If not, its label or a heading has."""

    @property
    def usage(self) -> Usage:
        text = self.text if self.mentions or not self.label else f"{self.label}: {self.text}"
        return Usage(text, self.file, self.line, self.headings[-1] if self.headings else None)


class Concordance:
    def __init__(self, index: Index, forms: Forms) -> None:
        self._index, self._forms, self._cues = index, forms, cues_of(index.language)
        self._ids = index.search(any_of("text", forms.spellings))

    def best(self, limit: int) -> list[Passage]:
        return self._passages(islice(distinct(self._reranked), limit))

    def sample(self, size: int) -> list[Passage]:
        return self._passages(self._rank(self._fair(self._ids, size)))

    def example(self) -> Usage | None:
        """The best sentence that can be found with no neural network, or else a heading."""
        if self._ranked:
            return _passage(self._ranked[0]).usage
        return next(iter(self.every(1)), None)

    def every(self, limit: int | None) -> list[Usage]:
        """The candidates in their order, then the rest in that of the text, then change logs."""
        ranked = [(_passage(item).usage, item.hit.history) for item in self._reranked]
        others = sorted(set(self._ids).difference(item.hit.id for item in self._reranked))
        rest = self._index.usages(others, self._forms.pattern, headings=not ranked)
        current: list[Usage] = []
        logs: list[Usage] = []
        for usage, history in chain(ranked, rest):
            (logs if history else current).append(usage)
            if len(current) == limit:
                break
        return (current + logs)[:limit]

    def clean(self) -> list[Usage]:
        """Sentences that can be read alone: the definitions, then a fair sample."""
        usages = {item: usage for item in self._ranked if (usage := self._alone(item))}
        leading = list(islice(distinct(usages), _MAX_DEFINITIONS))
        leading[_LEADING:] = [item for item in leading[_LEADING:] if item.features["defines"]]

        def order(item: Ranked) -> tuple[object, ...]:
            long = item.hit.sentence.text.count(" ") >= MAX_WORDS
            return *item.order[:2], "inside" in item.features, long, _shuffled(item.hit.id)

        chosen = distinct([*leading, *sorted(usages.keys() - leading, key=order)])
        return [usages[item] for item in islice(chosen, MAX_USAGES)]

    @cached_property
    def _reranked(self) -> list[Ranked]:
        return reranked(self._ranked, self._forms)

    @cached_property
    def _ranked(self) -> list[Ranked]:
        spellings, search = self._forms.spellings, self._index.search
        found = [search(any_of(column, spellings)) for column in ("label", "heading")]
        if len(self._ids) <= 4 * _QUOTA:
            hits = chain(self._index.hits(self._ids), *(self._fair(ids, _QUOTA) for ids in found))
        else:
            language = self._cues.language
            found += [search(any_of(column, spellings)) for column in ("marks", "defined")]
            generic, particular = (
                search(any_of("text", [f"{a} {s}" for a in articles for s in spellings], True))
                for articles in (["", *language.indefinite], ["", *language.definite])
            )
            likely = list({*generic, *particular}.intersection(found[-1]))
            basics = search(f"{any_of('text', spellings)} AND marks : {INTRODUCTORY}")
            found += [likely, basics, generic, particular, self._ids]
            hits = chain(*(self._fair(ids, _QUOTA) for ids in found))
        return self._rank({hit.id: hit for hit in hits}.values())

    def _rank(self, hits: Iterable[Hit]) -> list[Ranked]:
        return rank(hits, self._ids, self._forms, self._cues)

    def _fair(self, ids: list[int], size: int) -> Iterator[Hit]:
        """The same sample of some sentences each time, with change logs only to fill it."""
        logs, left = [], size
        for hit in self._index.hits(sorted(ids, key=_shuffled), size):
            sentence = hit.sentence
            shown = (sentence.text, sentence.label or "", *hit.headings)
            if sentence.heading or not any(map(self._forms.pattern.search, shown)):
                continue
            if hit.history or hit.foreign:
                logs.append(hit)
                if len(logs) > _MAX_SKIPPED:
                    break
                continue
            yield hit
            if not (left := left - 1):
                return
        yield from logs[:left]

    def _alone(self, item: Ranked) -> Usage | None:
        """A glossary may set each term as a label or a heading, above `A thing that ...`."""
        usage, features = _usage(item.hit), item.features
        if "absent" in features:
            name = item.hit.sentence.label if features["entry"] else usage.heading
            if features["under"] < 1 or not name or name.count(" ") >= MAX_LABEL_WORDS:
                return None
            usage = replace(usage, text=f"{name.rstrip(':')}: {usage.text}")
        return usage if is_clean(usage.text) else None

    def _passages(self, ranked: Iterable[Ranked]) -> list[Passage]:
        items, steps = list(ranked), (-1, 1)
        wanted = {item.hit.id + step for item in items for step in steps}
        around = {hit.id: hit for hit in self._index.hits(wanted)}
        return [
            _passage(item, *(_neighbor(item.hit, around.get(item.hit.id + step)) for step in steps))
            for item in items
        ]


def _passage(item: Ranked, before: str = "", after: str = "") -> Passage:
    hit, features = item.hit, item.features
    return Passage(
        hit.sentence.text,
        hit.file,
        hit.sentence.line,
        before,
        after,
        hit.headings,
        hit.sentence.label,
        marked=not _MARKED.isdisjoint(features),
        score=round(item.score, 3),
        defines=bool(features["defines"]) and not hit.history,
        mentions="absent" not in features,
    )


def _shuffled(number: int) -> int:
    """A multiplicative hash."""
    return number * 2654435761 % (1 << 32)


def _usage(hit: Hit) -> Usage:
    heading = hit.headings[-1] if hit.headings else None
    return Usage(hit.sentence.text, hit.file, hit.sentence.line, heading)


def _neighbor(hit: Hit, other: Hit | None) -> str:
    if other is None or other.section != hit.section or other.sentence.heading:
        return ""
    later = max(hit, other)
    another_entry = later.sentence.label and later.sentence.place == 0
    return "" if another_entry else other.sentence.text
