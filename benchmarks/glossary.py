"""`gaps` and `--context`, each beside a simple rule. docs/measurements.md has the figures.

A judge says which coarse sense each compared definition defines. The script lists the definitions
that results/senses-defined.tsv lacks, and scores once it has them all.
"""

import random
from collections import defaultdict
from pathlib import Path

import cyclopts
import numpy as np

import polyseme
from polyseme.dictionary import read_dictionary
from polyseme.evaluate.outputs import read_outputs
from polyseme.files.tables import read_records
from polyseme.select.gaps import find_gaps
from polyseme.text.words import mentions

ROOT = Path(__file__).parent.parent
app = cyclopts.App()


def coarse_senses():
    """By word and coarse sense, WordNet's glosses."""
    rows = read_records(ROOT / "data/coarse-senses.tsv", ("word", "synset", "sense"))
    tags = {(row["word"], row["synset"]): row["sense"] for row in rows}
    senses = defaultdict(lambda: defaultdict(list))
    for gloss in read_dictionary():
        if tag := tags.get((gloss.word, gloss.concept)):
            senses[gloss.word][tag].append(gloss)
    return senses


def compare(trials):
    """Each trial is a word, the wanted sense, and a definition (or None) from each method."""
    rows = read_records(ROOT / "results/senses-defined.tsv", ("word", "definition", "sense"))
    judged = {(row["word"], row["definition"]): row["sense"] for row in rows}
    shown = [(w, s, {m: d and f"({d.pos}) {d.text}" for m, d in ds.items()}) for w, s, ds in trials]
    if lacking := {(w, d) for w, _, ds in shown for d in ds.values() if d} - judged.keys():
        raise SystemExit("\n".join(["To be judged:", *map("\t".join, sorted(lacking))]))
    hits = defaultdict(list)
    for word, wanted, texts in shown:
        hits[word].append([judged.get((word, text)) == wanted for text in texts.values()])
    means = np.array([np.mean(found, axis=0) for found in hits.values()])  # [word, method]
    resampled = means[np.random.default_rng(0).integers(len(means), size=(10_000, len(means)))]
    print(f"{len(trials)} trials, {len(means)} words")
    for place, method in enumerate(shown[0][2]):
        lead = (resampled[..., 0] - resampled[..., place]).mean(axis=1)
        interval = "; the first leads by [{:.3f}, {:.3f}]".format(
            *np.quantile(lead, (0.025, 0.975))
        )
        print(f"{method}: {means[:, place].mean():.3f}{interval if place else ''}")


@app.command
def gaps(*outputs: Path) -> None:
    """Remove a sense from each entry. OUTPUTS hold `define --all` for the polysemous dev words."""
    senses, trials = coarse_senses(), []
    for entry in (entry for path in outputs for entry in read_outputs(path)):
        if own := senses.get(entry.word):
            attested = [tag for tag in own if any(gloss.count for gloss in own[tag])]
            removed = random.Random(entry.word).choice(sorted(attested or own))
            rest = [gloss for tag in own if tag != removed for gloss in own[tag]]
            first = next((gap.draft for gap in find_gaps([entry], rest)), None)
            heaviest = max(entry.definitions, key=lambda draft: draft.weight, default=None)
            trials.append((entry.word, removed, {"gaps": first, "atom weight": heaviest}))
    compare(trials)


@app.command
def context(outputs: Path, *, examples: int = 3) -> None:
    """Define words in WordNet's examples. OUTPUTS holds `define` for the polysemous tune words."""
    model, senses, asked = polyseme.load(), coarse_senses(), []
    for entry in read_outputs(outputs):
        found = {
            (text, tag)
            for tag, glosses in senses.get(entry.word, {}).items()
            for text in (text for gloss in glosses for text in gloss.examples)
            if mentions(text, entry.word)
        }
        chosen = random.Random(entry.word).sample(sorted(found), min(examples, len(found)))
        asked += [
            (model.pipeline.query(entry.word, context=text), tag, entry) for text, tag in chosen
        ]
    trials = []
    for batch in (asked[start : start + 24] for start in range(0, len(asked), 24)):
        answers = model.pipeline.entries([query for query, _, _ in batch])
        for (_, tag, plain), answer in zip(batch, answers, strict=True):
            firsts = (next(iter(entry.definitions), None) for entry in (answer, plain))
            methods = dict(zip(("--context", "first sense"), firsts, strict=True))
            trials.append((plain.word, tag, methods))
    compare(trials)


if __name__ == "__main__":
    app()
