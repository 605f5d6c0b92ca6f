"""Writing candidates with the language model."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

from polyseme.atoms.leads import Lead, find_leads, nameless_leads
from polyseme.atoms.space import Space
from polyseme.atoms.usages import usage_leads
from polyseme.define import Query
from polyseme.define.lm import prompts
from polyseme.define.lm.adapter import Adapter
from polyseme.define.lm.cache import converted
from polyseme.define.lm.convert import convert_encoder, convert_generator
from polyseme.define.lm.engine import Encoder, Generator
from polyseme.define.lm.measures import Attempt, Draft, measure
from polyseme.entries import PARTS_OF_SPEECH, Candidate
from polyseme.words import content_words, mentions

ENCODER = "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
_LABELS = (*PARTS_OF_SPEECH, None)


@cache
def load_encoder() -> Encoder:
    return Encoder(converted(*ENCODER, "", convert_encoder))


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

    @classmethod
    def load(cls, folder: Path, space: Space) -> Self:
        adapter = Adapter.load(folder)
        generator = converted(
            adapter.base,
            adapter.revision,
            adapter.digest(),
            lambda base, out: convert_generator(base, adapter, out),
        )
        return cls(Generator(generator), load_encoder(), space, adapter.max_tokens)

    def propose(self, queries: Sequence[Query]) -> list[list[Candidate]]:
        return self.follow(queries, [self.leads(query) for query in queries])

    def leads(self, query: Query) -> list[Lead]:
        if query.usages and query.word:
            return usage_leads(self.space, query.word, query.vector, query.senses, query.usages)
        search = nameless_leads if query.hide_word else find_leads
        return search(self.space, query.word, query.vector)

    def follow(self, queries: Sequence[Query], leads: list[list[Lead]]) -> list[list[Candidate]]:
        """The measured candidates that each query's leads give."""
        plans = self._plan(queries, leads)
        results = []
        for query, plan, written in zip(queries, plans, self._write(plans), strict=True):
            drafts = _usable(query, written)
            if not drafts and query.word and not query.hide_word:
                # All were circular, as "in a sequential manner" is: forbid their words, and retry.
                used = {w for draft in written for w in re.findall(r"\w+", draft.text)}
                banned = sorted(word for word in used if mentions(query.word, word))
                drafts = _usable(query, self._write([plan], banned)[0])
            results.append(measure(self.generator, self.encoder, self.space, query, drafts))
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
        return [sorted(plan, key=lambda a: -a.chance)[: self.effort.attempts] for plan in plans]


def _usable(query: Query, drafts: list[Draft]) -> list[Draft]:
    """The drafts that say something, without using the headword."""
    return [d for d in drafts if content_words(d.text) and not mentions(d.text, query.word or "")]


def _evidence(query: Query, lead: Lead) -> str:
    word = lead.stand_in if query.hide_word else query.word
    usages = [usage.text for usage in lead.sense.usages]
    return prompts.evidence(word, lead.sense.neighbors, usages, query.field)
