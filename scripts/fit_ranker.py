"""Fit selection's logistic models on labelled candidates. docs/code.md has the steps."""

import json
import pickle
from collections import Counter
from dataclasses import asdict
from pathlib import Path

import cyclopts
import numpy as np
from labelled import DATA, contexts, listed, read_drafts
from sklearn.linear_model import LogisticRegression

import polyseme
from polyseme.evaluate.study.labels import SCORES
from polyseme.export import write_entries
from polyseme.files.tables import read_records, write_table
from polyseme.select import signals
from polyseme.select.rank import POOLED_WEIGHTS, WEIGHTS, Logistic, Mode, Ranker

COLUMNS = ("source", "word", "pos", "definition")
THRESHOLDS = {  # as in Ranker, by whether the drafts are pooled
    False: {"word": (0.65, 0.62), "hidden": (0.55, 0.31), "usage": (0.74, 0.57)},
    True: {"word": (0.55, 0.6), "hidden": (0.55, 0.3), "usage": (0.55, 0.6)},
}
HIDDEN_WORDS, FOLDS = slice(50, 110), 5


def queries(mode: Mode, best: bool, corpora: list[Path]):
    """Each model with its queries, and the source that their labels are filed under.

    The large model's adapters learned from the ranker's words, so it is fitted on `tune` words.
    """
    model, words = polyseme.load(best=best), listed("ranker-words.txt")
    rows = read_records(DATA / "dev-words.tsv", ("word", "use", "kind"))
    tune = [row["word"] for row in rows if (row["use"], row["kind"]) == ("tune", "polysemous")]
    if best and mode == "usage":
        yield "context", model, [model.query(w, context=text) for w, text in contexts(tune).items()]
    elif best:
        own = tune if mode == "word" else tune[::2]
        yield "english", model, [model.query(word, mode == "hidden") for word in own]
    elif mode == "word":
        yield "english", model, [model.query(word) for word in words]
    elif mode == "hidden":
        yield "english", model, [model.query(word, True) for word in words[HIDDEN_WORDS]]
    else:
        yield "context", model, [model.query(w, context=text) for w, text in contexts().items()]
        terms = read_records(DATA / "ranker-terms.tsv", ("corpus", "term"))
        for folder in corpora:
            model = polyseme.load(folder, fast=True)
            own = [term["term"] for term in terms if term["corpus"] == folder.name]
            yield folder.name, model, [model.query(term) for term in own]


def proposals(mode: Mode, best: bool, corpora: list[Path], path: Path):
    """(source, query, candidates) for each word, kept in a file once written."""
    if not path.exists():
        found = []
        for source, model, asked in queries(mode, best, corpora):
            for batch in (asked[start : start + 8] for start in range(0, len(asked), 8)):
                pairs = zip(batch, model.definer.propose(batch), strict=True)
                found += [(source, query, written) for query, written in pairs if written]
        path.write_bytes(pickle.dumps(found))
    return pickle.loads(path.read_bytes())


def read_labels():
    """The score and the sense tag of each (source, word, part of speech, definition)."""
    return {
        (*at, row["pos"], row["definition"]): (SCORES[int(row["label"]) - 1], row["sense"])
        for name in ("ranker-labels.tsv", "tune-labels.tsv")
        for at, rows in read_drafts(name).items()
        for row in rows
    }


def key(source, query, candidate):
    return source, query.word, candidate.pos or "", candidate.text


def logistic(rows: list[signals.Signals], targets, weights, penalty=20) -> Logistic:
    """Fit to targets between 0 and 1, as if each were that share of a yes and the rest a no."""
    names = list(rows[0])
    x = np.stack([np.concatenate([row[name] for row in rows]) for name in names], axis=1)
    y, w = np.concatenate(targets), np.concatenate(weights)
    mean, spread = x.mean(axis=0), np.maximum(x.std(axis=0), 1e-3)
    fitted = LogisticRegression(alpha=penalty).fit(
        np.tile((x - mean) / spread, (2, 1)), np.repeat([1, 0], len(y)), np.r_[w * y, w * (1 - y)]
    )
    slopes = (fitted.coef_[0] / spread).astype(float)
    bias = float(fitted.intercept_[0] - slopes @ mean)
    return Logistic(round(bias, 4), dict(zip(names, slopes.round(4).tolist(), strict=True)))


def fit_quality(items, labels) -> Logistic:
    rows, targets, weights = [], [], []
    for source, query, candidates in items:
        keys = [key(source, query, candidate) for candidate in candidates]
        copies = Counter(keys)
        rows.append(signals.of_each(candidates))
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


def cross_validate(items, fit):
    """For each item, the definitions of a ranker that was fitted on other words."""
    rankers = [fit([x for n, x in enumerate(items) if n % FOLDS != fold]) for fold in range(FOLDS)]
    return [rankers[n % FOLDS].select(candidates) for n, (_, _, candidates) in enumerate(items)]


def figures(items, selections, labels) -> str:
    precision, senses, kept = [], [], []
    for (source, query, _), chosen in zip(items, selections, strict=True):
        if judged := [labels[k] for d in chosen if (k := key(source, query, d)) in labels]:
            precision.append(np.mean([score for score, _ in judged]))
            senses.append(sum({tag: score for score, tag in sorted(judged)}.values()))
            kept.append(len(judged))
    means = map(np.mean, (precision, senses, kept))
    return "precision {:.3f}, correct senses {:.2f}, outputs {:.1f}".format(*means)


def main(work: Path, mode: Mode, *corpora: Path, best: bool = False) -> None:
    """Fit one mode's ranker, and list the candidates that have no label in WORK/unlabelled.tsv.

    Parameters
    ----------
    work
        A folder for the candidates and cross-validated entries. Empty it when a definer changes.
    mode
        What the definer is shown. Fit `word` first: the others take its model of sameness.
    corpora
        For `usage`, the models of the corpora that data/ranker-terms.tsv names.
    best
        Fit the ranker of `--best`.
    """
    work.mkdir(parents=True, exist_ok=True)
    labels, name = read_labels(), f"best-{mode}" if best else mode
    items = proposals(mode, best, list(corpora), work / f"{name}.pickle")
    lacking = {key(s, q, c) for s, q, written in items for c in written} - labels.keys()
    write_table(work / "unlabelled.tsv", [COLUMNS, *sorted(lacking)])
    path = POOLED_WEIGHTS if best else WEIGHTS
    rankers = json.loads(path.read_bytes()) if path.exists() else {}

    def fit(some) -> Ranker:
        own = mode == "word"
        sameness = fit_sameness(some, labels) if own else Logistic(**rankers["word"]["sameness"])
        return Ranker(fit_quality(some, labels), sameness, *THRESHOLDS[best][mode])

    selections = cross_validate(items, fit)
    print(f"{figures(items, selections, labels)}; {len(lacking)} candidates lack a label")
    with (work / f"{name}.jsonl").open("wb") as file:
        pairs = zip(items, selections, strict=True)
        write_entries([polyseme.Entry(q.word, tuple(d)) for (_, q, _), d in pairs], file, "jsonl")
    rankers[mode] = asdict(fit(items))
    path.write_text(json.dumps(rankers, indent=2) + "\n", "utf-8")


if __name__ == "__main__":
    cyclopts.run(main)
