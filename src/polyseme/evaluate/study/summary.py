"""A study's figures as tables, for the terminal and for the report."""

from dataclasses import dataclass

from polyseme.evaluate.study.labels import ERROR_TYPES, grouped
from polyseme.evaluate.study.scores import Scores, SystemScores
from polyseme.evaluate.study.tally import MEASURES

ABSENT = "-"


@dataclass(frozen=True)
class Table:
    title: str
    header: list[str]
    rows: list[list[str]]

    def __str__(self) -> str:
        rows = [self.header, *self.rows]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ("  ".join(map(str.ljust, row, widths, strict=False)).rstrip() for row in rows)
        return "\n".join([self.title, *lines])


def figure(value: float | None, style: str) -> str:
    return ABSENT if value is None else format(value, style)


def format_scores(scores: Scores) -> str:
    return "\n\n".join([describe_judges(scores), *map(str, score_tables(scores))])


def describe_judges(scores: Scores) -> str:
    kinds = {"person": "Labelled by people", "model": "Model-labelled", None: "Kind not stated"}
    groups = grouped(scores.judges, scores.judges.__getitem__)
    return " ".join(f"{kinds[kind]}: judges {', '.join(names)}." for kind, names in groups.items())


def score_tables(scores: Scores) -> list[Table]:
    systems = scores.systems
    tables = [
        Table(
            "Scores, with 95% intervals over words",
            ["system", *MEASURES.values()],
            [[name, *(_estimate(s, m) for m in MEASURES)] for name, s in systems.items()],
        ),
        Table(
            "Outputs",
            ["system", "words", "answered", "per word", "wrong", "repeats", "calibration error"],
            [[name, *_outputs(system)] for name, system in systems.items()],
        ),
    ]
    if typed := {name: system.errors for name, system in systems.items() if system.errors}:
        rows = [[e, *(f"{shares[e]:.1%}" for shares in typed.values())] for e in ERROR_TYPES]
        tables.append(Table("Error types, as a share of outputs", ["type", *typed], rows))
    if scores.agreement:
        rows = [
            [" and ".join(pair.judges), figure(pair.correlation, ".2f"), str(pair.rows)]
            for pair in scores.agreement
        ]
        if len(rows) > 1:
            rows.append(["mean", figure(scores.mean_agreement, ".2f"), ""])
        tables.append(Table("Agreement between judges", ["judges", "correlation", "rows"], rows))
    return tables


def _estimate(system: SystemScores, measure: str) -> str:
    if measure not in system.intervals:
        return ABSENT
    low, high = system.intervals[measure]
    return f"{getattr(system, measure):.4f} [{low:.2f}, {high:.2f}]"


def _outputs(system: SystemScores) -> list[str]:
    return [
        str(system.words),
        f"{system.answered:.1%}",
        f"{system.outputs_per_word:.2f}",
        figure(system.wrong, ".1%"),
        figure(system.repeats, ".1%"),
        figure(system.calibration_error, ".3f"),
    ]
