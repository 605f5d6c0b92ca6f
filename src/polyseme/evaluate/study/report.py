"""An analysis as one self-contained HTML file."""

from base64 import b64encode
from collections.abc import Mapping
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from polyseme.errors import InputError
from polyseme.evaluate.study.analysis import Analysis, Predictors
from polyseme.evaluate.study.plots import draw
from polyseme.evaluate.study.regression import FOLDS, Effect
from polyseme.evaluate.study.summary import ABSENT, Table, describe_judges, figure, score_tables
from polyseme.files.writing import write_file


def write_report(path: Path, analysis: Analysis, plots: Path | None = None) -> None:
    """Write the report and, into the folder `plots`, its plots as PNG files."""
    if path.suffix.lower() not in (".html", ".htm"):  # so that a slip never replaces labels
        raise InputError(f"the report is a web page; give {path} a name that ends in .html")
    images = draw(analysis)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_file(path, render(analysis, images))
    if plots:
        plots.mkdir(parents=True, exist_ok=True)
        for name, image in images.items():
            write_file(plots / f"{name}.png", image)


def render(analysis: Analysis, images: Mapping[str, bytes]) -> str:
    loader = PackageLoader(__package__, ".")
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    weights = [
        [system, str(profile.outputs), f"{profile.tenths[-1]:.2f}", f"{profile.mean:.2f}"]
        for system, profile in analysis.weights.items()
    ]
    return environment.get_template("report.html").render(
        analysis=analysis,
        folds=FOLDS,
        images={name: b64encode(image).decode() for name, image in images.items()},
        judges=describe_judges(analysis.scores),
        score_tables=score_tables(analysis.scores),
        regressions={
            system: [table for table in (_score_table(found), _error_table(found)) if table]
            for system, found in analysis.predictors.items()
        },
        weights=Table("Mean score", ["system", "outputs", "heaviest tenth", "all"], weights),
    )


def _score_table(found: Predictors) -> Table | None:
    if not (together := found.together):
        return None
    rows = [
        [
            name,
            f"{fit.loss:.3f}",
            *_effect(fit.effects.get(name)),
            *_effect(together.effects.get(name)),
        ]
        for name, fit in found.alone.items()
    ]
    rows.append(["all together", f"{together.loss:.3f}", "", "", "", ""])
    rows.append(["baseline", f"{together.baseline_loss:.3f}", "", "", "", ""])
    header = ["attribute", "loss", "effect alone", "p", "effect among all", "p"]
    return Table("Predicting the score", header, rows)


def _error_table(found: Predictors) -> Table | None:
    if not found.errors:
        return None
    rows = [
        [
            error,
            f"{fit.loss:.3f} ({fit.baseline_loss:.3f})",
            f"{fit.accuracy:.1%} ({fit.baseline_accuracy:.1%})",
            *(_effect(fit.effects.get(name))[1] for name in found.alone),
        ]
        for error, fit in found.errors.items()
    ]
    header = ["type", "loss (baseline)", "accuracy (baseline)", *(f"p: {a}" for a in found.alone)]
    return Table("Predicting each error type from all attributes", header, rows)


def _effect(effect: Effect | None) -> tuple[str, str]:
    if effect is None:
        return ABSENT, ABSENT
    return figure(effect.coefficient, "+z.2f"), "<0.001" if effect.p < 0.001 else f"{effect.p:.3f}"
