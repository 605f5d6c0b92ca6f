"""The paper's BLEU, rBLEU and fBLEU, with bootstrap intervals and paired comparisons."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean, quantiles

import numpy as np
from numpy.typing import NDArray

from polyseme.entries import Entry, Gloss
from polyseme.errors import InputError
from polyseme.progress import log
from polyseme.ranges import MAX_SEED, check_ranges, ranged
from polyseme.text.bleu import Variant, sentence_bleu
from polyseme.text.words import clean, folded

METRICS = ("bleu", "rbleu", "fbleu")
MAX_PAIRS = 1_000_000
"""A word's outputs times its references, since each is scored against each."""
FEW_WORDS = 20
"""With fewer words than this, the bootstrap overstates its certainty."""

_RESAMPLE_BATCH = 10_000  # words
type _Doubles = NDArray[np.float64]
type _Texts = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class ScoreSettings:
    bleu: Variant = "default"
    """The smoothing: `default` adds one above unigrams, `moses` to unigrams too."""
    lowercase: bool = False
    """Ignore letter case in the definitions."""
    resamples: int = ranged(
        1000,
        100,
        100_000,
        "How often the words are drawn again, for the intervals and the comparisons.",
    )
    seed: int = ranged(0, 0, MAX_SEED, "The seed of those draws.")

    def __post_init__(self) -> None:
        check_ranges(self)


@dataclass(frozen=True)
class Difference:
    """A system's score less the baseline's, on the same words."""

    value: float
    interval: tuple[float, float]
    """95%"""
    p: float
    """Two-sided, by paired bootstrap."""


@dataclass(frozen=True)
class Scores:
    """One system's scores, from 0 to 100."""

    bleu: float
    rbleu: float
    fbleu: float
    words: int
    outputs_per_word: float
    intervals: Mapping[str, tuple[float, float]]
    """The 95% interval of each of METRICS."""
    differences: Mapping[str, Difference]
    """From the baseline, for each of METRICS. Empty for the baseline itself."""
    signature: str
    """The settings and a hash of the references: scores with one signature can be compared."""


def score(
    entries: Iterable[Entry], glosses: Iterable[Gloss], settings: ScoreSettings | None = None
) -> Scores:
    """Score one system on those of its words that the dictionary has."""
    return compare({"outputs": entries}, glosses, settings)["outputs"]


def compare(
    systems: Mapping[str, Iterable[Entry]],
    glosses: Iterable[Gloss],
    settings: ScoreSettings | None = None,
) -> dict[str, Scores]:
    """Score systems on the words that all of them have. The first is the baseline."""
    settings = settings or ScoreSettings()
    references = _references(glosses)
    outputs = _by_headword(systems, references)
    words = _shared_words(outputs)
    # [word, system, (BLEU, rBLEU)]
    table = np.array(
        [[_word_scores(o[w], references[w], settings) for o in outputs.values()] for w in words]
    )
    points = _with_fbleu(table.mean(axis=0))  # [system, metric]
    draws = _with_fbleu(_resample(table, settings))  # [draw, system, metric]
    signature = _signature({word: references[word] for word in words}, settings)
    results = {}
    for index, (name, texts) in enumerate(outputs.items()):
        bleu, rbleu, fbleu = points[index].tolist()
        gaps = points[index] - points[0], (draws[:, index] - draws[:, 0]).T
        results[name] = Scores(
            bleu,
            rbleu,
            fbleu,
            words=len(words),
            outputs_per_word=fmean(len(texts[word]) for word in words),
            intervals=dict(zip(METRICS, map(_interval, draws[:, index].T), strict=True)),
            differences=dict(zip(METRICS, map(_difference, *gaps, strict=False), strict=True))
            if index
            else {},
            signature=signature,
        )
    return results


def _references(glosses: Iterable[Gloss]) -> dict[str, list[str]]:
    """Each headword's distinct definitions."""
    references: dict[str, dict[str, None]] = defaultdict(dict)
    for gloss in glosses:
        references[clean(gloss.word)][gloss.text] = None
    return {word: list(texts) for word, texts in references.items()}


