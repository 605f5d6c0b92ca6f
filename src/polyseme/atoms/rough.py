"""Products with many vectors at eight bits, which say where exact ones are worth working out."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic
from numpy.typing import NDArray

from polyseme.engine.kernels.compiling import kernel
from polyseme.engine.kernels.int8 import largest_size
from polyseme.engine.kernels.tile import LINE, prefetch
from polyseme.entries import Floats, Ints

_DEVIATIONS = 5
"""The margin of a rough product. Two of them must err by twice this to be taken in wrong order."""
_RUN = 32  # dimensions, to which rows are padded so that no loop has a remainder
_FINE = 4095  # steps of a direction, with which a sum of 4,096 products fits in 32 bits
_BINS = 4096
_AHEAD = 8  # rows


class RoughVectors:
    """Unlike `int8.pack`, it keeps each row in one piece, so that any few are quick to read.

    Its answers are those of `np.vecdot` on all the rows, or None where a tie leaves them open.
    """

    def __init__(self, vectors: Floats) -> None:
        count, width = vectors.shape
        self._vectors, self._all = np.ascontiguousarray(vectors, np.float32), np.arange(count)
        self._values = np.zeros((count, width + -width % _RUN), np.int8)
        self._steps = np.empty(count, np.float32)
        _round(self._vectors, self._values, self._steps)

    def nearest(self, direction: Floats, count: int) -> Ints | None:
        """The rows that lie farthest in a direction, in no order."""
        rows, sure = _contenders(self._values, self._steps, self._all, direction, count)
        taken = rows[sure]
        left = count - len(taken)
        rest = self._in_order(rows[~sure], direction, left, ties_from=left - 1)
        return None if rest is None else np.concatenate([taken, rest])

    def ranked(self, direction: Floats, count: int, rows: Ints | None = None) -> Ints | None:
        """The rows, of some or of all, that lie farthest in a direction, farthest first."""
        rows = self._all if rows is None else rows
        rows, _ = _contenders(self._values, self._steps, rows, direction, count)
        return self._in_order(rows, direction, count, ties_from=0)

    def _in_order(self, rows: Ints, direction: Floats, count: int, ties_from: int) -> Ints | None:
        scores = np.vecdot(self._vectors.take(rows, axis=0), direction)
        order = scores.argsort()[::-1][: count + 1]
        watched = scores[order[ties_from:]].tolist()
        return rows[order[:count]] if len(set(watched)) == len(watched) else None


@kernel
def _round(vectors: Floats, values: NDArray[np.int8], steps: Floats) -> None:
    for row in range(len(vectors)):
        vector, target = vectors[row], values[row]
        steps[row] = max(largest_size(vector), np.float32(1e-30)) / np.float32(127)
        scale = np.float32(1) / steps[row]
        for d in range(len(vector)):
            target[d] = np.int32(np.rint(vector[d] * scale))


@intrinsic
def _dot(_: Any, values: Any, row: Any, direction: Any) -> Any:
    """values[row] · direction. Adding products in pairs is one instruction, which a loop misses."""

    def write(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        matrix = context.make_array(values)(context, builder, arguments[0])
        vector = context.make_array(direction)(context, builder, arguments[2])
        own = builder.gep(matrix.data, [builder.mul(arguments[1], vector.nitems)])
        word = ir.IntType(32)

        def widened(start: Any, bits: int, run: Any) -> Any:
            kind = ir.VectorType(ir.IntType(bits), _RUN)
            address = builder.gep(builder.bitcast(start, kind.as_pointer()), [run])
            return builder.sext(builder.load(address, align=1), ir.VectorType(word, _RUN))

        def paired(numbers: Any) -> Any:
            half = ir.VectorType(word, numbers.type.count // 2)
            places = (half(list(range(first, numbers.type.count, 2))) for first in (0, 1))
            return builder.add(*(builder.shuffle_vector(numbers, numbers, at) for at in places))

        sums = cgutils.alloca_once_value(builder, ir.VectorType(word, _RUN // 2)(None))
        runs = builder.udiv(vector.nitems, vector.nitems.type(_RUN))
        with cgutils.for_range(builder, runs) as run:
            products = builder.mul(widened(own, 8, run.index), widened(vector.data, 16, run.index))
            builder.store(builder.add(builder.load(sums), paired(products)), sums)
        total = builder.load(sums)
        kind, name = ir.FunctionType(word, [total.type]), f"llvm.vector.reduce.add.v{_RUN // 2}i32"
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), [total])

    return types.int32(values, row, direction), write


@kernel
def _contenders(
    values: NDArray[np.int8], steps: Floats, rows: Ints, direction: Floats, count: int
) -> tuple[Ints, NDArray[np.bool_]]:
    """The rows whose products may be among the largest few, and whether each surely is."""
    whole, energy = np.zeros(values.shape[1], np.int16), np.float32(1e-30)
    step = max(largest_size(direction), np.float32(1e-30)) / np.float32(_FINE)
    for d in range(len(direction)):
        whole[d] = np.int32(np.rint(direction[d] / step))
        energy += direction[d] * direction[d]
    products, sizes = np.empty(len(rows), np.float32), np.empty(len(rows), np.float32)
    for place in range(len(rows)):
        coming = rows[min(place + _AHEAD, len(rows) - 1)] * values.shape[1]
        for line in range(-(-values.shape[1] // LINE)):
            prefetch(values, coming + line * LINE)
        row = np.uintp(rows[place])
        products[place], sizes[place] = _dot(values, row, whole), steps[row]
    # The least and the most that each product can be, in bins from -|direction| to |direction|.
    # Rounding a row to a step s errs by s/√12 in each dimension.
    unit = np.float32(step * (_BINS // 2) / np.sqrt(energy))
    margin = np.float32(_DEVIATIONS * (_BINS // 2) / np.sqrt(12))
    low, high = np.empty(len(rows), np.int32), np.empty(len(rows), np.int32)
    for place in range(len(rows)):
        low[place] = _bin((products[place] * unit - margin) * sizes[place])
        high[place] = _bin((products[place] * unit + margin) * sizes[place])
    bar, found, kept = _largest_bin(low, count), np.empty(len(rows) + 1, np.intp), 0
    for place in range(len(rows)):
        found[kept] = place
        kept += high[place] >= bar
    places = found[:kept]
    return rows[places], low[places] > _largest_bin(high[places], count)


@kernel
def _bin(value: np.float32) -> np.int32:
    return np.int32(min(max(value + np.float32(_BINS // 2), np.float32(0)), np.float32(_BINS - 1)))


@kernel
def _largest_bin(bins: Ints, rank: int) -> int:
    """The bin of the item that has this rank, counting from 1 at the top."""
    counts = np.zeros(_BINS, np.int32)
    for place in range(len(bins)):
        counts[np.uint32(bins[place])] += 1
    for top in range(_BINS - 1, 0, -1):
        rank -= counts[top]
        if rank <= 0:
            return top
    return 0
