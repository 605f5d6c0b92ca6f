"""A Llama on the processor, at int8."""

from copy import copy
from threading import Semaphore
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from polyseme.engine.adapter import PROJECTIONS, Adapter
from polyseme.engine.kernels import layers
from polyseme.engine.kernels.compiling import kernel
from polyseme.engine.kernels.grouped_attention import BLOCK, attend_grouped
from polyseme.engine.kernels.int8 import Matrices, multiply
from polyseme.engine.kernels.layers import Halves, Head
from polyseme.engine.kernels.low_rank import LowRank, add_low_rank
from polyseme.engine.kernels.threads import cores, shares, spread
from polyseme.engine.weights import Weights
from polyseme.entries import Floats, Ints

_LEAST_SHARE = 16
"""Tokens for a thread. With fewer, it would mostly wait for the weights to come from memory."""


class _Layers(NamedTuple):
    gains: Floats
    """[2 · layer + 1, width]: of each norm in turn."""
    attention_in: Matrices
    attention_out: Matrices
    feed_in: Matrices
    feed_out: Matrices
    rotary: NDArray[np.bool_]
    """[layer]: whether it has rotary positions, which SmolLM3's every fourth lacks."""


class Llama:
    """The `Network` that runs on the processor."""

    parallel = True

    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        config, (count, heads, width, inner, words) = weights.config, weights.sizes()
        size = width // heads
        key_heads = config.get("num_key_value_heads") or heads
        self._kept = 2 * size * key_heads
        self._kv_parts = 1 if heads % (BLOCK * key_heads) else key_heads
        self.chunk = 144 if inner < 4096 else 72  # tokens whose activations stay in the cache
        self._embeddings = weights.array("embeddings", np.float16, words, width)
        self._output = weights.matrices("output", 1, words, width)
        self._layers = _Layers(
            weights.array("gains", np.float32, 2 * count + 1, width),
            weights.matrices("attention_in", count, width + self._kept, width),
            weights.matrices("attention_out", count, width, width),
            weights.matrices("feed_in", count, 2 * inner, width),
            weights.matrices("feed_out", count, width, inner),
            np.resize(np.array(config.get("no_rope_layers") or [1], bool), count),
        )
        self._corrections = (LowRank(*np.empty((2, 0, 0, 0), np.float32)),) * len(PROJECTIONS)
        self._sizes = layers.head_of(size), inner, config["rms_norm_eps"]
        base = (config.get("rope_parameters") or config).get("rope_theta", 10_000)
        self._rates = base ** -(np.arange(0, size, 2) / size)

    def adapted(self, adapter: Adapter) -> Self:
        other = copy(self)
        other._corrections = _corrections(self._weights, adapter)
        return other

    def allocate_kv_cache(self, slots: int, old: Halves | None, used: int) -> Halves:
        shape = len(self._layers.rotary), self._kv_parts, slots, self._kept // self._kv_parts
        new = np.empty(shape, np.uint16)
        if old is not None:
            new[:, :, :used] = old[:, :, :used]
        return new

    def forward(self, tokens: Ints, paths: Ints, kv_cache: Halves) -> Floats:
        angles = (paths[:, :1] - 1) * self._rates
        turns = np.hstack([np.cos(angles), np.sin(angles)], dtype=np.float32)
        states = self._embeddings[tokens].astype(np.float32)
        parts = shares(range(len(tokens)), max(1, min(cores(), len(tokens) // _LEAST_SHARE)))
        depth = len(kv_cache)
        step = depth if len(parts) == 1 else 1
        done = [Semaphore(0) for _ in parts]

        def run(number: int) -> None:
            """Each part keeps a layer behind the one before, whose keys and values it needs."""
            rows = slice(parts[number][0], parts[number][-1] + 1)
            given = states[rows], turns[rows], paths[rows], kv_cache
            try:
                for start in range(0, depth, step):
                    if number:
                        done[number - 1].acquire()
                    _forward(*given, self._layers, self._corrections, start, step, *self._sizes)
                    done[number].release()
            finally:
                done[number].release(depth)  # so that after an error the next does not wait forever

        spread(run, range(len(parts)))
        return states

    def logits(self, states: Floats) -> Floats:
        out = np.empty((len(states), self._output.scales.shape[1]), np.float32)
        multiply(states, self._output, 0, out)
        return out


def _corrections(weights: Weights, adapter: Adapter) -> tuple[LowRank, ...]:
    """An adapter's matrices for each projection, with the smoothing that the weights were given."""
    count, _, width, inner, _ = weights.sizes()
    top = range(count - adapter.shape[1], count)
    norms = weights.array("norm_scales", np.float32, 2 * count, width).reshape(count, 2, 1, width)
    before_attention, before_feed = norms[top, 0], norms[top, 1]
    hidden = weights.array("inner_scales", np.float32, count, inner)[top, None]

    def scaled(module: str, inputs: Floats | int, outputs: Floats | int = 1) -> LowRank:
        a, b = (
            np.array([adapter.matrices[f"model.layers.{n}.{module}.lora_{part}"] for n in top])
            for part in "AB"
        )
        parts = a.astype(np.float32) * inputs, b.astype(np.float32).mT / outputs
        return LowRank(*map(np.ascontiguousarray, parts))

    return (
        *(scaled(f"self_attn.{part}_proj", before_attention) for part in "qkv"),
        scaled("self_attn.o_proj", 1),
        scaled("mlp.gate_proj", before_feed),
        scaled("mlp.up_proj", before_feed, hidden),
        scaled("mlp.down_proj", hidden),
    )


@kernel
def _forward(
    states: Floats,
    turns: Floats,
    paths: Ints,
    kv_cache: Halves,
    weights: _Layers,
    corrections: tuple[LowRank, ...],
    start: int,
    depth: int,
    head: Head,
    inner: int,
    epsilon: float,
) -> None:
    """Take the states through some layers, in one compiled call that never waits for the GIL."""
    (count, width), (_, parts, _, kept) = states.shape, kv_cache.shape
    rotated = (width + parts * kept // 2) // (8 * len(head))  # the heads of queries and keys
    normed, hidden = np.empty_like(states), np.empty((count, inner), np.float32)
    projected = np.empty((count, weights.attention_in.scales.shape[1]), np.float32)
    both = np.empty((count, weights.feed_in.scales.shape[1]), np.float32)
    added = np.zeros((count, weights.feed_out.scales.shape[1]), np.float32)
    for layer in range(start, start + depth):
        from_top = len(kv_cache) - layer
        layers.add_and_norm(states, added, weights.gains[2 * layer], epsilon, normed)
        multiply(normed, weights.attention_in, layer, projected)
        add_low_rank(normed, corrections, 0, 3, from_top, projected)
        if weights.rotary[layer]:
            layers.rotate(projected, turns, rotated, head)
        if parts > 1:
            attend_grouped(projected, kv_cache[layer], paths, head, normed)
        else:
            layers.attend(projected, kv_cache[layer, 0], paths, head, normed)
        multiply(normed, weights.attention_out, layer, added)
        add_low_rank(normed, corrections, 3, 4, from_top, added)
        layers.add_and_norm(states, added, weights.gains[2 * layer + 1], epsilon, normed)
        multiply(normed, weights.feed_in, layer, both)
        add_low_rank(normed, corrections, 4, 6, from_top, both)
        layers.swiglu(both, hidden)
        multiply(hidden, weights.feed_out, layer, added)
        add_low_rank(hidden, corrections, 6, 7, from_top, added)
    layers.add_and_norm(states, added, weights.gains[-1], epsilon, normed)
    if start + depth == len(kv_cache):
        for row in range(count):
            for d in range(width):
                states[row, d] = normed[row, d]
