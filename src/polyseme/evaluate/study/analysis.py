"""The paper's analyses of a study's labels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from polyseme.atoms.space import Space
from polyseme.entries import Gloss
from polyseme.evaluate.study.attributes import (
    Sample,
    labelled_outputs,
    mean_score,
    sample,
    word_attributes,
)
from polyseme.evaluate.study.labels import Judgment, Labels
from polyseme.evaluate.study.references import find_references
from polyseme.evaluate.study.regression import Fit, regress
from polyseme.evaluate.study.scores import Scores, score
from polyseme.evaluate.study.sensitivity import Sensitivity, sensitivity

DECILES = 10


@dataclass(frozen=True)
class WeightProfile:
    tenths: Sequence[float]
    """The mean score of each tenth of the outputs, from the lightest atoms to the heaviest."""
    mean: float
    outputs: int


@dataclass(frozen=True)
class Predictors:
    """What predicts one system's labels. A fit is missing where the data are too few."""

    outputs: int
    together: Fit | None
    """The score from all attributes."""
    alone: Mapping[str, Fit]
    """The score from each attribute."""
    errors: Mapping[str, Fit]
    """Each error type from all attributes."""
    notes: Sequence[str]


@dataclass(frozen=True)
class Analysis:
    scores: Scores
    sensitivity: Mapping[str, Sensitivity]
    predictors: Mapping[str, Predictors]
    weights: Mapping[str, WeightProfile]


def analyze(labels: Labels, space: Space, dictionary: Sequence[Gloss]) -> Analysis:
    """Each system is analysed apart: a pooled fit would mostly learn which system wrote a row."""
    references = find_references({j.output.word for j in labels.judgments}, dictionary)
    words, error_judges = word_attributes(references, space), labels.error_judges()
    systems = labels.by_system()
    return Analysis(
        scores=score(labels),
        sensitivity=sensitivity(labels),
        predictors={s: _predictors(sample(js, words, error_judges)) for s, js in systems.items()},
        weights={s: profile for s, js in systems.items() if (profile := weight_profile(js))},
    )


def weight_profile(judgments: Sequence[Judgment]) -> WeightProfile | None:
    judged = labelled_outputs(judgments)
    pairs = [(o.weight, mean_score(js)) for o, js in judged.items() if o.weight is not None]
    if len(pairs) < DECILES:
        return None
    scores = np.array([worth for _, worth in sorted(pairs, key=lambda pair: pair[0])])
    tenths = [float(part.mean()) for part in np.array_split(scores, DECILES)]
    return WeightProfile(tenths, float(scores.mean()), len(scores))


def _predictors(data: Sample) -> Predictors:
    together = regress(data.attributes, data.scores, data.words)
    alone = {a: regress({a: c}, data.scores, data.words) for a, c in data.attributes.items()}
    errors = {e: regress(data.attributes, share, data.words) for e, share in data.errors.items()}
    notes = list(data.notes)
    if together is None:
        notes.append("Too few words or too few different labels to predict the score.")
    if not errors:
        notes.append("No error types were named.")
    elif rare := [error for error, fit in errors.items() if fit is None]:
        notes.append(f"Error types too rare to predict: {', '.join(rare)}.")
    return Predictors(
        outputs=len(data.scores),
        together=together,
        alone={name: fit for name, fit in alone.items() if fit},
        errors={name: fit for name, fit in errors.items() if fit},
        notes=notes,
    )