def _by_headword(systems: Mapping[str, Iterable[Entry]], references: _Texts) -> dict[str, _Texts]:
    """Each system's texts under the dictionary's spelling of their word. An exact match wins."""
    spelled = {folded(word): word for word in sorted(references)}  # lower case sorts last, and wins
    outputs: dict[str, _Texts] = {}
    for name, entries in systems.items():
        texts: dict[str, list[str]] = {}
        missing = []
        for entry in entries:
            word = clean(entry.word or "")
            if headword := word if word in references else spelled.get(folded(word)):
                texts.setdefault(headword, []).extend(d.text for d in entry.definitions)
            else:
                missing.append(entry.word)
        if not texts:
            raise InputError(
                f"{name}: none of its {len(missing):,} words is in the dictionary; "
                "pass one that has them"
            )
        for word, own in texts.items():
            if len(own) * len(references[word]) > MAX_PAIRS:
                raise InputError(
                    f"{name}: {word!r} has {len(own):,} outputs and {len(references[word]):,} "
                    f"references, which is over {MAX_PAIRS:,} pairs; check the column of words"
                )
        if missing:
            log.warning(
                f"{name}: words left out because the dictionary lacks them: {len(missing):,}, "
                f"such as {missing[0]!r}"
            )
        outputs[name] = texts
    return outputs


def _shared_words(outputs: Mapping[str, _Texts]) -> list[str]:
    every = {word for texts in outputs.values() for word in texts}
    words = sorted(every.intersection(*outputs.values()))
    if not words:
        raise InputError("the systems have no word in common; run them on one list of words")
    if len(words) < len(every):
        log.warning(f"scoring the {len(words):,} words that every system has, of {len(every):,}")
    if len(words) < FEW_WORDS:
        log.warning(f"with fewer than {FEW_WORDS} words, intervals and p-values are unreliable")
    return words


def _word_scores(
    outputs: Sequence[str], references: Sequence[str], settings: ScoreSettings
) -> tuple[float, float]:
    """A word's BLEU, and its rBLEU, for which outputs and references change places."""
    if not outputs:
        return 0.0, 0.0
    outputs, references = (
        [clean(text.lower() if settings.lowercase else text) for text in texts]
        for texts in (outputs, references)
    )

    def mean_best(hypotheses: Sequence[str], others: Sequence[str]) -> float:
        return fmean([max(sentence_bleu(h, o, settings.bleu) for o in others) for h in hypotheses])

    return mean_best(outputs, references), mean_best(references, outputs)


def _with_fbleu(means: _Doubles) -> _Doubles:
    """[..., (BLEU, rBLEU)] with their harmonic mean as a third; that of 0 and 0 is 0."""
    total = means.sum(axis=-1, keepdims=True)
    harmonic = 2 * means.prod(axis=-1, keepdims=True) / np.where(total > 0, total, 1)
    return np.concatenate([means, harmonic], axis=-1)


def _resample(table: _Doubles, settings: ScoreSettings) -> _Doubles:
    """The means of words drawn with replacement. Every system gets the same draws."""
    random, size = np.random.default_rng(settings.seed), len(table)
    columns = np.ascontiguousarray(np.moveaxis(table, 0, -1))  # words last, where sums are quick
    step, total = max(1, _RESAMPLE_BATCH // size), settings.resamples
    draws = (
        random.integers(size, size=(min(step, total - n), size)) for n in range(0, total, step)
    )
    means = [columns.take(draw, axis=-1).mean(axis=-1) for draw in draws]
    return np.moveaxis(np.concatenate(means, axis=-1), -1, 0)


def _interval(draws: _Doubles) -> tuple[float, float]:
    low, *_, high = quantiles(draws.tolist(), n=40, method="inclusive")
    return low, high


def _difference(observed: float, draws: _Doubles) -> Difference:
    # Centred on the observed difference, the draws stand for a world with no difference.
    as_large = int(np.sum(np.abs(draws - observed) >= abs(observed)))
    return Difference(float(observed), _interval(draws), (as_large + 1) / (len(draws) + 1))


def _signature(references: _Texts, settings: ScoreSettings) -> str:
    from sacrebleu import __version__

    content = json.dumps({word: sorted(texts) for word, texts in references.items()})
    parts = {
        "bleu": settings.bleu,
        "case": "lc" if settings.lowercase else "mixed",
        "tok": "13a",
        "refs": hashlib.sha256(content.encode()).hexdigest()[:8],
        "bs": settings.resamples,
        "seed": settings.seed,
        "sacrebleu": __version__,
    }
    return "|".join(f"{name}:{value}" for name, value in parts.items())
