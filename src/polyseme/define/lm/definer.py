"""Writing candidates with the language model."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import TYPE_CHECKING

from polyseme.atoms.space import Space
from polyseme.define.lm import prompts
from polyseme.define.lm.measures import Attempt, Draft, measure
from polyseme.engine.kernels.threads import cores, shares, spread
from polyseme.entries import PARTS_OF_SPEECH, Candidate
from polyseme.senses.leads import Lead, find_leads, nameless_leads
from polyseme.senses.queries import Query
from polyseme.senses.usages import usage_leads
from polyseme.text.words import content_words, mentions

if TYPE_CHECKING:
    from polyseme.engine.encoder import Encoder
    from polyseme.engine.generator import Generator

_LABELS = (*PARTS_OF_SPEECH, None)
# For a named word with no sentences, weaker evidence than this costs time and adds no right senses.
MIN_LEAD_WEIGHT, MIN_LEAD_COSINE, MIN_POS_PROBABILITY = 0.08, 0.25, 0.15
ALWAYS_KEEP = 5
"""So many leads, and then attempts, go on however weak they are."""


@dataclass(frozen=True)
class Effort:
    """How widely to search for each word."""

    attempts: int = 22
    """How many pairs of a lead and a part of speech to write for."""
    least_chance: float = 0.08
    """A part of speech less likely than this is not tried."""
    beams: int = 2


@dataclass(frozen=True)
class LanguageModelDefiner:
    generator: Generator
    encoder: Encoder
    space: Space
    max_tokens: int
    effort: Effort = Effort()

    def propose(self, queries: Sequence[Query]) -> list[list[Candidate]]:
        # With words of its own, one thread's Python runs while the others multiply.
        parts = shares(queries, cores() if self.generator.parallel else 1)

        def propose(part: Sequence[Query]) -> list[list[Candidate]]:
            return self.follow(part, [self.strong(query, self.leads(query)) for query in part])

        return list(chain(*spread(propose, parts)))

    def leads(self, query: Query) -> list[Lead]:
        allowed = query.filter(self.space)
        if query.usages and query.word:
            return usage_leads(
                self.space, query.word, query.vector, query.senses, query.usages, allowed
            )
        if query.hide_word:
            return nameless_leads(self.space, query.word, query.vector, allowed)
        return find_leads(self.space, query.word, query.vector, allowed)

    def strong(self, query: Query, leads: list[Lead]) -> list[Lead]:
        """The leads that the small model can make something of."""
        if query.usages or query.hide_word:
            return leads
        return leads[:ALWAYS_KEEP] + [
            lead
            for lead in leads[ALWAYS_KEEP:]
            if lead.sense.weight >= MIN_LEAD_WEIGHT
            and lead.direction @ query.vector >= MIN_LEAD_COSINE
        ]

    def follow(self, queries: Sequence[Query], leads: list[list[Lead]]) -> list[list[Candidate]]:
        """The measured candidates that each query's leads give."""
        return list(map(self.measure, queries, self.draft(queries, leads), strict=True))

    def measure(self, query: Query, drafts: Sequence[Draft]) -> list[Candidate]:
        return measure(self.generator, self.encoder, self.space, query, drafts)

    def draft(self, queries: Sequence[Query], leads: list[list[Lead]]) -> list[list[Draft]]:
        return replace(self, generator=self.generator.remembering())._draft(queries, leads)

    def _draft(self, queries: Sequence[Query], leads: list[list[Lead]]) -> list[list[Draft]]:
        plans = self._plan(queries, leads)
        results = []
        for query, plan, written in zip(queries, plans, self._write(plans), strict=True):
            drafts = _usable(query, written)
            if not drafts and query.word and not query.hide_word:
                # All were circular, as "in a sequential manner" is: forbid their words, and retry.
                used = {w for draft in written for w in re.findall(r"\w+", draft.text)}
                parts = re.findall(r"[^\W_]+", query.word)
                banned = sorted(w for w in used if any(mentions(w, part) for part in parts))
                drafts = _usable(query, self._write([plan], banned)[0])
            results.append(drafts)
        return results

    def _write(self, plans: list[list[Attempt]], banned: Sequence[str] = ()) -> list[list[Draft]]:
        asked = [attempt.prompt for plan in plans for attempt in plan]
        beams = self.effort.beams
        texts = iter(self.generator.complete(asked, prompts.END, self.max_tokens, beams, banned))
        return [
            [Draft(attempt, *found) for attempt in plan for found in next(texts)] for plan in plans
        ]

    def _plan(self, queries: Sequence[Query], leads: list[list[Lead]]) -> list[list[Attempt]]:
        """For each query, the likeliest pairs of a lead and a part of speech."""
        asked = [
            (number, lead, _evidence(query, lead))
            for number, query in enumerate(queries)
            for lead in leads[number]
        ]
        choices = [*map(prompts.label, _LABELS), prompts.NO_SENSE]
        chances = self.generator.choose([prompt for _, _, prompt in asked], choices).tolist()
        plans: list[list[Attempt]] = [[] for _ in queries]
        for (number, lead, prompt), (*odds, doubt) in zip(asked, chances, strict=True):
            plans[number] += [
                Attempt(lead, pos, prompt + prompts.label(pos) + prompts.SEPARATOR, chance, doubt)
                for pos, chance in zip(_LABELS, odds, strict=True)
                if chance >= min(self.effort.least_chance, max(odds))
            ]
        return [
            _hopeful(*pair)[: self.effort.attempts] for pair in zip(queries, plans, strict=True)
        ]


def _hopeful(query: Query, plan: list[Attempt]) -> list[Attempt]:
    """The attempts that are worth writing, the likeliest first."""
    ranked = sorted(plan, key=lambda attempt: -attempt.chance)
    bar = 0 if query.hide_word or query.usages else MIN_POS_PROBABILITY
    return ranked[:ALWAYS_KEEP] + [
        attempt for attempt in ranked[ALWAYS_KEEP:] if attempt.chance >= bar
    ]


def _usable(query: Query, drafts: list[Draft]) -> list[Draft]:
    """The drafts that say something, without using the headword."""
    return [d for d in drafts if content_words(d.text) and not mentions(d.text, query.word or "")]


def _evidence(query: Query, lead: Lead) -> str:
    word = lead.stand_in if query.hide_word else query.word
    usages = [usage.text for usage in lead.sense.usages]
    return prompts.evidence(word, lead.sense.neighbors, usages, query.field)
