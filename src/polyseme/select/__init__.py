"""SELECT: merge candidates that say the same thing, rank the rest, withhold the doubtful."""

from collections.abc import Sequence

from polyseme.define import Kind, Query
from polyseme.entries import Candidate, Definition
from polyseme.kernels.threads import without_blas_threads
from polyseme.select import merge, rank


def select(
    kind: Kind, query: Query, candidates: Sequence[Candidate], keep_all: bool
) -> tuple[Definition, ...]:
    """The definitions of an entry, by the rule that suits the kind of definer."""
    if kind == "nearest":
        chosen = merge.keep_all(candidates)
    elif kind == "lstm":
        chosen = merge.merge_by_bleu(candidates)
    else:
        with without_blas_threads():
            chosen = rank.load_ranker(rank.mode_of(query)).select(candidates, keep_all)
    if query.usages:  # whose confidence is that this is the sense which the sentences use
        chosen.sort(key=lambda definition: -definition.confidence)
    return tuple(chosen[:1] if query.one_sense and not keep_all else chosen)
