"""Writing candidates with the language model, and measuring each one for selection."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np

from polyseme.atoms.leads import Lead, find_leads
from polyseme.atoms.space import Space, unit
from polyseme.atoms.usages import usage_leads
from polyseme.define import Query
from polyseme.define.lm import prompts
from polyseme.define.lm.adapter import Adapter
from polyseme.define.lm.cache import converted
from polyseme.define.lm.convert import convert_encoder, convert_generator
from polyseme.define.lm.engine import Encoder, Generator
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

    attempts: int = 30
    """How many pairs of a lead and a part of speech to write for."""
    least_chance: float = 0.08
    """A part of speech less likely than this is not tried."""
    beams: int = 2


@dataclass(frozen=True)
class _Attempt:
    lead: Lead
    pos: str | None
    prompt: str
    chance: float
    """The probability of the part of speech, where "no such sense" is one of the choices."""
    doubt: float
    """The probability of "no such sense"."""


@dataclass(frozen=True)
class LanguageModelDefiner:
    generator: Generator
    encoder: Encoder
    space: Space
    max_tokens: int
    effort: Effort = Effort()  # noqa: RUF009  frozen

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
        return find_leads(self.space, query.word, query.vector, inflect=not query.hide_word)

    def follow(self, queries: Sequence[Query], leads: list[list[Lead]]) -> list[list[Candidate]]:
        """The measured candidates that each query's leads give."""
        plans = self._plan(queries, leads)
        written = iter(
            self.generator.complete(
                [attempt.prompt for plan in plans for attempt in plan],
                prompts.END,
                self.max_tokens,
                self.effort.beams,
            )
        )
        results = []
        for query, plan in zip(queries, plans, strict=True):
            drafts = [
                self._draft(query, attempt, text, likelihood, beam)
                for attempt in plan
                for beam, (text, likelihood) in enumerate(next(written))
                if content_words(text) and not (query.word and mentions(text, query.word))
            ]
            results.append(self._measure(query, drafts) if drafts else [])
        return results

    def _plan(self, queries: Sequence[Query], leads: list[list[Lead]]) -> list[list[_Attempt]]:
        """For each query, the likeliest pairs of a lead and a part of speech."""
        asked = [
            (number, lead, _evidence(query, lead))
            for number, query in enumerate(queries)
            for lead in leads[number]
        ]
        choices = [*map(prompts.label, _LABELS), prompts.NO_SENSE]
        chances = self.generator.choose([prompt for _, _, prompt in asked], choices).tolist()
        plans: list[list[_Attempt]] = [[] for _ in queries]
        for (number, lead, prompt), (*odds, doubt) in zip(asked, chances, strict=True):
            plans[number] += [
                _Attempt(lead, pos, prompt + prompts.label(pos) + prompts.SEPARATOR, chance, doubt)
                for pos, chance in zip(_LABELS, odds, strict=True)
                if chance >= min(self.effort.least_chance, max(odds))
            ]
        return [sorted(plan, key=lambda a: -a.chance)[: self.effort.attempts] for plan in plans]

    def _draft(
        self, query: Query, attempt: _Attempt, text: str, likelihood: float, beam: int
    ) -> Candidate:
        lead, words = attempt.lead, content_words(text)
        said = unit(self.space.lookup(words).sum(axis=0))
        signals = {
            "likelihood": likelihood,
            "length": math.log(len(text.split())),
            "repetition": 1 - len(set(words)) / len(words),
            "beam": beam,
            "pos_chance": math.log(attempt.chance),
            "doubt": attempt.doubt,
            "weight": lead.sense.weight,
            "inflection": lead.source == "inflection",
            "cluster": lead.source == "cluster",
            "main": lead.source == "usage",
            "sentences": len(lead.sense.usages),
            "lead_cosine": lead.direction @ query.vector,
            "vector_cosine": said @ query.vector,
            "obedience": said @ lead.direction,
        }
        measured = {name: float(value) for name, value in signals.items()}
        return Candidate(text, attempt.pos, lead.sense, likelihood, measured, topic=lead.direction)

    def _measure(self, query: Query, drafts: list[Candidate]) -> list[Candidate]:
        """Add each draft's meaning and, unless the word is hidden, whether it defines the word."""
        kinds = list(dict.fromkeys((draft.pos, draft.text) for draft in drafts))
        word = None if query.hide_word else query.word
        headword, *meanings = self.encoder.embed([word or "", *(text for _, text in kinds)])
        checks: list[dict[str, float]] = [{} for _ in kinds]
        if word is not None:
            scores = self.generator.score(
                [(prompts.riddle(*kind), prompts.answer(word), prompts.YES) for kind in kinds]
            )
            for check, meaning, (_, guess, yes) in zip(checks, meanings, scores, strict=True):
                check["guess"] = float(guess)
                check["verdict"] = float(yes - np.log1p(-min(np.exp(yes), 0.999)))
                check["word_cosine"] = float(meaning @ headword)
        if query.usages:
            sentences = self.encoder.embed([usage.text for usage in query.usages])
            for check, cosines in zip(checks, np.array(meanings) @ sentences.T, strict=True):
                check["usage_cosine"] = float(cosines.mean())
                check["best_usage_cosine"] = float(cosines.max())
        places = [kinds.index((draft.pos, draft.text)) for draft in drafts]
        return [
            replace(draft, signals={**draft.signals, **checks[place]}, meaning=meanings[place])
            for draft, place in zip(drafts, places, strict=True)
        ]


def _evidence(query: Query, lead: Lead) -> str:
    word = None if query.hide_word else query.word
    usages = [usage.text for usage in lead.sense.usages]
    return prompts.evidence(word, lead.sense.neighbors, usages, query.field)
