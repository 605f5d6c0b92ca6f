"""Precision, correct senses and recall of one system, for any scores given to the labels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from polyseme.evaluate.study.labels import SCORES, Judgment, grouped

type Array = NDArray[np.float64]

MEASURES = {"precision": "precision", "senses": "correct senses", "recall": "recall"}
"""Each measure's key and its name in prose."""
RESAMPLES = 2000


@dataclass(frozen=True)
class Tally:
    outputs: Array
    """[judge, word, label]: how many outputs got the label."""
    senses: Array
    """[judge, word, label]: how many senses have it as their best; NaN if the word is unjudged."""
    totals: Array
    """[word]: how many senses there are to find; NaN if unknown."""

    def per_word(self, label_scores: Array) -> dict[str, Array]:
        """Each measure as [judge, word, choice], or NaN. `label_scores` is [label, choice]."""
        senses = self.senses @ label_scores
        return {
            "precision": _ratio(self.outputs @ label_scores, self.outputs.sum(2, keepdims=True)),
            "senses": senses,
            "recall": np.minimum(senses / self.totals[:, None], 1),
        }

    def means(self, label_scores: Array) -> dict[str, Array]:
        """Each measure as [choice]: the mean over words, then over judges."""
        return {name: _mean(_mean(v, 1), 0) for name, v in self.per_word(label_scores).items()}

    def estimates(self) -> dict[str, tuple[float, float, float]]:
        """The defined measures, each with the ends of a 95% interval from resampling words."""
        label_scores = np.array(SCORES)[:, None]
        size = len(self.totals)
        # draws[word, resample]: how often the word was drawn
        draws = np.random.default_rng(0).multinomial(size, np.full(size, 1 / size), RESAMPLES).T
        means, found = self.means(label_scores), {}
        for name, values in self.per_word(label_scores).items():
            if not np.isnan(means[name][0]):
                table = values[:, :, 0]
                resampled = _mean(_ratio(np.nan_to_num(table) @ draws, ~np.isnan(table) @ draws), 0)
                low, high = np.nanpercentile(resampled, [2.5, 97.5])
                found[name] = (float(means[name][0]), float(low), float(high))
        return found


def tally(judgments: Sequence[Judgment], unlabelled: set[tuple[str, str]]) -> Tally:
    """Count one system's labels, apart from the (judge, word) pairs that are `unlabelled`."""
    judges = {name: i for i, name in enumerate(sorted({j.judge for j in judgments}))}
    words = {name: i for i, name in enumerate(sorted({j.output.word for j in judgments}))}
    outputs = np.zeros((len(judges), len(words), len(SCORES)))
    senses = np.full_like(outputs, np.nan)
    totals = np.full(len(words), np.nan)
    for (judge, word), rows in grouped(judgments, lambda j: (j.judge, j.output.word)).items():
        verdicts = [row.verdict for row in rows if row.verdict]
        unanswered = not any(row.output.definition for row in rows)
        if (judge, word) in unlabelled or not (verdicts or unanswered):
            continue
        cell = judges[judge], words[word]
        senses[cell] = 0
        seen: set[str] = set()
        for verdict in sorted(verdicts, key=lambda verdict: verdict.label):
            outputs[cell][verdict.label - 1] += 1
            senses[cell][verdict.label - 1] += len(verdict.senses - seen)
            seen |= verdict.senses
        for row in rows:
            totals[words[word]] = np.fmax(totals[words[word]], row.output.senses_total or np.nan)
    return Tally(outputs, senses, totals)


def unlabelled_words(judgments: Sequence[Judgment]) -> set[tuple[str, str]]:
    """The (judge, word) pairs whose rows are all blank.

    A system's unanswered words count as 0 only once the judge gets to them; otherwise they would
    weigh too much on a half-filled sheet.
    """
    offered = {(j.judge, j.output.word) for j in judgments if j.output.definition}
    idle = {j.judge for j in judgments} - {j.judge for j in judgments if j.verdict}
    offered |= {(j.judge, j.output.word) for j in judgments if j.judge in idle}
    return offered - {(j.judge, j.output.word) for j in judgments if j.verdict}


def _ratio(above: Array, below: Array) -> Array:
    return above / np.where(below > 0, below, np.nan)


def _mean(values: Array, axis: int) -> Array:
    """`np.nanmean`, without its warning when there is nothing to average."""
    return _ratio(np.nansum(values, axis), np.sum(~np.isnan(values), axis))
