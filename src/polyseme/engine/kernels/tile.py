"""The innermost loop of an int8 matrix product, in the vector instructions of this processor.

numba's own vectoriser neither finds the instructions that multiply and add four bytes at once, nor
keeps a block of sums in registers. So this loop is given to it as LLVM code. Every processor gets
the same sums.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from polyseme.engine.kernels.target import FEATURES, all_features

PANEL = 32
"""Outputs whose weights are stored together."""
GROUP = 4
"""Inputs that one instruction multiplies and adds, for each output."""
RUN = 4
"""Groups whose products AVX2 adds up in 16 bits, before it widens them."""
STEP = RUN * GROUP
"""Inputs are padded to a multiple of this."""
LANE_LIMIT = 128
"""A run's 16-bit lane takes two neighbouring weights of each group. Neither its positive nor its
negative ones may add up to more than this, as inputs reach 255."""
LINE = 64
"""Bytes of a cache line."""

_I8, _I16, _I32, _F32 = ir.IntType(8), ir.IntType(16), ir.IntType(32), ir.FloatType()

type Dot = Callable[[Any, Any, Any, Any], Any]
"""(builder, sums, inputs, weights): add to each 32 bits the products of their four bytes."""


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def _bytes(builder: Any, lanes: Any) -> Any:
    return builder.bitcast(lanes, ir.VectorType(_I8, GROUP * lanes.type.count))


def _vnni(builder: Any, sums: Any, inputs: Any, weights: Any) -> Any:
    name = f"llvm.x86.avx512.vpdpbusd.{32 * sums.type.count}"
    return _call(builder, name, sums.type, sums, inputs, weights)


def _sdot(builder: Any, sums: Any, inputs: Any, weights: Any) -> Any:
    """The inputs go last, as only that operand can be one lane of a register."""
    name = "llvm.aarch64.neon.sdot.v4i32.v16i8"
    return _call(builder, name, sums.type, sums, _bytes(builder, weights), _bytes(builder, inputs))


def _pairs(builder: Any, sums: Any, inputs: Any, weights: Any) -> Any:
    """AVX2 multiplies unsigned by signed bytes, into two 16-bit sums for each output."""
    a, w = _bytes(builder, inputs), _bytes(builder, weights)
    total = builder.add(sums, _call(builder, "llvm.x86.avx2.pmadd.ub.sw", sums.type, a, w))
    # Left to itself, LLVM puts off the additions until the products overflow the registers.
    return builder.asm(ir.FunctionType(sums.type, [sums.type]), "", "=x,0", [total], True)


def _widen(builder: Any, sums: Any, pairs: Any) -> Any:
    ones = pairs.type(1)
    return builder.add(sums, _call(builder, "llvm.x86.avx2.pmadd.wd", sums.type, pairs, ones))


def _plain(builder: Any, sums: Any, inputs: Any, weights: Any) -> Any:
    lanes = sums.type
    for up in range(0, 32, 8):
        a, w = (builder.ashr(builder.shl(x, lanes(up)), lanes(24)) for x in (inputs, weights))
        sums = builder.add(sums, builder.mul(a, w))
    return sums


@dataclass(frozen=True)
class _Instructions:
    dot: Dot
    lanes: int
    rows: int
    """As many rows as leave all their sums in registers."""
    shift: int = 0
    """Added to the inputs, where the instruction takes them unsigned."""
    narrow: bool = False
    """Whether a run is summed in 16 bits."""
    halve_from: int | None = None
    """From so many rows on, the registers hold the sums of only half a panel."""
    by_lane: bool = False
    """Whether the instruction can take its inputs from any lane, so that one load serves a run."""


def _choose(features: list[str]) -> _Instructions:
    if "+avx512vnni" in features:
        return _Instructions(_vnni, 16, 12, 128)
    if "+avxvnni" in features:
        return _Instructions(_vnni, 8, 3, 128)
    if "+avx2" in features:
        return _Instructions(_pairs, 8, 6, 128, narrow=True, halve_from=3)
    if "+dotprod" in features:  # of 32 registers, 20 hold sums, 5 inputs and 4 weights
        return _Instructions(_sdot, 4, 5, halve_from=3, by_lane=True)
    return _Instructions(_plain, 4, 1)


_CHOSEN = _choose(FEATURES)
ROWS, SHIFT = _CHOSEN.rows, _CHOSEN.shift


def _splat(builder: Any, value: Any) -> Any:
    kind, places = (ir.VectorType(element, _CHOSEN.lanes) for element in (value.type, _I32))
    first = builder.insert_element(kind(ir.Undefined), value, _I32(0))
    return builder.shuffle_vector(first, first, places(None))


def _prefetch(builder: Any, pointer: Any) -> None:
    to_read, second_level, data = _I32(0), _I32(2), _I32(1)
    _call(builder, "llvm.prefetch.p0", ir.VoidType(), pointer, to_read, second_level, data)


@intrinsic
def prefetch(_: Any, array: Any, offset: Any) -> Any:
    """Start bringing the line at so many bytes into an array to the cache. It need not exist."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> None:
        start = context.make_array(array)(context, builder, values[0]).data
        _prefetch(builder, cgutils.pointer_add(builder, start, values[1], _I8.as_pointer()))

    return types.void(array, types.intp), generate


