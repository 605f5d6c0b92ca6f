"""Pooling the drafts of both language models, and having the large one judge them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from polyseme.define.best import prompts
from polyseme.define.lm.definer import LanguageModelDefiner
from polyseme.define.lm.measures import Draft, verify
from polyseme.define.lm.prompts import END
from polyseme.engine.generator import Generator
from polyseme.engine.kernels.threads import cores, shares, spread
from polyseme.entries import Candidate
from polyseme.select import rank, signals
from polyseme.senses.leads import Lead, closest, find_leads
from polyseme.senses.queries import Query
from polyseme.text.words import mentions

SMALL_JUDGED = 7
"""How many of the small model's senses the large one judges, beside its own drafts."""
SAME_WORDING = 0.85  # cosine
MIN_PRIOR, MIN_HOPE = 0.1, -2.5
"""Drafts go if the small model's confidence, or both models' log-odds, are under these."""
GUESS_BEAMS, GUESS_TOKENS = 3, 5


@dataclass(frozen=True)
class _Task:
    query: Query
    """With the large model's guess in place of a hidden word."""
    leads: list[Lead]
    hidden: str | None = None
    guess_chance: float = 1


@dataclass(frozen=True)
class PooledDefiner:
    small: LanguageModelDefiner
    large: LanguageModelDefiner
    verifier: Generator
    """The large model, under an adapter for the verify task."""

    def propose(self, queries: Sequence[Query]) -> list[list[Candidate]]:
        parts = shares(queries, cores() if self.large.generator.parallel else 1)
        return list(chain(*spread(self._propose, parts)))

    def _propose(self, asked: Sequence[Query]) -> list[list[Candidate]]:
        tasks = list(map(self._task, asked))
        queries, leads = [task.query for task in tasks], [task.leads for task in tasks]
        smaller = self.small.draft(
            queries, list(map(self.small.strong, queries, leads, strict=True))
        )
        pools = map(self._shortlist, tasks, smaller, self.large.draft(queries, leads), strict=True)
        return self._with_repeats(queries, list(map(self._verified, queries, pools, strict=True)))

    def _task(self, query: Query) -> _Task:
        space = self.small.space
        if not query.hide_word:
            return _Task(query, self.small.leads(query))
        leads = find_leads(space, query.word, query.vector, query.filter(space), inflect=False)
        near = [lead.sense.neighbors for lead in leads]
        if not near:
            return _Task(query, [])
        prompt, shown = prompts.guessing(near), list(chain(*near))
        (found,) = self.large.generator.complete([prompt], END, GUESS_TOKENS, GUESS_BEAMS)
        new = (pair for pair in found if pair[0].isalpha() and pair[0] not in shown)
        guess, likelihood = next(new, (closest(space, query.vector, shown), -3))
        named = replace(query, word=guess, hide_word=False)
        return _Task(named, leads, query.word, math.exp(likelihood))

    def _shortlist(self, task: _Task, small: list[Draft], large: list[Draft]) -> list[Candidate]:
        """The distinct drafts worth judging, with the small model's opinion of them."""
        small, large = (
            [draft for draft in drafts if not mentions(draft.text, task.hidden or "")]
            for drafts in (small, large)
        )
        if not (pool := self.small.measure(task.query, small + large)):
            return []
        ranker = rank.load_ranker(rank.mode_of(task.query))
        prior = ranker.quality(signals.of_each(pool))
        senses = ranker.select(pool[: len(small)], keep_all=True)[:SMALL_JUDGED]
        texts = {(definition.pos, definition.text) for definition in senses}
        meanings = np.array([candidate.meaning for candidate in pool])
        twins = meanings @ meanings.T > SAME_WORDING
        kept: list[int] = []
        for place in sorted(range(len(pool)), key=lambda at: (at < len(small), -prior[at])):
            wanted = place >= len(small) or (pool[place].pos, pool[place].text) in texts
            if wanted and (prior[place] >= MIN_PRIOR or not kept) and not twins[place, kept].any():
                kept.append(place)
        return [
            _with(
                pool[place],
                prior=signals.logit(prior[place], 0.005),
                large=place >= len(small),
                large_likelihood=(place >= len(small)) * pool[place].likelihood,
                copies=math.log(twins[place].sum()),
                guess_chance=math.log(task.guess_chance),
            )
            for place in kept
        ]

    def _verified(self, query: Query, pool: list[Candidate]) -> list[Candidate]:
        """The drafts that may be right, the likeliest first."""
        if not pool:
            return []
        texts = [(candidate.pos, candidate.text) for candidate in pool]
        found, guesses = verify(self.verifier, texts, [query.word or ""] * len(pool))
        checked = [
            _with(replace(c, guesses=guesses[at]), **{f"large_{n}": found[n][at] for n in found})
            for at, c in enumerate(pool)
        ]
        first, *rest = sorted(checked, key=_hope, reverse=True)
        return [first, *(candidate for candidate in rest if _hope(candidate) >= MIN_HOPE)]

    def _with_repeats(
        self, queries: Sequence[Query], pools: list[list[Candidate]]
    ) -> list[list[Candidate]]:
        """Each draft with the chance that an earlier one defines its sense."""
        texts = [
            [prompts.judging(query.word or ""), *(prompts.draft(c.pos, c.text) for c in pool)]
            for query, pool in zip(queries, pools, strict=True)
        ]
        again = [verdict in prompts.AGAIN for verdict in prompts.VERDICTS]
        verdicts = self.large.generator.choose_along(texts, prompts.VERDICTS)
        return [
            [_with(c, judged_again=chance) for c, chance in zip(pool, own @ again, strict=True)]
            for pool, own in zip(pools, verdicts, strict=True)
        ]


def _hope(candidate: Candidate) -> float:
    return candidate.signals["large_verdict"] + candidate.signals["prior"] / 2


def _with(candidate: Candidate, **found: float) -> Candidate:
    more = {name: float(value) for name, value in found.items()}
    return replace(candidate, signals={**candidate.signals, **more})
