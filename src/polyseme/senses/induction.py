"""Word sense induction: parting a term's passages into those of each sense."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from polyseme.atoms.space import Space
from polyseme.corpus.concordance import Passage
from polyseme.engine.linalg import unit
from polyseme.entries import Floats, Ints, Sense, Usage
from polyseme.senses.queries import Query
from polyseme.senses.usages import contexts

MAX_SENSES = 3
_SEEDS = 12
"""A sense must have a passage among so many of the best."""
_RANK_WORTH = 0.06  # the similarity that a point of a passage's score is worth
_MARGIN = 0.05
"""A passage leaves the first sense only if it is this much nearer to another."""
_LEAST_CONTRAST = (0.24, 0.4)
"""For the second sense and the third. About a third of ordinary terms reach the first of these."""


class Cluster(NamedTuple):
    passages: list[Passage]
    """The most defining first."""
    sense: Sense | None
    """The atom that they lie nearest to."""
    share: float
    """Its part of the term's uses."""


def induce_senses(
    space: Space, query: Query, passages: Sequence[Passage], embed: Callable[[list[str]], Floats]
) -> list[Cluster]:
    """One cluster for each sense that may be there. The first has the best passage.

    Each grows from a seed: a good passage that is unlike those of the senses before it.
    """
    word, count = query.headword or "", len(passages)
    wide = [Usage(" ".join([*p.headings[-1:], p.before, p.text, p.after])) for p in passages]
    topics = contexts(space, word, [*wide, *query.usages])  # [passage and then use, dimension]
    atoms = space.atoms[[sense.atom for sense in query.senses]]
    profiles = unit(topics @ atoms.T)  # [passage and then use, atom]
    by_topic = 0.45 * topics @ topics[:count].T + 0.05 * profiles @ profiles[:count].T
    meanings = embed([passage.text for passage in passages])
    same_file = np.array([[one.file == other.file for other in passages] for one in passages])
    similarity = by_topic[:count] + 0.36 * meanings @ meanings.T + 0.14 * same_file
    groups = _grow(similarity, np.array([passage.score for passage in passages]))
    uses = np.stack([by_topic[:, group[:4]].mean(axis=1) for group in groups]).argmax(axis=0)
    return [
        Cluster(
            [passages[place] for place in group],
            _nearest_sense(query, profiles[group].sum(axis=0)),
            float(np.mean(uses == number)),
        )
        for number, group in enumerate(groups)
    ]


def _nearest_sense(query: Query, profile: Floats) -> Sense | None:
    """Near words from English at large say nothing of a term, so only the atom is kept."""
    if not query.senses:
        return None
    return replace(query.senses[profile.argmax()], neighbors=(), usages=())


def _grow(similarity: Floats, scores: Floats) -> list[Ints]:
    """The places of each group's passages."""
    seeds = [0]
    groups: list[Ints] = [np.arange(len(scores))]
    merit = _RANK_WORTH * scores
    while len(seeds) < min(MAX_SENSES, len(scores)):
        novelty = merit - similarity[seeds].max(axis=0)
        novelty[seeds] = -np.inf
        tried = [*seeds, int(novelty[:_SEEDS].argmax())]
        pull = similarity[tried] + _MARGIN * (np.array(tried) == 0)[:, None]
        owners = pull.argmax(axis=0)
        owners[tried] = range(len(tried))
        *others, new = (np.flatnonzero(owners == number) for number in range(len(tried)))
        contrast = min(_contrast(similarity, other, new) for other in others)
        if merit[new[0]] + contrast < _LEAST_CONTRAST[len(seeds) - 1]:
            break
        seeds, groups = tried, [*others, new]
    return groups


def _contrast(similarity: Floats, one: Ints, other: Ints) -> float:
    """High if the leading passages of each group are like their own, and unlike the other's."""
    between = similarity[np.ix_(one[:3], other[:3])].mean()
    within = [similarity[pair] for group in (one, other) for pair in combinations(group[:4], 2)]
    return float(np.mean(within or between) / 2 - between)
