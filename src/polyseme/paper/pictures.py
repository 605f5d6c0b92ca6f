"""The paper's two pictures: MATCH's weights through training, and the gate's inputs."""

import math
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from polyseme.define.lstm.traces import GateTrace, MatchTrace
from polyseme.entries import Sense
from polyseme.errors import InputError
from polyseme.files.writing import whole_file
from polyseme.progress import log

MAX_PANELS = 12

_FORMATS = (".png", ".svg", ".pdf")
_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#999999")
_PLAIN_TEXT: dict[Any, bool] = {"text.parse_math": False}  # texts may hold dollar signs


@matplotlib.rc_context(_PLAIN_TEXT)
def draw_matching(traces: Sequence[MatchTrace]) -> Figure:
    """A panel for each definition of one word, with the atoms' weights stacked by epoch."""
    if len(traces) > MAX_PANELS:
        log.info("drawing the first %d of %d definitions", MAX_PANELS, len(traces))
        traces = traces[:MAX_PANELS]
    columns = min(3, len(traces))
    rows = math.ceil(len(traces) / columns)
    figure = Figure(figsize=(10, 1.6 + 2.4 * rows), layout="constrained")
    for place, trace in enumerate(traces):
        axes = figure.add_subplot(rows, columns, place + 1)
        weights = np.reshape(trace.weights, (-1, len(trace.senses)))
        epochs, below = np.arange(1, len(weights) + 1), weights.cumsum(1) - weights
        for slot, sense in enumerate(trace.senses):
            colour, label = _COLOURS[slot % len(_COLOURS)], _atom_label(sense)
            axes.bar(epochs, weights[:, slot], bottom=below[:, slot], color=colour, label=label)
        axes.set_title(textwrap.fill(f"“{trace.text}”", 38, max_lines=3), fontsize=9.5)
        axes.set(xlabel="epoch", ylabel="" if place % columns else "weight", ylim=(0, 1))
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        axes.spines[["top", "right"]].set_visible(False)
    figure.suptitle(f"Which atom MATCH gives each definition of “{traces[0].word}” in training")
    figure.legend(
        *figure.axes[0].get_legend_handles_labels(),
        loc="outside lower center",
        ncols=2,
        frameon=False,
        title="The word's atoms, with their near words",
    )
    return figure


@matplotlib.rc_context(_PLAIN_TEXT)
def draw_gates(traces: Sequence[GateTrace]) -> Figure:
    """A heat map for each definition of one word: the gate's inputs by the tokens written."""
    inputs = list(traces[0].contributions)
    # Each column is as wide as its token, in letters.
    edges = [np.cumsum([0, *(max(4, len(token)) + 1.5 for token in t.tokens)]) for t in traces]
    longest = max(edge[-1] for edge in edges)
    size = max(9, 2.6 + 0.075 * longest), 0.7 + len(traces) * (0.7 + 0.22 * len(inputs))
    figure = Figure(figsize=size)
    figure.set_layout_engine("constrained", h_pad=0.08)
    limit = max(float(np.abs(list(trace.contributions.values())).max()) for trace in traces) or 1
    for place, (trace, edge) in enumerate(zip(traces, edges, strict=True), 1):
        axes = figure.add_subplot(len(traces), 1, place)
        values, centres = np.array(list(trace.contributions.values())), (edge[1:] + edge[:-1]) / 2
        rows = np.arange(len(inputs) + 1) - 0.5
        image = axes.pcolormesh(edge, rows, values, cmap="RdBu", vmin=-limit, vmax=limit)
        for (row, column), value in np.ndenumerate(values):
            colour, text = "white" if abs(value) > 0.6 * limit else "black", f"{value:z.1f}"
            axes.text(centres[column], row, text, ha="center", va="center", size=8, color=colour)
        axes.set_xticks(centres, [*trace.tokens[:-1], "(end)"], size=9)
        axes.set_yticks(range(len(inputs)), inputs, size=9)
        axes.set(xlim=(0, longest), ylim=(rows[-1], rows[0]))
        axes.tick_params(length=0)
        axes.set_frame_on(False)
        if trace.sense:
            axes.set_title(f"{_atom_label(trace.sense)} ({trace.sense.pos})", size=10, loc="left")
    figure.suptitle(f"What each input of the gate adds to the definitions of “{traces[0].word}”")
    label = "log-probability that the token loses\nwhen the input is shut out (nats)"
    figure.colorbar(image, ax=figure.axes, label=label, shrink=min(1, 4 / size[1]))
    return figure


def save(figure: Figure, path: Path) -> None:
    if path.suffix.lower() not in _FORMATS:
        raise InputError(f"{path} is not a picture's name; end it with {', '.join(_FORMATS)}")
    with matplotlib.rc_context(_PLAIN_TEXT), whole_file(path) as partial:
        figure.savefig(partial, dpi=110)


def _atom_label(sense: Sense) -> str:
    return f"atom {sense.atom}: {', '.join(sense.neighbors[:4])}"
