"""Logistic regression on soft labels, cross-validated with folds grouped by word."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.stats import f as f_distribution
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold
from sklearn.preprocessing import StandardScaler
from statsmodels.genmod.families import Binomial
from statsmodels.genmod.generalized_linear_model import GLM

from polyseme.evaluate.study.tally import Array

FOLDS = 5
MIN_WORDS = 10
MIN_CASES = 5
"""An outcome must be present under this many words, and absent under as many."""

type Column = NDArray[Any]
"""[output]: numbers, or the names of categories."""


@dataclass(frozen=True)
class Effect:
    coefficient: float | None
    """The change in log-odds for one standard deviation; None for categories."""
    p: float


@dataclass(frozen=True)
class Fit:
    """The losses and accuracies are of held-out folds. The baseline predicts the training mean."""

    loss: float
    baseline_loss: float
    accuracy: float
    baseline_accuracy: float
    effects: Mapping[str, Effect]
    """Of each attribute that could be tested, given the others."""

    @property
    def gain(self) -> float:
        """The share of the baseline's loss that the attributes remove."""
        return 1 - self.loss / self.baseline_loss


def regress(attributes: Mapping[str, Column], target: Array, words: Column) -> Fit | None:
    """Predict a probability from attributes, where it is not NaN. None if the data are too few."""
    known = ~np.isnan(target)
    target, words = target[known], words[known]
    if not attributes or len(set(words)) < MIN_WORDS or not _has_cases(target, words):
        return None
    columns = {name: column[known] for name, column in attributes.items()}
    inputs = np.column_stack([_encode(column) for column in columns.values()])
    predicted, baseline = np.empty_like(target), np.empty_like(target)
    for train, test in GroupKFold(FOLDS).split(inputs, groups=words):
        predicted[test] = _predict(inputs[train], target[train], inputs[test])
        baseline[test] = target[train].mean()
    return Fit(
        loss=_cross_entropy(target, predicted),
        baseline_loss=_cross_entropy(target, baseline),
        accuracy=_accuracy(target, predicted),
        baseline_accuracy=_accuracy(target, baseline),
        effects=_effects(columns, target, words),
    )


def _has_cases(target: Array, words: Column) -> bool:
    return min(len(set(words[target > 0])), len(set(words[target < 1]))) >= MIN_CASES


def _is_category(column: Column) -> bool:
    return column.dtype.kind == "U"


def _encode(column: Column) -> Array:
    return (column[:, None] == np.unique(column) if _is_category(column) else column).astype(float)


def _predict(inputs: Array, target: Array, unseen: Array) -> Array:
    # A soft label y is a positive case of weight y and a negative one of weight 1 − y.
    scaler = StandardScaler().fit(inputs)
    model = LogisticRegression().fit(
        np.tile(scaler.transform(inputs), (2, 1)),
        np.repeat([1, 0], len(target)),
        sample_weight=np.concatenate([target, 1 - target]),
    )
    return model.predict_proba(scaler.transform(unseen))[:, 1]


def _cross_entropy(target: Array, predicted: Array) -> float:
    p = np.clip(predicted, 1e-6, 1 - 1e-6)
    return float(-np.mean(target * np.log(p) + (1 - target) * np.log(1 - p)))


def _accuracy(target: Array, predicted: Array) -> float:
    return float(np.mean(np.where(predicted > 0.5, target, 1 - target)))


def _effects(columns: Mapping[str, Column], target: Array, words: Column) -> dict[str, Effect]:
    """Wald tests, with errors clustered by word, since a word's outputs are not independent."""
    terms = {name: _terms(column, target, words) for name, column in columns.items()}
    design = np.column_stack([np.ones(len(target)), *terms.values()])
    if np.linalg.matrix_rank(design) < design.shape[1]:
        return {}
    distinct, groups = np.unique(words, return_inverse=True)
    with warnings.catch_warnings(action="error", category=UserWarning):
        try:
            fit = GLM(target, design, Binomial()).fit(
                cov_type="cluster", cov_kwds={"groups": groups}
            )
        except UserWarning:  # separated data have no finite coefficient to test
            return {}
    effects, end = {}, 1
    for name, block in terms.items():
        start, end = end, end + block.shape[1]
        if size := end - start:
            beta, covariance = fit.params[start:end], fit.cov_params()[start:end, start:end]
            statistic = beta @ np.linalg.pinv(covariance) @ beta / size
            p = float(f_distribution.sf(statistic, size, len(distinct) - 1))
            effects[name] = Effect(None if _is_category(columns[name]) else float(beta[0]), p)
    return effects


def _terms(column: Column, target: Array, words: Column) -> Array:
    """[output, term]. A category with few cases would get a huge coefficient and a false p of 0,
    so it is counted with the first category that has enough."""
    if not _is_category(column):
        return StandardScaler().fit_transform(column[:, None].astype(float))
    members = [column == name for name in np.unique(column)]
    tested = [member for member in members if _has_cases(target[member], words[member])][1:]
    return np.array(tested, dtype=float).reshape(-1, len(column)).T
