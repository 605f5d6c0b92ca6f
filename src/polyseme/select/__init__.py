"""SELECT: merge candidates that say the same thing, rank the rest, withhold the doubtful."""

from collections.abc import Sequence

from polyseme.define import Kind, Query
from polyseme.entries import Candidate, Definition
from polyseme.select import merge


def select(
    kind: Kind, query: Query, candidates: Sequence[Candidate], keep_all: bool
) -> tuple[Definition, ...]:
    """The definitions of an entry, by the rule that suits the kind of definer."""
    if kind == "nearest":
        return tuple(merge.keep_all(candidates))
    return tuple(merge.merge_by_bleu(candidates))
