"""Drafting from passages: write for each sense, then measure how far the passages bear it out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import TYPE_CHECKING

from polyseme.atoms.space import Space
from polyseme.corpus.matching import Forms
from polyseme.define.passages import prompts, wording
from polyseme.define.passages.excerpts import Excerpt, excerpts
from polyseme.define.passages.support import Support
from polyseme.engine.chat import Chat, ChatModel, Reply
from polyseme.entries import Candidate
from polyseme.select.grounding import MIN_COVERAGE
from polyseme.select.signals import logit
from polyseme.senses.induction import Cluster, induce_senses
from polyseme.senses.queries import Query, Reading

if TYPE_CHECKING:
    from polyseme.engine.encoder import Encoder

FIRST_WORDS, LATER_WORDS = 130, 70
"""The passages that are read for a term's first sense, and for each later one."""
_SAME_WORDING = 0.7
"""A draft with this share of an outright definition's content gives way to its wording."""


@dataclass
class _Attempt:
    """One sense of one term, as it passes through the steps."""

    number: int
    query: Query
    reading: Reading
    cluster: Cluster
    sense: int
    """The cluster's place among the term's."""
    excerpts: list[Excerpt]
    chat: Chat

    @property
    def term(self) -> str:
        return self.query.headword or ""

    @property
    def names(self) -> tuple[str, ...]:
        return self.query.term.spellings if self.query.term else (self.term,)

    @property
    def support(self) -> Support:
        return Support(self.reading.language, [self.term])

    @property
    def evidence(self) -> str:
        return " ".join(excerpt.text for excerpt in self.excerpts)


@dataclass(frozen=True)
class PassageDefiner:
    chat: ChatModel
    encoder: Encoder
    space: Space

    def propose(self, queries: Sequence[Query]) -> list[list[Candidate]]:
        found: list[list[Candidate]] = [[] for _ in queries]
        attempts = [a for number, query in enumerate(queries) for a in self._plan(number, query)]
        for (system, turns), alike in groupby(attempts, lambda a: _opening(a.reading)):
            self.chat.begin(system, turns)
            for attempt, candidate in self._draft(list(alike)):
                found[attempt.number].append(candidate)
        return found

    def _plan(self, number: int, query: Query) -> list[_Attempt]:
        if not (reading := query.reading) or not reading.passages:
            return []
        clusters = induce_senses(self.space, query, reading.passages, self.encoder.embed)
        attempts = []
        for place, cluster in enumerate(clusters):
            shown = excerpts(cluster.passages, LATER_WORDS if place else FIRST_WORDS)
            chat = _chat(query, reading, [excerpt.text for excerpt in shown])
            attempts.append(_Attempt(number, query, reading, cluster, place, shown, chat))
        return attempts

    def _draft(self, attempts: list[_Attempt]) -> list[tuple[_Attempt, Candidate]]:
        """For each sense a draft from its passages, and for each term one from memory alone."""
        firsts = [attempt for attempt in attempts if not attempt.sense]
        chats = [a.chat for a in attempts] + [_chat(a.query, a.reading, ()) for a in firsts]
        replies = zip([*attempts, *firsts], self.chat.reply(chats, prompts.MAX_TOKENS), strict=True)
        drafts = [
            (attempt, reply, _candidate(attempt, reply, from_memory=place >= len(attempts)))
            for place, (attempt, reply) in enumerate(replies)
        ]
        drafts = [draft for draft in drafts if draft[2].signals["content"]]
        if not drafts:
            return []
        checks = [attempt.chat.then(reply.text, prompts.CHECK) for attempt, reply, _ in drafts]
        meanings = self.encoder.embed([candidate.text for _, _, candidate in drafts])
        measured = zip(drafts, self.chat.agree(checks), meanings, strict=True)
        return [
            (
                attempt,
                replace(c, signals={**c.signals, "verdict": logit(yes, 0.02)}, meaning=vector),
            )
            for (attempt, _, c), yes, vector in measured
        ]


def _opening(reading: Reading) -> tuple[str, tuple[str, ...]]:
    return prompts.opening(reading.language.partition("-")[0], reading.title, reading.style)


def _chat(query: Query, reading: Reading, passages: Sequence[str]) -> Chat:
    system, turns = _opening(reading)
    return Chat(system, (*turns, prompts.question(reading.title, query.headword or "", passages)))


def _candidate(attempt: _Attempt, reply: Reply, from_memory: bool) -> Candidate:
    support, evidence = attempt.support, attempt.evidence
    pos, text = prompts.parse(reply.text, attempt.term)
    text = wording.without_subject(text, Forms(attempt.names), attempt.reading.language)
    text = wording.without_padding(text, reply.whole, evidence)
    cited, formal = support.citations(text, attempt.excerpts), False
    if quote := None if from_memory else _quotation(attempt, text):
        text, excerpt, formal = quote
        cited = (excerpt.passage.usage,)
    text = wording.styled(text, [gloss.text for gloss in attempt.reading.style], evidence)
    signals = {
        "from_memory": from_memory,
        "sense": attempt.sense,
        "share": attempt.cluster.share,
        "quoted": bool(quote),
        "formal": formal,
        "content": len(support.stems(text)),
        "length": len(text.split()),
        "circular": not quote and _is_circular(attempt, text),
        "coverage": support.coverage(text, evidence),
        "passage_score": attempt.excerpts[0].passage.score,
    } | ({} if reply.likelihood is None else {"likelihood": reply.likelihood})
    measured = {name: float(value) for name, value in signals.items()}
    return Candidate(
        text, pos, attempt.cluster.sense, reply.likelihood or 0, measured, usages=cited
    )


def _is_circular(attempt: _Attempt, text: str) -> bool:
    """Whether a draft leans on its term: it opens with it, or adds next to nothing to its words."""
    use = Forms((attempt.term,)).pattern.search(text)
    opens = use is not None and not attempt.support.stems(text[: use.start()])
    return (opens and not attempt.term.isupper()) or len(attempt.support.stems(text)) < 2


def _quotation(attempt: _Attempt, draft: str) -> tuple[str, Excerpt, bool] | None:
    """The documents' own definition, if it is formal, or the draft rewords it or strays from it."""
    support, forms, found = attempt.support, Forms(attempt.names), []
    for excerpt in attempt.excerpts:
        if said := wording.definiens(excerpt.passage, forms, attempt.reading.language):
            text, formal = said
            reworded = support.coverage(text, draft) >= _SAME_WORDING
            strays = excerpt is attempt.excerpts[0] and not excerpt.passage.label
            strays = strays and support.coverage(draft, attempt.evidence) < MIN_COVERAGE
            if formal or ((reworded or strays) and len(support.stems(text)) >= 3):
                found.append((text, excerpt, formal))
    return max(found, key=lambda quote: quote[2], default=None)
