"""The signals by which selection tells a good candidate from a bad one."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, SupportsFloat

import numpy as np

from polyseme.atoms.space import Space
from polyseme.define.lm import prompts
from polyseme.define.lm.particulars import MIN_NAME_COSINE, invented, without_particulars
from polyseme.engine.linalg import unit
from polyseme.entries import Candidate, Floats
from polyseme.senses.leads import Lead, closest
from polyseme.senses.neighbors import largest
from polyseme.senses.queries import Query
from polyseme.text.words import content_words

if TYPE_CHECKING:
    from polyseme.engine.encoder import Encoder
    from polyseme.engine.generator import Generator

GUESSES = 300


@dataclass(frozen=True)
class Attempt:
    """A lead and a part of speech to write for."""

    lead: Lead
    pos: str | None
    prompt: str
    chance: float
    """The probability of the part of speech, where "no such sense" is one of the choices."""
    doubt: float
    """The probability of "no such sense"."""


@dataclass(frozen=True)
class Draft:
    attempt: Attempt
    text: str
    likelihood: float


def measure(
    generator: Generator, encoder: Encoder, space: Space, query: Query, drafts: Sequence[Draft]
) -> list[Candidate]:
    """The drafts for one query, as candidates."""
    if not drafts:
        return []
    if not query.usages:  # which may well state particulars
        drafts = [
            replace(draft, text=without_particulars(draft.text, _borne_out(space, query, draft)))
            for draft in drafts
        ]
    candidates = [_candidate(space, query, draft) for draft in drafts]
    words = [_tested_word(space, query, draft.attempt.lead) for draft in drafts]
    meanings, named = np.split(encoder.embed([*(d.text for d in drafts), *words]), 2)
    found, guesses = verify(generator, [(d.attempt.pos, d.text) for d in drafts], words)
    found["word_cosine"] = np.einsum("cd,cd->c", meanings, named)
    if query.usages:
        cosines = meanings @ encoder.embed([usage.text for usage in query.usages]).T
        found |= {"usage_cosine": cosines.mean(axis=1), "best_usage_cosine": cosines.max(axis=1)}
    return [
        replace(
            candidate,
            signals={**candidate.signals, **{name: float(found[name][i]) for name in found}},
            meaning=meanings[i],
            guesses=guesses[i],
        )
        for i, candidate in enumerate(candidates)
    ]


def verify(
    generator: Generator, texts: Sequence[tuple[str | None, str]], words: Sequence[str]
) -> tuple[dict[str, Floats], Floats]:
    """For each part of speech and text: whether it defines its word, and what else it may."""
    scores, answers = generator.score(
        [
            (prompts.verification_prompt(*text), prompts.answer(word), prompts.YES)
            for text, word in zip(texts, words, strict=True)
        ]
    )
    guess, yes = scores.T
    found = {
        "guess": guess,  # log p(word | definition)
        "best_guess": answers.max(axis=1),
        "verdict": yes - np.log1p(-np.minimum(np.exp(yes), 0.999)),  # the log-odds of yes
    }
    # The likeliest answer overall is usually the headword, which tells no two drafts apart.
    return found, answers[:, largest(np.exp(answers).sum(axis=0), GUESSES + 1)[1:]]


def _borne_out(space: Space, query: Query, draft: Draft) -> Callable[[str], bool]:
    evidence = np.stack([query.vector, draft.attempt.lead.direction], axis=1)
    return lambda name: bool((space.lookup([name.lower()]) @ evidence >= MIN_NAME_COSINE).any())


def _tested_word(space: Space, query: Query, lead: Lead) -> str:
    """The headword or, if it is hidden, the lead's word that is most like it."""
    if query.word is not None and not query.hide_word:
        return query.word
    return closest(space, query.vector, lead.sense.neighbors)


def _candidate(space: Space, query: Query, draft: Draft) -> Candidate:
    attempt, lead, words = draft.attempt, draft.attempt.lead, content_words(draft.text)
    said = unit(space.lookup(words).sum(axis=0))
    signals: dict[str, SupportsFloat] = {
        "likelihood": draft.likelihood,
        "length": math.log(len(draft.text.split())),
        "repetition": 1 - len(set(words)) / len(words),
        "invented": invented(draft.text, _borne_out(space, query, draft)),
        "pos_chance": math.log(attempt.chance),
        "doubt": attempt.doubt,
        "weight": lead.sense.weight,
        "inflection": lead.source == "inflection",
        "main": lead.source == "usage",
        "sentences": len(lead.sense.usages),
        "lead_cosine": lead.direction @ query.vector,
        "vector_cosine": said @ query.vector,
        "evidence_cosine": said @ lead.direction,
    }
    if query.hide_word:
        signals["stand_in"] = lead.stand_in is not None
        likeness = space.lookup([lead.stand_in] if lead.stand_in else []) @ query.vector
        signals["stand_in_cosine"] = likeness.sum()
    measured = {name: float(value) for name, value in signals.items()}
    return Candidate(
        draft.text, attempt.pos, lead.sense, draft.likelihood, measured, topic=lead.direction
    )
