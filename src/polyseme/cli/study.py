"""`polyseme study`: blind judging and its analyses."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import App, Parameter

from polyseme.errors import InputError, require_extra
from polyseme.evaluate.study.labels import JudgeKind
from polyseme.evaluate.study.sheets import KEY_FILE, SheetSettings, write_study
from polyseme.progress import log

study = App(name="study", help="Judge systems' definitions blind, and analyse the labels.")


@study.command
def new(
    *outputs: str,
    out: Path,
    words: Path | None = None,
    where: list[str] | None = None,
    control: str | None = None,
    dictionary: list[Path] | None = None,
    no_references: bool = False,
    settings: Annotated[SheetSettings | None, Parameter(name="*")] = None,
) -> None:
    """Write a shuffled sheet for each judge, and the key that says who wrote each row.

    Parameters
    ----------
    outputs
        Each system's outputs, as JSONL or a table: PATH, or NAME=PATH to name the system.
    out
        A new or empty folder for the study.
    words
        A list of the words to judge, or a table with the columns word and senses_total.
    where
        COLUMN=VALUE: keep only such rows of --words. May be repeated.
    control
        SYSTEM=PATH: mix in that system's outputs from a label table.
    dictionary
        The source of reference definitions; WordNet by default.
    no_references
        Leave the dictionary's definitions off the sheets.
    """
    from polyseme.dictionary import read_dictionary
    from polyseme.evaluate.outputs import read_outputs
    from polyseme.evaluate.study.design import make_key, read_control, read_words
    from polyseme.evaluate.study.references import find_references

    settings, where = settings or SheetSettings(), where or []
    if not outputs:
        raise InputError("no system is given; pass each system's file of outputs")
    if where and (words is None or not all("=" in condition for condition in where)):
        raise InputError("--where takes COLUMN=VALUE, and needs a table from --words")
    paths = {name or path.stem: path for path, name in map(_named, outputs)}
    if len(paths) < len(outputs):
        raise InputError("two systems have the same name; name them with NAME=PATH")
    key = make_key(
        {name: read_outputs(path) for name, path in paths.items()},
        read_words(words, dict(condition.split("=", 1) for condition in where)) if words else None,
        read_control(*_named(control)) if control else (),
        settings.seed,
    )
    judged = {output.word for output in key}
    glosses = (
        None if no_references else find_references(judged, read_dictionary(dictionary, judged))
    )
    for sheet in write_study(out, key, settings, glosses):
        print(sheet)
    rows = len({output.id for output in key if output.id})
    log.info("%d rows on %d words; keep %s from the judges", rows, len(judged), out / KEY_FILE)


@study.command
def score(
    *labels: Path,
    key: Path | None = None,
    judge_kind: JudgeKind | None = None,
    table: Path | None = None,
    format: Literal["text", "json"] = "text",
) -> None:
    """Score each system from the judges' labels.

    Parameters
    ----------
    labels
        Filled sheets, a study's folder, or label tables.
    key
        The study's key, for sheets that are not in its folder.
    judge_kind
        What the judges are, where the files do not say.
    table
        Also write the labels, joined with the key, to this new .tsv or .csv file.
    format
        How to print the scores.
    """
    from polyseme.evaluate.study import scores
    from polyseme.evaluate.study.columns import write_labels
    from polyseme.evaluate.study.reading import read_labels
    from polyseme.evaluate.study.summary import format_scores

    judged = read_labels(labels, key, judge_kind)
    result = scores.score(judged)
    if table:
        write_labels(table, judged)
    for note in result.notes:
        log.warning("%s", note)
    print(json.dumps(asdict(result)) if format == "json" else format_scores(result))


@study.command
def analyze(
    *labels: Path,
    out: Path = Path("report.html"),
    plots: Path | None = None,
    key: Path | None = None,
    judge_kind: JudgeKind | None = None,
    model: Path | None = None,
    dictionary: list[Path] | None = None,
) -> None:
    """Write an HTML report: how firm the ranking is, and what predicts a label.

    Parameters
    ----------
    labels
        Filled sheets, a study's folder, or label tables.
    out
        The report's file.
    plots
        Also save each plot as a PNG file in this folder.
    key
        The study's key, for sheets that are not in its folder.
    judge_kind
        What the judges are, where the files do not say.
    model
        The model whose vectors give norms and diversity; the embedded one by default.
    dictionary
        The source of reference definitions; WordNet by default.
    """
    require_extra("study", "study analyze")
    from polyseme.dictionary import read_dictionary
    from polyseme.evaluate.study import analysis
    from polyseme.evaluate.study.reading import read_labels
    from polyseme.evaluate.study.report import write_report
    from polyseme.model import load

    judged = read_labels(labels, key, judge_kind)
    words = {judgment.output.word for judgment in judged.judgments}
    result = analysis.analyze(judged, load(model).space, read_dictionary(dictionary, words))
    for note in result.scores.notes:
        log.warning("%s", note)
    write_report(out, result, plots)
    print(out)


def _named(argument: str) -> tuple[Path, str | None]:
    """The path and the name in `NAME=PATH`. An existing file's own `=` is no separator."""
    name, separator, path = argument.partition("=")
    if not separator or Path(argument).exists():
        return Path(argument), None
    return Path(path).expanduser(), name
