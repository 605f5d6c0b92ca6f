"""A quick stand-in for blind judging: how near each definition lies to WordNet's for its word."""

from collections import defaultdict
from pathlib import Path

import cyclopts
import numpy as np

from polyseme.dictionary import read_dictionary
from polyseme.engine.encoder import load_encoder
from polyseme.evaluate.outputs import read_outputs
from polyseme.evaluate.study.labels import SCORES
from polyseme.files.tables import read_records

WRONG, RIGHT = 0.25, 0.65  # the cosines that count as 0 and as 1
app = cyclopts.App()


def nearness(texts: dict[str, list[str]]) -> dict[str, np.ndarray]:
    """For each word, [text, WordNet definition]: from 0 to 1."""
    references = defaultdict(list)
    for gloss in read_dictionary():
        references[gloss.word.lower()].append(gloss.text)
    embed = load_encoder().embed
    return {
        word: np.interp(embed(own) @ embed(references[word]).T, (WRONG, RIGHT), (0, 1))
        for word, own in texts.items()
        if own and references[word]
    }


@app.command
def outputs(*files: Path) -> None:
    """Print the quick precision and coverage of some systems' outputs."""
    for file in files:
        found = nearness({e.word: [d.text for d in e.definitions] for e in read_outputs(file)})
        precision = np.mean([near.max(axis=1).mean() for near in found.values()])
        coverage = np.mean([near.max(axis=0).mean() for near in found.values()])
        print(f"{file.stem}: precision {precision:.3f}, coverage {coverage:.3f}")


@app.command
def check(table: Path) -> None:
    """Print how well the quick precision follows the labels in a table from `study score`."""
    rows, texts = defaultdict(list), defaultdict(list)
    for record in read_records(table, ("system", "word", "definition", "label")):
        if record["label"]:
            rows[record["word"]].append((record["system"], SCORES[int(record["label"]) - 1]))
            texts[record["word"]].append(record["definition"].split(") ", 1)[-1])
    pairs = defaultdict(list)
    for word, near in nearness(texts).items():
        for (system, score), quick in zip(rows[word], near.max(axis=1), strict=True):
            pairs[system].append((score, quick))
    each = np.concatenate(list(pairs.values()))
    means = np.array([np.mean(found, axis=0) for found in pairs.values()])
    print(f"Pearson over {len(each):,} outputs: {np.corrcoef(each.T)[0, 1]:.2f}")
    print(f"Pearson over {len(means)} systems: {np.corrcoef(means.T)[0, 1]:.2f}")


if __name__ == "__main__":
    app()
