"""What the comparison measures of a system: its outputs, their scores and their faults."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import cast

from polyseme.define.lstm.definer import LstmDefiner
from polyseme.define.lstm.regularizer import DISTANCES
from polyseme.define.lstm.trainer import encode, perplexity, usable
from polyseme.entries import Entry, Gloss
from polyseme.evaluate.scores import ScoreSettings, score
from polyseme.model import Model
from polyseme.paper.systems import EQUAL_OUTPUTS, System
from polyseme.progress import tracked
from polyseme.select.merge import keep_all
from polyseme.text.words import tokenize


@dataclass(frozen=True)
class Measures:
    words: int
    outputs_per_word: float
    bleu: float
    rbleu: float
    fbleu: float
    repetition: float
    signature: str
    perplexity: float | None = None
    sample_repetition: float | None = None
    """In texts drawn from the model at random, which is what the regularizer acts on."""


def repetition(texts: Iterable[str]) -> float:
    """The percentage of tokens that repeat one of the three before them."""
    repeats = [
        token in tokens[max(0, place - max(DISTANCES)) : place]
        for tokens in map(tokenize, texts)
        for place, token in enumerate(tokens)
    ]
    return 100 * sum(repeats) / max(1, len(repeats))


def outputs(system: System, model: Model, words: Sequence[str], seed: int) -> list[Entry]:
    """The system's entry for each word."""
    entries = tracked(model.define_many(words), f"defining with {system.label}", len(words))
    return [_equalised(system, model, e, seed) if system.equalised else e for e in entries]


def _equalised(system: System, model: Model, entry: Entry, seed: int) -> Entry:
    if system.is_lstm:
        query = model.pipeline.query(cast(str, entry.word))
        (best,) = cast(LstmDefiner, model.pipeline.definer).propose([query], beam=EQUAL_OUTPUTS)
        return replace(entry, definitions=tuple(keep_all(best)))
    size = min(EQUAL_OUTPUTS, len(entry.definitions))
    chosen = random.Random(f"{seed} {entry.word}").sample(entry.definitions, size)
    return replace(entry, definitions=tuple(chosen))


def score_outputs(entries: Sequence[Entry], references: Sequence[Gloss]) -> Measures:
    # The LSTMs write in lower case only, and must not lose for that.
    scores = score(entries, references, ScoreSettings(lowercase=True))
    return Measures(
        scores.words,
        scores.outputs_per_word,
        scores.bleu,
        scores.rbleu,
        scores.fbleu,
        repetition(definition.text for entry in entries for definition in entry.definitions),
        scores.signature,
    )


def with_network(measures: Measures, model: Model, test: Sequence[Gloss], seed: int) -> Measures:
    """Add what only an LSTM has: its perplexity, and the repetition in its samples."""
    definer = cast(LstmDefiner, model.pipeline.definer)
    network = definer.network
    examples = encode(network, model.space, usable(test, network.settings, "test"))
    queries = [model.pipeline.query(word) for word in sorted({gloss.word for gloss in test})]
    return replace(
        measures,
        perplexity=perplexity(network, examples),
        sample_repetition=repetition(definer.sample(queries, seed)),
    )
