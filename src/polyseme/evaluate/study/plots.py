"""The plots of an analysis. Each has the titles and the key that it needs to stand alone."""

import io
import math
import textwrap
from collections.abc import Callable, Mapping, Sequence

import matplotlib
import numpy as np
from matplotlib.colors import Colormap, ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from polyseme.evaluate.study.analysis import DECILES, Analysis
from polyseme.evaluate.study.attributes import ATTRIBUTES
from polyseme.evaluate.study.labels import ERROR_TYPES, SCORES
from polyseme.evaluate.study.sensitivity import STEPS, Sensitivity
from polyseme.evaluate.study.tally import MEASURES

WIDTH = 10
SIGNIFICANT = 0.01

_BLUE, _ORANGE, _GREY = "#0072b2", "#e69f00", "#bbbbbb"
_REGIONS = ("#56b4e9", _ORANGE, "#009e73", "#cc79a7", "#f0e442", _GREY)  # safe for colour blindness
_BACKING = {"facecolor": "white", "edgecolor": "none", "pad": 0.5}
_STYLE = {
    "axes.spines.right": False,
    "axes.spines.top": False,
    "figure.constrained_layout.use": True,
    "figure.titlesize": 13,
    "figure.labelsize": 10,
    "axes.titlesize": 11,
    "text.parse_math": False,  # a system's name may hold dollar signs
}


def draw(analysis: Analysis) -> dict[str, bytes]:
    """Each plot that the labels allow, by name, as PNG."""
    plots: dict[str, Callable[[Analysis], Figure | None]] = {
        "scores": _scores,
        "errors": _errors,
        "sensitivity": _sensitivity,
        "score-predictors": _score_predictors,
        "error-predictors": _error_predictors,
        "atom-weight": _atom_weight,
    }
    images = {}
    with matplotlib.rc_context(_STYLE):  # type: ignore[arg-type]
        for name, plot in plots.items():
            if figure := plot(analysis):
                buffer = io.BytesIO()
                figure.savefig(buffer, format="png", dpi=110, metadata={"Software": None})
                images[name] = buffer.getvalue()
    return images


def _scores(analysis: Analysis) -> Figure:
    systems = analysis.scores.systems
    measures = [m for m in MEASURES if any(m in s.intervals for s in systems.values())]
    figure = Figure((WIDTH, 1.5 + 0.45 * len(systems)))
    kinds = set(analysis.scores.judges.values())
    source = " (model-labelled)" if kinds == {"model"} else ""
    figure.suptitle(f"Scores{source}, with 95% intervals over words; higher is better")
    captions = {
        "precision": "mean score of a definition, 0 to 1",
        "senses": "distinct senses per word, weighted by score",
        "recall": "share of a word's senses, 0 to 1",
    }
    panels = figure.subplots(1, len(measures), sharey=True, squeeze=False)[0]
    for axes, measure in zip(panels, measures, strict=True):
        for place, system in enumerate(systems.values()):
            if measure in system.intervals:
                value = getattr(system, measure)
                axes.plot(system.intervals[measure], [place, place], color=_BLUE)
                axes.plot(value, place, "o", color=_BLUE, clip_on=False)
                axes.text(value, place - 0.16, f"{value:.2f}", ha="center", fontsize=9)
        axes.set(title=MEASURES[measure].capitalize(), xlabel=captions[measure])
        axes.set(xlim=(0, None), ylim=(len(systems) - 0.5, -0.7))
        axes.set_yticks(range(len(systems)), list(systems))
        axes.locator_params("x", nbins=4)
    return figure


def _errors(analysis: Analysis) -> Figure | None:
    shares = {
        name: {"wholly wrong": system.wrong or 0.0, **system.errors}
        for name, system in analysis.scores.systems.items()
        if system.errors
    }
    if not shares:
        return None
    cells = {s: {e: (v, f"{v:.1%}") for e, v in row.items()} for s, row in shares.items()}
    title = "Share of each system's outputs with each error; an output can have several"
    worst = max(row[error] for row in shares.values() for error in ERROR_TYPES)
    colours = matplotlib.colormaps["Oranges"]
    return _grid(title, cells, ("wholly wrong", *ERROR_TYPES), colours, (0, 1.5 * worst or 1))


def _sensitivity(analysis: Analysis) -> Figure | None:
    if not analysis.sensitivity:
        return None
    figure = Figure((WIDTH, 1 + 2.7 * len(analysis.sensitivity)))
    figure.suptitle("Ranking of the systems, best first, for every choice of partial scores b < a")
    figure.supxlabel(
        "Label 1 (correct) always scores 1, and label 4 (wholly wrong) 0.\n"
        "Label 2 has a fault of wording or of meaning; label 3 has both."
    )
    rows = figure.subplots(len(analysis.sensitivity), 2, width_ratios=(1, 2.8), squeeze=False)
    for (axes, side), (measure, result) in zip(rows, analysis.sensitivity.items(), strict=True):
        regions = np.full((STEPS + 1, STEPS + 1), np.nan)
        rows_at, columns_at = (np.rint(v * STEPS).astype(int) for v in (result.b, result.a))
        regions[rows_at, columns_at] = result.chosen
        steps = np.linspace(0, 1, STEPS + 1)
        colours = ListedColormap(_REGIONS)
        axes.pcolormesh(steps, steps, regions, cmap=colours, vmin=-0.5, vmax=len(_REGIONS) - 0.5)
        used = f"the scores used: a = {SCORES[1]}, b = {SCORES[2]}"
        marks = axes.plot(SCORES[1], SCORES[2], "k*", markersize=11, label=used)
        axes.set(xlabel="a: score of label 2", ylabel="b: score of label 3", aspect=1)
        axes.set_title(MEASURES[measure].capitalize())
        side.axis("off")
        side.legend(handles=[*_regions(result), *marks], loc="center left", frameon=False)
    return figure


