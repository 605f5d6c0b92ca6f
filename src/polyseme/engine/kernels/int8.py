"""Matrix products at eight bits, with one scale for each row of either side.

A row's result depends on that row alone, whatever else is in the batch.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polyseme.engine.kernels.compiling import kernel
from polyseme.engine.kernels.tile import GROUP, LANE_LIMIT, PANEL, ROWS, RUN, SHIFT, STEP, tile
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
    count, width = -(-len(weights) // PANEL), weights.shape[1] + -weights.shape[1] % STEP
    matrices = Matrices(
        np.zeros((1, count, width // GROUP, PANEL * GROUP), np.int8),
        np.zeros((1, count * PANEL), np.int32),
        np.zeros((1, count * PANEL), np.float32),
    )
    fours = matrices.panels[0].view(np.int32)  # [panel, group, output]
    _round(np.ascontiguousarray(weights, np.float32), fours, matrices.totals[0], matrices.scales[0])
    return matrices


@kernel
def _round(weights: Floats, fours: Ints, totals: Ints, scales: Floats) -> None:
    """Each row's scale is the finest that keeps every lane within `LANE_LIMIT`."""
    width = GROUP * fours.shape[1]
    row, rounded = np.zeros(width, np.float32), np.empty(width, np.int8)
    lanes, grouped = np.empty(2 * (width // STEP), np.float32), rounded.view(np.int32)
    for output in range(len(weights)):
        given = weights[output]
        for i in range(len(given)):
            row[i] = given[i]
        for run in range(width // STEP):
            for lane in range(2):
                net = size = np.float32(0)
                for group in range(RUN):
                    at = np.uintp(run * STEP + group * GROUP + 2 * lane)
                    one, other = row[at], row[at + np.uintp(1)]
                    net, size = net + one + other, size + abs(one) + abs(other)
                lanes[2 * run + lane] = (size + abs(net)) / np.float32(2)  # the larger side
        # Rounding adds up to a half to each of a lane's weights.
        scales[output] = max(largest_size(lanes), np.float32(1e-30)) / np.float32(LANE_LIMIT - RUN)
        scale, total = np.float32(1) / scales[output], np.int32(0)
        for i in range(width):
            rounded[i] = np.int32(np.rint(row[i] * scale))
            total = np.int32(total + rounded[i])
        totals[output] = total
        fours[output // PANEL, :, output % PANEL] = grouped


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
    if not (0 <= width - inputs.shape[1] < STEP and out.shape == (count, len(scales))):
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
