"""Fit the confidence of drafts from passages, on data/grounding-labels.tsv.

    python scripts/fit_grounding.py

Each row is a draft for a term of a tuning manual, with its signals and a model's blind grade.
"""

import csv
import json
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold, cross_val_predict

from polyseme.select.grounding import WEIGHTS

LABELS = Path(__file__).parents[1] / "data" / "grounding-labels.tsv"
SIGNALS = [
    "verdict",
    "coverage",
    "agreement",
    "passage_score",
    "from_memory",
    "brevity",
    "verbosity",
]


def fit(rows: list[dict[str, str]], names: list[str]) -> dict[str, object]:
    values = np.array([[float(row[name]) for name in names] for row in rows])
    usable = np.array([row["grade"] in "AB" for row in rows])
    mean, spread = values.mean(axis=0), values.std(axis=0)
    scaled, model = (values - mean) / spread, LogisticRegression(alpha=3)
    terms = [row["term"] for row in rows]
    held = cross_val_predict(
        model, scaled, usable, groups=terms, cv=GroupKFold(), method="predict_proba"
    )
    print(f"{len(names)} signals: AUC {roc_auc_score(usable, held[:, 1]):.3f}, grouped by term")
    weights = model.fit(scaled, usable).coef_[0] / spread
    bias = round(model.intercept_[0] - weights @ mean, 4)
    return {"bias": bias, "weights": dict(zip(names, weights.round(4).tolist(), strict=True))}


if __name__ == "__main__":
    with LABELS.open(encoding="utf-8") as file:
        labelled = list(csv.DictReader(file, delimiter="\t"))
    models = {
        "likelihood": fit(labelled, [*SIGNALS, "likelihood"]),
        "plain": fit(labelled, SIGNALS),
    }
    WEIGHTS.write_text(json.dumps(models, indent=2) + "\n", "utf-8")
