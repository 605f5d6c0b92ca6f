"""Attention over long texts, for models in which four heads of queries share keys and values.

It works on blocks of four heads by four slots, so that each value that is loaded serves four
products. `layers.attend` is quicker for a short text, and takes any number of heads.
"""

import numpy as np

from polyseme.engine.kernels.compiling import kernel
from polyseme.engine.kernels.layers import F, Halves, Head, U, exp, halve, largest, widen
from polyseme.entries import Floats, Ints

BLOCK = 4


@kernel
def attend_grouped(
    projected: Floats, kv_cache: Halves, paths: Ints, head: Head, out: Floats
) -> None:
    """As `layers.attend`, but `kv_cache` is [key head, slot, key + value]."""
    size, width, groups = 8 * len(head), out.shape[1], len(kv_cache)
    for row in range(len(paths)):
        for group in range(groups):
            target = kv_cache[group, paths[row, 1]]
            key = projected[row, width + group * size :]
            value = projected[row, width + (groups + group) * size :]
            for d in range(size):
                target[d], target[size + d] = halve(key[d]), halve(value[d])
    room = paths.shape[1] + BLOCK
    slots, weights = np.empty(room, U), np.empty((BLOCK, room), F)
    for first in range(0, width, BLOCK * size):  # one key head at a time stays in the cache
        own = kv_cache[first * groups // width]
        for row in range(len(paths)):
            count = paths[row, 0]
            for place in range(count + BLOCK):
                slots[place] = paths[row, 2 + min(place, count - 1)]
            _scores(projected[row, first:], own, slots, count, head, weights)
            for number in range(BLOCK):
                _softmax(weights[number], count, F(size**-0.5))
            _mix(weights, own, slots, count, head, out[row, first:])


@kernel
def _scores(queries: Floats, kv: Halves, slots: Ints, count: int, head: Head, out: Floats) -> None:
    """out [head, place] = query · key"""
    size = U(8 * len(head))
    for at in range(0, count, BLOCK):
        s0, s1, s2, s3 = slots[at], slots[at + 1], slots[at + 2], slots[at + 3]
        a0 = a1 = a2 = a3 = b0 = b1 = b2 = b3 = c0 = c1 = c2 = c3 = e0 = e1 = e2 = e3 = F(0)
        for d in range(size):
            k0, k1, k2, k3 = widen(kv[s0, d]), widen(kv[s1, d]), widen(kv[s2, d]), widen(kv[s3, d])
            a, b = queries[d], queries[size + d]
            c, e = queries[U(2) * size + d], queries[U(3) * size + d]
            a0, a1, a2, a3 = a0 + a * k0, a1 + a * k1, a2 + a * k2, a3 + a * k3
            b0, b1, b2, b3 = b0 + b * k0, b1 + b * k1, b2 + b * k2, b3 + b * k3
            c0, c1, c2, c3 = c0 + c * k0, c1 + c * k1, c2 + c * k2, c3 + c * k3
            e0, e1, e2, e3 = e0 + e * k0, e1 + e * k1, e2 + e * k2, e3 + e * k3
        out[0, at], out[0, at + 1], out[0, at + 2], out[0, at + 3] = a0, a1, a2, a3
        out[1, at], out[1, at + 1], out[1, at + 2], out[1, at + 3] = b0, b1, b2, b3
        out[2, at], out[2, at + 1], out[2, at + 2], out[2, at + 3] = c0, c1, c2, c3
        out[3, at], out[3, at + 1], out[3, at + 2], out[3, at + 3] = e0, e1, e2, e3


@kernel
def _softmax(values: Floats, count: int, scale: np.float32) -> None:
    """In place, over the first `count` values. The rest of their last block becomes zero."""
    top, total = largest(values[:count]), F(0)
    for i in range(count):
        values[i] = exp((values[i] - top) * scale)
        total += values[i]
    share = F(1) / total
    for i in range(count):
        values[i] *= share
    values[count : count + BLOCK] = 0


@kernel
def _mix(weights: Floats, kv: Halves, slots: Ints, count: int, head: Head, out: Floats) -> None:
    """out [head · size] = weights [head, place] · values"""
    size = U(8 * len(head))
    out[: BLOCK * size] = 0
    for at in range(0, count, BLOCK):
        s0, s1, s2, s3 = slots[at], slots[at + 1], slots[at + 2], slots[at + 3]
        a0, a1, a2, a3 = weights[0, at], weights[0, at + 1], weights[0, at + 2], weights[0, at + 3]
        b0, b1, b2, b3 = weights[1, at], weights[1, at + 1], weights[1, at + 2], weights[1, at + 3]
        c0, c1, c2, c3 = weights[2, at], weights[2, at + 1], weights[2, at + 2], weights[2, at + 3]
        e0, e1, e2, e3 = weights[3, at], weights[3, at + 1], weights[3, at + 2], weights[3, at + 3]
        for d in range(size):
            v0, v1 = widen(kv[s0, size + d]), widen(kv[s1, size + d])
            v2, v3 = widen(kv[s2, size + d]), widen(kv[s3, size + d])
            out[d] += a0 * v0 + a1 * v1 + a2 * v2 + a3 * v3
            out[size + d] += b0 * v0 + b1 * v1 + b2 * v2 + b3 * v3
            out[U(2) * size + d] += c0 * v0 + c1 * v1 + c2 * v2 + c3 * v3
            out[U(3) * size + d] += e0 * v0 + e1 * v1 + e2 * v2 + e3 * v3
