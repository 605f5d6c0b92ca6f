"""What the adapter learns from: a dictionary's definitions, paired with evidence from vectors."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from polyseme.atoms.space import Space
from polyseme.define.lm import prompts
from polyseme.entries import Gloss
from polyseme.progress import progress
from polyseme.senses.leads import Lead, find_leads
from polyseme.senses.match_leads import fits
from polyseme.text.words import mentions

type Example = list[tuple[str, float]]
"""Pieces of text, each with its weight in the loss."""


class Unread(str):
    """An answer whose first token is scored, but which the rest of its example does not read."""


GOOD_FIT, SURE_FIT, NO_FIT = 0.50, 0.58, 0.36
FIT_MARGIN = 0.06
"""How far a definition may trail the best one of another part of speech, and still be taught."""
COUNT_BONUS = 0.015  # for each e-fold of a sense's frequency: obscure senses often fit by chance
HIDDEN_SHARE, USAGE_SHARE, FIELD_SHARE, BARE_SHARE = 0.18, 0.2, 0.5, 0.05
NO_SENSE_SHARE, VERIFY_SHARE = 0.08, 0.33
DECISION = 3.0  # the weight of a one-token decision, beside the ten or so tokens of a definition
MAX_WORDS = 30
MAX_PASSES = 4  # over a dictionary too small to give enough examples in one
_ASIDE = re.compile(r"\s*\([^()]*\)")


def make_examples(
    space: Space, glosses: Sequence[Gloss], count: int, seed: int, for_style: bool = False
) -> list[Example]:
    """Up to `count` examples. Common words with many senses are the likeliest to be drawn.

    `for_style` teaches every gloss just as it is written, to an adapter that can already define.
    """
    draw = random.Random(seed)
    senses = _teachable(space, glosses, for_style)
    rows = sorted(senses, key=lambda row: draw.expovariate(len(senses[row]) / np.sqrt(row + 1000)))
    examples = [
        definition(prompts.evidence(g.word, (), g.examples[:shown], g.field), g)
        for shown in range(1, MAX_PASSES)
        for g in glosses
        if for_style and space.find(g.word) is None and not mentions(g.text, g.word)
    ][: count // 2]  # terms with no vector, which a corpus has sentences for
    with progress("Matching definitions to senses", count) as advance:
        for row in rows * MAX_PASSES:
            leads = find_leads(space, space.words[row], space.vectors[row])
            new = [
                *_define(space, senses[row], leads, draw, for_style),
                *_verify(space, senses, row, leads, draw),
            ]
            examples += new
            advance(len(new))
            if len(examples) >= count:
                break
    return examples[:count]


def _teachable(space: Space, glosses: Sequence[Gloss], verbatim: bool) -> dict[int, list[Gloss]]:
    """By row, one plain wording of each sense, which does not use its own headword."""
    # Where most headwords are in lower case, a capital marks a name: `Bush` is not `bush`.
    names_differ = sum(gloss.word.islower() for gloss in glosses) > len(glosses) / 2
    senses: defaultdict[int, dict[str, Gloss]] = defaultdict(dict)
    for gloss in glosses:
        row = space.find(gloss.word)
        if row is None or (
            names_differ and not gloss.word.islower() and space.words[row].islower()
        ):
            continue
        text = gloss.text if verbatim else _ASIDE.sub("", gloss.text).strip(" ,:")
        if (verbatim or 1 < len(text.split()) <= MAX_WORDS) and not mentions(text, gloss.word):
            senses[row].setdefault(gloss.concept or text, replace(gloss, text=text))
    return {row: list(found.values()) for row, found in senses.items()}


def _define(
    space: Space, glosses: list[Gloss], leads: list[Lead], draw: random.Random, every: bool
) -> Iterator[Example]:
    if not leads:
        return
    scores = fits(space, leads, glosses)  # [gloss, lead]
    ranks = scores + COUNT_BONUS * np.log1p([[gloss.count] for gloss in glosses])
    commonest = max(glosses, key=lambda gloss: gloss.count)
    for gloss, score, rank in zip(glosses, scores, ranks, strict=True):
        rivals = ranks[[other.pos == gloss.pos for other in glosses]].max(axis=0)
        bar = SURE_FIT if commonest.count and not gloss.count else GOOD_FIT
        # A lead teaches a sense only if it separates that sense from the word's others.
        own = (score >= bar) & (rank >= rivals) & (rank >= ranks.max(axis=0) - FIT_MARGIN)
        near: Sequence[str] = ()
        if own.any():
            near = draw.choices(leads, (own * np.exp(10 * score)).tolist())[0].sense.neighbors
        elif len(glosses) == 1:
            near = leads[0].sense.neighbors
        elif every:
            near = leads[score.argmax()].sense.neighbors
        usages = [example for example in gloss.examples if mentions(example, gloss.word)]
        field = gloss.field if draw.random() < FIELD_SHARE else None
        if usages and draw.random() < (0.5 if every else USAGE_SHARE):
            usages = draw.sample(usages, min(len(usages), draw.choice((1, 1, 2, 3))))
            near = near if draw.random() < 0.5 else ()
            yield definition(prompts.evidence(gloss.word, near, usages, field), gloss)
        elif near:
            word = None if draw.random() < HIDDEN_SHARE else gloss.word
            yield definition(prompts.evidence(word, near, field=field), gloss)
    if draw.random() < BARE_SHARE:
        yield definition(prompts.evidence(commonest.word, ()), commonest)
    # A user's glossary lacks most senses, so it cannot show that a lead is none.
    for lead, best in zip(leads, scores.max(axis=0), strict=True):
        if not every and best < NO_FIT and draw.random() < NO_SENSE_SHARE:
            prompt = prompts.evidence(commonest.word, lead.sense.neighbors)
            yield [(prompt, 0), (prompts.NO_SENSE, DECISION / 2)]


def definition(prompt: str, gloss: Gloss) -> Example:
    return [
        (prompt, 0),
        (prompts.label(gloss.pos), DECISION / 2),
        (prompts.SEPARATOR, 0),
        (prompts.meaning(gloss.text) + prompts.END, 1),
    ]


def _verify(
    space: Space, senses: dict[int, list[Gloss]], row: int, leads: list[Lead], draw: random.Random
) -> Iterator[Example]:
    """True pairs, and false ones that define a merely related thing, as the definer tends to."""
    own = senses[row]
    kin = {word for gloss in own for word in gloss.related}
    others = [
        senses[found]
        for lead in leads
        for near in lead.sense.neighbors
        if near not in kin
        and (found := space.rows[near]) in senses
        and not any(own[0].word in gloss.related for gloss in senses[found])
    ]
    for gloss in own:
        obscure = not gloss.count and len(own) > 4
        if not others or draw.random() >= VERIFY_SHARE / (3 if obscure else 1):
            continue
        yield [
            (prompts.verification_prompt(gloss.pos, gloss.text), 0),
            (prompts.answer(gloss.word), 1),
            (prompts.YES, DECISION),
        ]
        # Half of the false pairs keep the word and half the text, so neither gives the answer away.
        choices = draw.choice(others)
        (other,) = draw.choices(choices, [1 + np.log1p(choice.count) for choice in choices])
        shown, word = (other, gloss.word) if draw.random() < 0.6 else (gloss, other.word)
        if not mentions(shown.text, word):
            prompt = prompts.verification_prompt(shown.pos, shown.text) + prompts.answer(word)
            yield [(prompt, 0), (prompts.NO, DECISION)]