def _emit(builder: Any, rows: int, parts: range, arrays: list[Any], numbers: list[Any]) -> None:
    """The code for so many rows and some parts of a panel, which are given in bytes."""
    inputs, sizes, panels, totals, scales, out = arrays
    first, _, panel, ahead, pace = numbers
    ints, floats = ir.VectorType(_I32, _CHOSEN.lanes), ir.VectorType(_F32, _CHOSEN.lanes)
    index, zeros = first.type, ir.VectorType(_I16, 2 * _CHOSEN.lanes)(None)

    def pointer(array: Any, row: Any, kind: Any, *offsets: Any) -> Any:
        offset = builder.mul(row, builder.extract_value(array.strides, 0))
        for more in offsets:
            offset = builder.add(offset, index(more) if isinstance(more, int) else more)
        return cgutils.pointer_add(builder, array.data, offset, kind.as_pointer())

    def load(*place: Any) -> Any:
        return builder.load(pointer(*place), align=1)

    lines = [builder.add(first, index(row)) for row in range(rows)]
    column = builder.mul(panel, index(PANEL))
    starts = {part: builder.mul(load(totals, column, ints, part), ints(-SHIFT)) for part in parts}
    sums = {
        (row, part): cgutils.alloca_once_value(builder, starts[part])
        for row in range(rows)
        for part in parts
    }

    def four_inputs(line: Any, at: Any, group: int) -> Any:
        if not _CHOSEN.by_lane:
            return _splat(builder, load(inputs, line, _I32, at, group))
        sixteen = load(inputs, line, ints, at)
        return builder.shuffle_vector(sixteen, sixteen, ints(group // GROUP))

    width = builder.extract_value(inputs.shape, 1)
    step = STEP if _CHOSEN.narrow or _CHOSEN.by_lane else GROUP
    with cgutils.for_range_slice(builder, index(0), width, index(step)) as (at, _):
        run = {key: zeros if _CHOSEN.narrow else builder.load(sums[key]) for key in sums}
        here, later = builder.mul(at, index(PANEL)), builder.add(ahead, builder.mul(at, pace))
        for group in range(0, step, GROUP):
            weights = {p: load(panels, panel, ints, here, group * PANEL + p) for p in parts}
            for offset in range(parts.start, parts.stop, LINE):
                _prefetch(builder, pointer(panels, panel, _I8, later, group * PANEL + offset))
            for row, line in enumerate(lines):
                four = four_inputs(line, at, group)
                for part in parts:
                    run[row, part] = _CHOSEN.dot(builder, run[row, part], four, weights[part])
        for key, total in sums.items():
            added = _widen(builder, builder.load(total), run[key]) if _CHOSEN.narrow else run[key]
            builder.store(added, total)
    for (row, part), total in sums.items():
        size = _splat(builder, load(sizes, lines[row], _F32))
        scale = builder.fmul(load(scales, column, floats, part), size)
        value = builder.fmul(builder.sitofp(builder.load(total), floats), scale)
        target = pointer(out, lines[row], floats, builder.mul(column, index(4)), part)
        builder.store(value, target, align=1)


@intrinsic
def tile(_: Any, arrays: Any, numbers: Any) -> Any:
    """Multiply 1 to ROWS rows by one panel. No bounds are checked.

    The arrays:
        inputs, sizes    bytes [row, input], shifted by SHIFT, and each row's scale
        panels           int8 [panel, input / GROUP, PANEL · GROUP]
        totals, scales   [output]: the sum and the scale of each output's weights
        out              float32 [row, output]
    The numbers: the first row, the count of rows, the panel, how many bytes past the panel's start
    to fetch weights for later, and how many bytes of them for each input.
    """

    def generate(context: Any, outer: Any, _: Any, arguments: Any) -> None:
        with all_features(outer, arguments) as (builder, values):
            given, counts = (cgutils.unpack_tuple(builder, value) for value in values)
            views = [
                context.make_array(kind)(context, builder, value)
                for kind, value in zip(arrays, given, strict=True)
            ]
            for rows in range(1, _CHOSEN.rows + 1):
                halved = _CHOSEN.halve_from and rows >= _CHOSEN.halve_from
                span = LINE if halved else GROUP * PANEL
                with builder.if_then(builder.icmp_signed("==", counts[1], counts[1].type(rows))):
                    for start in range(0, GROUP * PANEL, span):
                        parts = range(start, start + span, GROUP * _CHOSEN.lanes)
                        _emit(builder, rows, parts, views, counts)

    return types.void(arrays, types.UniTuple(types.intp, 5)), generate
