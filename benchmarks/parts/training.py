"""`train` for each kind of definer, and what the trained models are used for."""

from benchmarks.inputs import Run
from benchmarks.measure import apart, command, require
from benchmarks.parts.features import define, library
from benchmarks.report import row, table


def main(run: Run) -> None:
    table("work", "input", "library, loaded", "command, whole process")
    models, words = {}, run.defined(run.size(2000, 40))
    for definer, counts, flags in (
        ("lm", run.size((20, 200), (20,)), ()),
        ("gs", run.size((200, 2000), (40,)), ("--lstm.epochs", 1)),
        ("ne", (len(words),), ()),
    ):
        for count in counts:
            models[definer] = out = run.path(definer)
            given = "--dictionary", run.glossary(words[:count], each=1), "--out", out
            cost = command("train", "--definer", definer, *given, *flags)
            work = f"`{' '.join(map(str, ('train --definer', definer, *flags)))}`"
            row(work, f"{count:,} entries", "", cost)
    for count in run.size((20, 200), (2,)):
        asked = run.draw(count)
        whole = command("define", *asked, "--no-cache", "--model", models["gs"])
        loaded = apart(library, define, asked, False, models["gs"])
        row("define with that `gs`", f"{count:,} words", loaded, whole)
    picture = "--model", models["gs"], "--out", run.path("picture.png")
    row("`paper gates`", "1 word", "", command("paper", "gates", words[0], *picture))
    # The nearest-word definer costs next to nothing, so this shows the job's own time and memory.
    for count in run.size((1000, 10_000), (20,)):
        output = run.path("entries.jsonl")
        given = "--input", run.written("words.txt", run.draw(count)), "--output", output
        cost = command("define", *given, "--no-cache", "--model", models["ne"])
        require(len(output.read_bytes().splitlines()) == count, "the job left words out")
        row("`define --input --output` with that `ne`", f"{count:,} words", "", cost)
