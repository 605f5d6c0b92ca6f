"""How the ranking of systems depends on the scores of the partly right labels."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from polyseme.entries import Ints
from polyseme.evaluate.study.labels import Labels
from polyseme.evaluate.study.tally import MEASURES, Array, tally, unlabelled_words

STEPS = 50


@dataclass(frozen=True)
class Sensitivity:
    """One measure under every choice of a (label 2) and b (label 3) with 0 ≤ b < a ≤ 1."""

    a: Array
    b: Array
    rankings: list[str]
    """Each ranking that occurs, as `x > y = z`, the commonest first."""
    chosen: Ints
    """[choice]: an index into `rankings`."""

    def share(self, ranking: int) -> float:
        return float(np.mean(self.chosen == ranking))


def sensitivity(labels: Labels) -> dict[str, Sensitivity]:
    """The result for each measure that at least two systems have."""
    a, b = (steps / STEPS for steps in np.tril_indices(STEPS + 1, -1))
    label_scores = np.stack([np.ones_like(a), a, b, np.zeros_like(a)])
    unlabelled = unlabelled_words(labels.judgments)
    means = {
        name: tally(js, unlabelled).means(label_scores) for name, js in labels.by_system().items()
    }
    results = {}
    for measure in MEASURES:
        values = {name: m[measure] for name, m in means.items() if not np.isnan(m[measure][0])}
        if len(values) > 1:
            found = [_ranking({name: v[i] for name, v in values.items()}) for i in range(len(a))]
            rankings = sorted(set(found), key=lambda ranking: (-found.count(ranking), ranking))
            chosen = np.array([rankings.index(ranking) for ranking in found])
            results[measure] = Sensitivity(a, b, rankings, chosen)
    return results


def _ranking(values: Mapping[str, float]) -> str:
    rounded = {name: round(value, 9) for name, value in values.items()}  # so that ties stay ties
    return " > ".join(
        " = ".join(name for name, value in rounded.items() if value == level)
        for level in sorted(set(rounded.values()), reverse=True)
    )
