"""`evaluate`, beside a plain loop over sacrebleu, and the commands of a blind study."""

import csv
import io
import json
import random
from collections import defaultdict
from contextlib import redirect_stdout
from pathlib import Path
from statistics import fmean

from sacrebleu import sentence_bleu

from benchmarks.inputs import Run
from benchmarks.measure import Cost, apart, command, require, timed
from benchmarks.report import comparisons, row, table
from polyseme.cli.evaluate import evaluate

type Texts = dict[str, list[str]]


def with_polyseme(outputs: Path, dictionary: Path) -> tuple[float, float]:
    with redirect_stdout(io.StringIO()) as printed:
        evaluate([outputs], dictionary=[dictionary], format="json")
    scores = json.loads(printed.getvalue())
    return round(scores["bleu"], 8), round(scores["rbleu"], 8)


def with_sacrebleu(outputs: Path, dictionary: Path) -> tuple[float, float]:
    def read(path: Path) -> Texts:
        texts = defaultdict(list)
        for line in path.read_text("utf-8").splitlines()[1:]:
            word, text = line.split("\t")
            texts[word].append(text)
        return texts

    def mean_best(ours: Texts, theirs: Texts) -> float:
        means = [
            fmean(max(sentence_bleu(h, [r], "add-k", 1).score for r in theirs[w]) for h in ours[w])
            for w in ours
        ]
        return round(fmean(means), 8)

    written, references = read(outputs), read(dictionary)
    return mean_best(written, references), mean_best(references, written)


def new_study(run: Run, count: int) -> tuple[Cost, Path]:
    """A study of two systems on so many words, for two judges."""
    words, folder = run.defined(count), run.path("study")
    systems = (run.outputs(words, name) for name in ("one", "other"))
    return command("study", "new", *systems, "--out", folder, "--people", 2), folder


def _label(sheet: Path) -> None:
    chance = random.Random(sheet.name)
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    with sheet.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "label", "sense"])
        writer.writerows([row["id"], chance.randint(1, 4), chance.choice("abc")] for row in rows)


def main(run: Run) -> None:
    commands = []
    comparisons()
    for count in run.size((100, 10_000), (20,)):
        words = run.defined(count)
        files = run.outputs(words), run.glossary(words)
        ours, theirs = (apart(timed, side, *files) for side in (with_polyseme, with_sacrebleu))
        require(ours.result == theirs.result, f"scores differ: {ours.result}, {theirs.result}")
        work = f"scoring {count:,} words; beside a loop over sacrebleu"
        row(work, ours, theirs, f"{theirs.seconds / ours.seconds:.2f}", "")
        commands.append((count, files))
    table("command", "words", "time and peak memory")
    for count, (outputs, dictionary) in commands:
        row("`evaluate`", f"{count:,}", command("evaluate", outputs, "--dictionary", dictionary))
    for count in run.size((20, 1000), (20,)):
        cost, folder = new_study(run, count)
        row("`study new`, six rows a word", f"{count:,}", cost)
        for sheet in folder.glob("sheets/*.csv"):
            _label(sheet)
        row(
            "`study score`, two judges' random labels",
            f"{count:,}",
            command("study", "score", folder),
        )
        report = run.path("report.html")
        row("`study analyze`", f"{count:,}", command("study", "analyze", folder, "--out", report))
