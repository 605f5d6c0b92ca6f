"""The figures of a study: each system's, and the agreement between judges."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import StatisticsError, correlation, fmean

import numpy as np

from polyseme.evaluate.study.labels import (
    ERROR_TYPES,
    WRONG,
    JudgeKind,
    Judgment,
    Labels,
    Output,
    Verdict,
    grouped,
)
from polyseme.evaluate.study.tally import MEASURES, tally, unlabelled_words

CALIBRATION_BINS = 5

type Labelled = Sequence[tuple[Output, Verdict]]
"""One judge's labels of one system."""


@dataclass(frozen=True)
class SystemScores:
    """A figure is None where the labels cannot give it."""

    precision: float | None
    senses: float | None
    recall: float | None
    intervals: Mapping[str, tuple[float, float]]
    words: int
    outputs_per_word: float
    answered: float
    wrong: float | None
    repeats: float | None
    calibration_error: float | None
    errors: Mapping[str, float]
    """The share of outputs with each error type; empty if no judge named any."""


@dataclass(frozen=True)
class Agreement:
    judges: tuple[str, str]
    correlation: float | None
    rows: int


@dataclass(frozen=True)
class Scores:
    systems: Mapping[str, SystemScores]
    judges: Mapping[str, JudgeKind | None]
    agreement: Sequence[Agreement]
    mean_agreement: float | None
    notes: Sequence[str]
    """What is missing from the labels, and how that bears on the figures."""


def score(labels: Labels) -> Scores:
    unlabelled, error_judges = unlabelled_words(labels.judgments), labels.error_judges()
    agreement = list(_agreement(labels))
    return Scores(
        systems={
            system: _score_system(judgments, unlabelled, error_judges)
            for system, judgments in labels.by_system().items()
        },
        judges=labels.judges,
        agreement=agreement,
        mean_agreement=_average(pair.correlation for pair in agreement),
        notes=[*_missing_labels(labels), *_uneven_words(labels)],
    )


def _score_system(
    judgments: Sequence[Judgment], unlabelled: set[tuple[str, str]], error_judges: set[str]
) -> SystemScores:
    estimates = tally(judgments, unlabelled).estimates()
    precision, senses, recall = (estimates[m][0] if m in estimates else None for m in MEASURES)
    labelled = {
        judge: pairs
        for judge, rows in grouped(judgments, lambda j: j.judge).items()
        if (pairs := [(row.output, row.verdict) for row in rows if row.verdict])
    }
    typed = [pairs for judge, pairs in labelled.items() if judge in error_judges]
    sizes = _output_counts(judgments)
    return SystemScores(
        precision=precision,
        senses=senses,
        recall=recall,
        intervals={name: (low, high) for name, (_, low, high) in estimates.items()},
        words=len(sizes),
        outputs_per_word=fmean(sizes),
        answered=fmean(size > 0 for size in sizes),
        wrong=_average(fmean(v.label == WRONG for _, v in pairs) for pairs in labelled.values()),
        repeats=_average(map(_repeats, labelled.values())),
        calibration_error=_average(map(_calibration_error, labelled.values())),
        errors={
            error: fmean(fmean(error in v.errors for _, v in pairs) for pairs in typed)
            for error in ERROR_TYPES
            if typed
        },
    )


def _output_counts(judgments: Sequence[Judgment]) -> list[int]:
    """How many outputs each word has."""
    sizes: dict[str, int] = {}
    for (word, _), rows in grouped(judgments, lambda j: (j.output.word, j.judge)).items():
        sizes[word] = max(sizes.get(word, 0), sum(bool(row.output.definition) for row in rows))
    return list(sizes.values())


def _repeats(labelled: Labelled) -> float:
    """The share of outputs whose senses have all been given higher up under the same word."""
    seen: set[tuple[str, str]] = set()
    repeats = 0
    for output, verdict in labelled:
        senses = {(output.word, sense) for sense in verdict.senses}
        repeats += bool(senses) and senses <= seen
        seen |= senses
    return repeats / len(labelled)


def _calibration_error(labelled: Labelled) -> float | None:
    """The mean gap between confidence and score over bins of equal count."""
    rated = [(o.confidence, v.score) for o, v in labelled if o.confidence is not None]
    if len(rated) < CALIBRATION_BINS:
        return None
    gaps = [
        confidence - label_scores
        for confidence, label_scores in sorted(rated, key=lambda pair: pair[0])
    ]
    return fmean(abs(part.mean()) for part in np.array_split(gaps, CALIBRATION_BINS))


def _agreement(labels: Labels) -> Iterator[Agreement]:
    """Pearson's correlation of each two judges' scores, over the distinct rows that both saw."""
    scores = {
        judge: {
            row: fmean(worths)
            for row, same in _sheet_rows(judgments).items()
            if (worths := [j.verdict.score for j in same if j.verdict])
        }
        for judge, judgments in grouped(labels.judgments, lambda j: j.judge).items()
    }
    for first, second in combinations(sorted(scores), 2):
        if shared := [row for row in scores[first] if row in scores[second]]:
            try:
                value = correlation(*([scores[j][row] for row in shared] for j in (first, second)))
            except StatisticsError:  # a single row, or the same label throughout
                value = None
            yield Agreement((first, second), value, len(shared))


def _sheet_rows(judgments: Iterable[Judgment]) -> dict[tuple[str, str], list[Judgment]]:
    answers = (j for j in judgments if j.output.definition)
    return grouped(answers, lambda j: (j.output.word, j.output.definition))


def _missing_labels(labels: Labels) -> Iterator[str]:
    problems: dict[str, Callable[[Verdict | None], bool]] = {
        "have no label and are left out, so a partly labelled word may lack senses": (
            lambda verdict: verdict is None
        ),
        "have no sense tag and add no correct sense": (
            lambda verdict: verdict is not None and verdict.label != WRONG and not verdict.senses
        ),
    }
    for judge, judgments in sorted(grouped(labels.judgments, lambda j: j.judge).items()):
        rows = [same[0] for same in _sheet_rows(judgments).values()]
        for problem, applies in problems.items():
            if found := [row.output for row in rows if applies(row.verdict)]:
                names = sorted({f"{o.word} ({o.id})" if o.id else o.word for o in found})
                listed = ", ".join(names[:5]) + (", ..." if len(names) > 5 else "")
                yield f"{judge}: {len(found)} of {len(rows)} rows {problem}: {listed}"


def _uneven_words(labels: Labels) -> Iterator[str]:
    systems = labels.by_system()
    groups = grouped(systems, lambda name: frozenset(j.output.word for j in systems[name]))
    if len(groups) > 1:
        listed = "; ".join(f"{', '.join(names)} on {len(words)}" for words, names in groups.items())
        yield f"the systems were judged on different words ({listed}); compare them with care"
    words = {j.output.word for j in labels.judgments}
    unknown = words - {j.output.word for j in labels.judgments if j.output.senses_total}
    if unknown:
        yield f"{len(unknown)} of {len(words)} words lack senses_total and are left out of recall"


def _average(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None
