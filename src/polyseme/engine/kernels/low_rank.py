"""A LoRA adapter's corrections, added to the products of weights that lack them."""

from typing import NamedTuple

import numpy as np

from polyseme.engine.kernels.compiling import kernel
from polyseme.entries import Floats


class LowRank(NamedTuple):
    """The correction of one projection in each of the top layers."""

    a: Floats
    """[layer, rank, input]"""
    b: Floats
    """[layer, rank, output]"""


@kernel
def add_low_rank(
    inputs: Floats, parts: tuple[LowRank, ...], start: int, stop: int, from_top: int, out: Floats
) -> None:
    """out += inputs · aᵀ · b, for parts[start:stop] side by side. `from_top` starts at 1."""
    if from_top > len(parts[0].a):
        return
    column = 0
    for number in range(start, stop):
        a, b = parts[number].a[-from_top], parts[number].b[-from_top]
        if a.shape[1] != inputs.shape[1] or column + b.shape[1] > out.shape[1]:
            raise ValueError("the shapes do not fit")
        for row in range(len(inputs)):
            given, target = inputs[row], out[row, column:]
            for rank in range(len(a)):
                down, up, size = a[rank], b[rank], np.float32(0)
                for i in range(len(down)):
                    size += given[i] * down[i]
                for i in range(len(up)):
                    target[i] += size * up[i]
        column += b.shape[1]
