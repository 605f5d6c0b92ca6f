"""Matrix products at eight bits, with one scale for each row of either side.

A row's result depends on that row alone, whatever else is in the batch.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polyseme.engine.kernels.compiling import kernel
from polyseme.engine.kernels.tile import GROUP, PANEL, ROWS, SHIFT, tile
from polyseme.entries import Floats, Ints


class Matrices(NamedTuple):
    """Weights [matrix, output, input], padded with zeros and laid out as `tile` reads them."""

    panels: NDArray[np.int8]
    """[matrix, output / PANEL, input / GROUP, PANEL · GROUP]"""
    totals: Ints
    """[matrix, output]"""
    scales: Floats
    """[matrix, output]"""


def pack(weights: Floats) -> Matrices:
    """One matrix [output, input]."""
    weights = np.pad(weights, [(0, -len(weights) % PANEL), (0, -weights.shape[1] % GROUP)])
    scales = np.maximum(np.abs(weights).max(axis=1), 1e-30).astype(np.float32) / 127
    rounded = np.rint(weights / scales[:, None]).astype(np.int8)
    count = len(rounded) // PANEL
    panels = rounded.reshape(count, PANEL, -1, GROUP).transpose(0, 2, 1, 3)
    panels = panels.reshape(1, count, -1, PANEL * GROUP)
    return Matrices(panels.copy(), rounded.sum(axis=1, dtype=np.int32)[None], scales[None])


@kernel
def largest_size(values: Floats) -> np.float32:
    # Without its sign bit a float orders like an integer, and integer maxima are vectorised.
    best = np.int32(0)
    for i in range(len(values)):
        best = max(best, np.int32(np.float32(values[i]).view(np.int32) & 0x7FFFFFFF))
    return np.int32(best).view(np.float32)


@kernel
def multiply(inputs: Floats, weights: Matrices, which: int, out: Floats) -> None:
    """out [row, padded output] = inputs [row, input] · weights[which]ᵀ"""
    panels, totals, scales = weights.panels[which], weights.totals[which], weights.scales[which]
    count, width = len(inputs), GROUP * panels.shape[1]
    if not (0 <= width - inputs.shape[1] < GROUP and out.shape == (count, len(scales))):
        raise ValueError("the shapes do not fit")  # `tile` checks no bounds
    rounded, sizes = np.zeros((count, width), np.uint8), np.empty(count, np.float32)
    for row in range(count):
        given, target = inputs[row], rounded[row]
        sizes[row] = max(largest_size(given), np.float32(1e-30)) / np.float32(127)
        scale = np.float32(1) / sizes[row]
        for i in range(len(given)):
            target[i] = np.int32(np.rint(given[i] * scale)) + np.int32(SHIFT)
    tiles = -(-count // ROWS)
    pace = -(-PANEL // max(tiles, 1))  # each tile fetches its share of the next panel
    arrays = rounded, sizes, panels, totals, scales, out
    for panel in range(len(panels)):
        for part in range(tiles):
            start, stop = part * count // tiles, (part + 1) * count // tiles
            tile(arrays, (start, stop - start, panel, width * (PANEL + part * pace), pace))
