"""The parts of a transformer that lie between its matrix products, compiled."""

import numba
import numpy as np
from numpy.typing import NDArray

from polyseme.engine.kernels.compiling import kernel
from polyseme.engine.kernels.tile import LINE, prefetch
from polyseme.entries import Floats, Ints

F, U = np.float32, np.uintp
type Halves = NDArray[np.uint16]
"""bfloat16 values, which are the upper halves of float32 ones."""

type Head = tuple[int, ...]
"""As many zeros as a head has runs of 8 values. A tuple's length is known to the compiler, which
can then keep a head in registers."""


def head_of(size: int) -> Head:
    return (0,) * (size // 8)


@numba.njit(fastmath={"contract", "nnan", "ninf"}, error_model="numpy")
def exp(x: np.float32) -> np.float32:
    """eˣ to five digits, in steps that can be vectorised: 2ⁿ · eʳ, where x = n ln 2 + r."""
    x = min(max(x, F(-60)), F(60))
    n = np.rint(x * F(1.44269504))
    r = x - n * F(0.69314718)
    series = F(1) + r * (F(1) + r * (F(1 / 2) + r * (F(1 / 6) + r * (F(1 / 24) + r * F(1 / 120)))))
    return series * np.int32((np.int32(n) + np.int32(127)) << 23).view(np.float32)


@numba.njit
def halve(x: np.float32) -> np.uint16:
    return np.uint16((F(x).view(np.uint32) + np.uint32(0x8000)) >> 16)


@numba.njit
def widen(half: np.uint16) -> np.float32:
    return np.uint32(np.uint32(half) << 16).view(np.float32)


@kernel
def add_and_norm(states: Floats, added: Floats, gain: Floats, epsilon: float, out: Floats) -> None:
    """states += added, then out = gain · states / rms(states)"""
    width = states.shape[1]
    for row in range(len(states)):
        energy = F(0)
        for d in range(width):
            states[row, d] += added[row, d]
            energy += states[row, d] * states[row, d]
        scale = F(1 / np.sqrt(energy / width + epsilon))
        for d in range(width):
            out[row, d] = states[row, d] * scale * gain[d]


@kernel
def swiglu(both: Floats, out: Floats) -> None:
    """out = gate · σ(gate) · up, where a row of `both` is the gate and then up."""
    width = out.shape[1]
    for row in range(len(out)):
        gate, up, target = both[row, :width], both[row, width:], out[row]
        for d in range(width):
            target[d] = gate[d] * up[d] / (F(1) + exp(-gate[d]))


@kernel
def gelu(values: Floats) -> None:
    """In place, as x · σ(2√(2/π) · (x + 0.044715 x³))."""
    for row in range(len(values)):
        for d in range(values.shape[1]):
            x = values[row, d]
            values[row, d] = x / (F(1) + exp(-x * (F(1.59576912) + F(0.07135482) * x * x)))


@kernel
def rotate(values: Floats, turns: Floats, heads: int, head: Head) -> None:
    """Rotary positions for the first heads of each row. `turns` is cosines, then sines."""
    half = 4 * len(head)
    for row in range(len(values)):
        turn = turns[row]
        for number in range(heads):
            pair = values[row, 2 * half * number :]
            for d in range(half):
                x, y, cos, sin = pair[d], pair[half + d], turn[d], turn[half + d]
                pair[d], pair[half + d] = x * cos - y * sin, y * cos + x * sin


@kernel
def attend(projected: Floats, kv_cache: Halves, paths: Ints, head: Head, out: Floats) -> None:
    """Attention, where several heads of queries may share one of keys and values.

    `projected` is [token, queries + keys + values]. A row of `paths` has the count of slots that a
    token attends to, its own slot, and then those slots. The keys and values are first written to
    `kv_cache` [slot, keys + values].
    """
    # Unsigned indices spare numba the check for negative ones, which would stop it vectorising.
    size, width, kept = U(8 * len(head)), U(out.shape[1]), U(kv_cache.shape[1] // 2)
    for row in range(len(paths)):
        for d in range(kept + kept):
            kv_cache[paths[row, 1], d] = halve(projected[row, width + d])
    heads = out.shape[1] // (8 * len(head))
    shared = np.empty(heads, U)  # where each head's key starts
    for number in range(heads):
        shared[number] = U(number) // (width // kept) * size
    weights = np.empty((paths.shape[1], heads), F)
    tops, totals = np.empty(heads, F), np.empty(heads, F)
    flat = weights.reshape(-1)
    for row in range(len(paths)):
        count = paths[row, 0]
        tops[:], totals[:], out[row] = -1e30, 0, 0
        for place in range(count):
            slot, coming = U(paths[row, 2 + place]), paths[min(row + 1, len(paths) - 1), 2 + place]
            if coming != slot:
                for offset in range(0, kv_cache.strides[0], LINE):
                    prefetch(kv_cache, coming * kv_cache.strides[0] + offset)
            for number in range(heads):
                query, key, product = U(number) * size, shared[number], F(0)
                for d in range(size):
                    product += projected[row, query + d] * widen(kv_cache[slot, key + d])
                weights[place, number], tops[number] = product, max(tops[number], product)
        for place in range(count):
            for number in range(heads):
                weights[place, number] -= tops[number]
        for i in range(count * heads):  # in one loop, since short ones are not vectorised
            flat[i] = exp(flat[i] * F(size**-0.5))
        for place in range(count):
            slot = U(paths[row, 2 + place])
            for number in range(heads):
                result, value = U(number) * size, kept + shared[number]
                share = weights[place, number]
                totals[number] += share
                for d in range(size):
                    out[row, result + d] += share * widen(kv_cache[slot, value + d])
        for number in range(heads):
            result, scale = U(number) * size, F(1) / totals[number]
            for d in range(size):
                out[row, result + d] *= scale


@kernel
def largest(values: Floats) -> np.float32:
    # Flipping the other bits of a negative float makes all floats order like integers, and integer
    # maxima are vectorised.
    best = np.int32(-(2**31))
    for i in range(len(values)):
        best = max(best, _flip(F(values[i]).view(np.int32)))
    return np.int32(_flip(best)).view(np.float32)


@numba.njit
def _flip(bits: np.int32) -> np.int32:
    return np.int32(bits ^ ((bits >> 31) & 0x7FFFFFFF))


@kernel
def log_softmax(logits: Floats, width: int) -> None:
    """In place, over the first values of each row."""
    for row in range(len(logits)):
        values = logits[row, :width]
        top, total = largest(values), F(0)
        for i in range(width):
            total += exp(values[i] - top)
        shift = top + np.log(total)
        for i in range(width):
            values[i] -= shift


@kernel
def likeliest(log_probs: Floats, count: int) -> Ints:
    """The places of the largest values, largest first."""
    places, values = np.zeros(count, np.intp), np.full(count, -1e30, F)
    for start in range(0, len(log_probs), 256):
        block = log_probs[start : start + 256]
        if largest(block) > values[-1]:
            for i in range(len(block)):
                rank = count
                while rank and block[i] > values[rank - 1]:
                    rank -= 1
                    if rank + 1 < count:
                        places[rank + 1], values[rank + 1] = places[rank], values[rank]
                    places[rank], values[rank] = start + i, block[i]
    return places