def _regions(result: Sensitivity) -> list[Patch]:
    named = len(_REGIONS) - 1
    shares = [(result.share(i), ranking) for i, ranking in enumerate(result.rankings)]
    if len(shares) > len(_REGIONS):
        rest = sum(share for share, _ in shares[named:]), f"{len(shares) - named} other rankings"
        shares[named:] = [rest]
    return [
        Patch(color=colour, label=textwrap.fill(f"{share:.1%} of choices: {ranking}", 85))
        for colour, (share, ranking) in zip(_REGIONS, shares, strict=False)
    ]


def _score_predictors(analysis: Analysis) -> Figure | None:
    cells = {}
    for system, found in analysis.predictors.items():
        if found.together:
            cells[system] = {"all together": _gain(found.together.gain)}
            for name, fit in found.alone.items():
                effect = fit.effects.get(name)
                mark = " *" if effect and effect.p < SIGNIFICANT else ""
                cells[system][name] = _gain(fit.gain, mark)
    title = "Which attributes predict a definition's score?"
    return _gains(title, cells, (*ATTRIBUTES, "all together"), f" * marks p < {SIGNIFICANT}.")


def _error_predictors(analysis: Analysis) -> Figure | None:
    cells = {
        system: {error: _gain(fit.gain) for error, fit in found.errors.items()}
        for system, found in analysis.predictors.items()
        if found.errors
    }
    return _gains("Do all the attributes together predict an error type?", cells, ERROR_TYPES)


type _Cells = Mapping[str, Mapping[str, tuple[float, str]]]
"""For each row and column of a grid, the value that colours the cell and the text in it."""


def _gain(gain: float, mark: str = "") -> tuple[float, str]:
    return gain, f"{gain:+z.1%}{mark}"


def _gains(title: str, cells: _Cells, columns: Sequence[str], remark: str = "") -> Figure | None:
    if not cells:
        return None
    figure = _grid(title, cells, columns, matplotlib.colormaps["RdBu"], (-0.2, 0.2))
    figure.supxlabel(
        "Share of the loss that logistic regression saves on held-out words, against always "
        "predicting the mean.\nAbove 0 (blue) is better, though a few percent can be chance."
        f"{remark} n/a: no data, or too few."
    )
    return figure


def _grid(
    title: str,
    cells: _Cells,
    columns: Sequence[str],
    colours: Colormap,
    limits: tuple[float, float],
) -> Figure:
    figure = Figure((WIDTH, 1.6 + 0.4 * len(cells)))
    figure.suptitle(title)
    axes = figure.subplots()
    table = [[row.get(column, (np.nan, "n/a")) for column in columns] for row in cells.values()]
    values = [[value for value, _ in row] for row in table]
    axes.imshow(values, cmap=colours, vmin=limits[0], vmax=limits[1], aspect="auto")
    for y, row in enumerate(table):
        for x, (value, text) in enumerate(row):
            ink = "grey" if np.isnan(value) else "white" if abs(value) > 0.7 * limits[1] else "k"
            axes.text(x, y, text, ha="center", va="center", color=ink)
    axes.set_xticks(range(len(columns)), [textwrap.fill(column, 10) for column in columns])
    axes.set_yticks(range(len(cells)), list(cells))
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    axes.spines[:].set_visible(False)
    return figure


def _atom_weight(analysis: Analysis) -> Figure | None:
    if not analysis.weights:
        return None
    columns = min(2, len(analysis.weights))
    rows = math.ceil(len(analysis.weights) / columns)
    figure = Figure((WIDTH, 0.8 + 2.7 * rows))
    figure.suptitle("Do heavier atoms get better definitions?")
    for place, (system, profile) in enumerate(analysis.weights.items(), 1):
        axes = figure.add_subplot(rows, columns, place)
        tenths = range(1, DECILES + 1)
        bars = axes.bar(tenths, profile.tenths, color=[_GREY] * (DECILES - 1) + [_ORANGE])
        axes.bar_label(bars, fmt="%.2f", fontsize=8, padding=2, bbox=_BACKING)
        axes.axhline(profile.mean, color=_BLUE, lw=1, label=f"all outputs: {profile.mean:.2f}")
        axes.set(title=f"{system} ({profile.outputs} outputs)", ylim=(0, 1.25), xticks=tenths)
        axes.set(xlabel="tenth of the outputs by atom weight (10 is heaviest)", ylabel="mean score")
        axes.set_yticks([0, 0.5, 1])
        axes.legend(loc="upper left", frameon=False)
    return figure
