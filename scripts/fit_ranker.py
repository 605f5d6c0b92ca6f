"""Fit selection's logistic models on labelled candidates. docs/code.md has the steps."""

import json
import pickle
import random
from collections import Counter, defaultdict
from dataclasses import asdict
from pathlib import Path
from typing import get_args

import cyclopts
import numpy as np
from sklearn.linear_model import LogisticRegression

import polyseme
from polyseme.dictionary import read_dictionary
from polyseme.evaluate.study.labels import SCORES
from polyseme.files.tables import read_records, write_table
from polyseme.select import signals
from polyseme.select.rank import WEIGHTS, Logistic, Mode, Ranker
from polyseme.text.words import mentions

DATA = Path(__file__).parent.parent / "data"
LABELS = DATA / "ranker-labels.tsv"
COLUMNS = ("source", "word", "pos", "definition", "label", "sense")
THRESHOLDS = {"word": (0.74, 0.57), "hidden": (0.55, 0.31), "usage": (0.74, 0.57)}  # as in Ranker
ABLATIONS = {
    "the verify task": ("guess", "best_guess", "verdict"),
    "agreement": ("support", "best_agreement"),
    "the vectors' signals": ("weight", "lead_cosine", "vector_cosine", "evidence_cosine"),
}
HIDDEN_WORDS, CONTEXT_WORDS, FOLDS = slice(50, 110), 60, 5


def queries(mode: Mode, corpora: list[Path]):
    """Each model with its queries, and the source that their labels are filed under."""
    model, words = polyseme.load(), (DATA / "ranker-words.txt").read_text("utf-8").split()
    if mode == "word":
        yield "english", model, [model.pipeline.query(word) for word in words]
    elif mode == "hidden":
        yield "english", model, [model.pipeline.query(word, True) for word in words[HIDDEN_WORDS]]
    else:
        examples, draw = defaultdict(set), random.Random(0)
        for gloss in read_dictionary():
            if gloss.word in words[:CONTEXT_WORDS]:
                examples[gloss.word].update(e for e in gloss.examples if mentions(e, gloss.word))
        contexts = {w: draw.choice(sorted(found)) for w, found in examples.items() if found}
        yield (
            "context",
            model,
            [model.pipeline.query(w, context=text) for w, text in contexts.items()],
        )
        terms = read_records(DATA / "ranker-terms.tsv", ("corpus", "term"))
        for folder in corpora:
            model = polyseme.load(folder)
            own = [term["term"] for term in terms if term["corpus"] == folder.name]
            yield folder.name, model, [model.pipeline.query(term) for term in own]


def proposals(mode: Mode, corpora: list[Path], work: Path):
    """(source, query, candidates) for each word, kept in the work folder once written."""
    path = work / f"{mode}.pickle"
    if not path.exists():
        found = []
        for source, model, asked in queries(mode, corpora):
            for batch in (asked[start : start + 8] for start in range(0, len(asked), 8)):
                pairs = zip(batch, model.definer.propose(batch), strict=True)
                found += [(source, query, written) for query, written in pairs if written]
        path.write_bytes(pickle.dumps(found))
    return pickle.loads(path.read_bytes())


def read_labels():
    """The score and the sense tag of each (source, word, part of speech, definition)."""
    return {
        tuple(row[name] for name in COLUMNS[:4]): (SCORES[int(row["label"]) - 1], row["sense"])
        for row in read_records(LABELS, COLUMNS)
    }


def key(source, query, candidate):
    return source, query.word, candidate.pos or "", candidate.text


def logistic(rows: list[signals.Signals], targets, weights, strength=0.05) -> Logistic:
    """Fit to targets between 0 and 1, as if each were that share of a yes and the rest a no."""
    names = list(rows[0])
    x = np.stack([np.concatenate([row[name] for row in rows]) for name in names], axis=1)
    y, w = np.concatenate(targets), np.concatenate(weights)
    mean, spread = x.mean(axis=0), np.maximum(x.std(axis=0), 1e-3)
    fitted = LogisticRegression(C=strength).fit(
        np.tile((x - mean) / spread, (2, 1)), np.repeat([1, 0], len(y)), np.r_[w * y, w * (1 - y)]
    )
    slopes = (fitted.coef_[0] / spread).astype(float)
    bias = float(fitted.intercept_[0] - slopes @ mean)
    return Logistic(round(bias, 4), dict(zip(names, slopes.round(4).tolist(), strict=True)))


def fit_quality(items, labels, without=()) -> Logistic:
    rows, targets, weights = [], [], []
    for source, query, candidates in items:
        keys = [key(source, query, candidate) for candidate in candidates]
        copies = Counter(keys)
        rows.append({k: v for k, v in signals.of_each(candidates).items() if k not in without})
        targets.append([labels.get(k, (0,))[0] for k in keys])
        weights.append([(k in labels) / copies[k] for k in keys])
    return logistic(rows, targets, weights)


def fit_sameness(items, labels) -> Logistic:
    rows, targets = [], []
    for source, query, candidates in items:
        judged = [labels.get(key(source, query, c), (0, "")) for c in candidates]
        right = np.array([score > 0.5 for score, _ in judged])
        tags = np.array([tag for _, tag in judged])
        pairs = np.triu(np.outer(right, right), 1)
        rows.append({name: found[pairs] for name, found in signals.of_pairs(candidates).items()})
        targets.append((tags[:, None] == tags)[pairs].astype(float))
    return logistic(rows, targets, [np.ones(len(target)) for target in targets])


def cross_validate(items, labels, sameness, thresholds, without=()) -> str:
    precision, senses, kept = [], [], []
    for fold in range(FOLDS):
        quality = fit_quality(
            [x for n, x in enumerate(items) if n % FOLDS != fold], labels, without
        )
        for source, query, candidates in items[fold::FOLDS]:
            chosen = Ranker(quality, sameness, *thresholds).select(candidates)
            judged = [labels[k] for d in chosen if (k := key(source, query, d)) in labels]
            if judged:
                precision.append(np.mean([score for score, _ in judged]))
                senses.append(sum({tag: score for score, tag in sorted(judged)}.values()))
                kept.append(len(judged))
    figures = map(np.mean, (precision, senses, kept))
    return "precision {:.3f}, correct senses {:.2f}, outputs {:.1f}".format(*figures)


def main(work: Path, *corpora: Path) -> None:
    """Write ranker.json, and list the candidates that have no label in WORK/unlabelled.tsv.

    Parameters
    ----------
    work
        A folder for the candidates. Empty it when the definer changes.
    corpora
        The models of the corpora that data/ranker-terms.tsv names.
    """
    work.mkdir(parents=True, exist_ok=True)
    labels = read_labels()
    found = {mode: proposals(mode, list(corpora), work) for mode in get_args(Mode)}
    keys = [key(s, q, c) for items in found.values() for s, q, written in items for c in written]
    write_table(work / "unlabelled.tsv", [COLUMNS[:4], *sorted(set(keys) - labels.keys())])
    sameness, rankers = fit_sameness(found["word"], labels), {}
    for mode, items in found.items():
        print(f"{mode}: {cross_validate(items, labels, sameness, THRESHOLDS[mode])}")
        rankers[mode] = asdict(Ranker(fit_quality(items, labels), sameness, *THRESHOLDS[mode]))
    for name, without in ABLATIONS.items():
        figures = cross_validate(found["word"], labels, sameness, THRESHOLDS["word"], without)
        print(f"word, without {name}: {figures}")
    WEIGHTS.write_text(json.dumps(rankers, indent=2) + "\n", "utf-8")


if __name__ == "__main__":
    cyclopts.run(main)
