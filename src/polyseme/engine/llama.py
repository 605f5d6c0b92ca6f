"""A Llama on the processor, at int8."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from polyseme.engine.kernels import layers
from polyseme.engine.kernels.compiling import kernel
from polyseme.engine.kernels.grouped_attention import BLOCK, attend_grouped
from polyseme.engine.kernels.int8 import Matrices, multiply
from polyseme.engine.kernels.layers import Halves, Head
from polyseme.engine.weights import Weights
from polyseme.entries import Floats, Ints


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
        self._sizes = layers.head_of(size), inner, config["rms_norm_eps"]
        base = (config.get("rope_parameters") or config).get("rope_theta", 10_000)
        self._rates = base ** -(np.arange(0, size, 2) / size)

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
        return _forward(states, turns, paths, kv_cache, self._layers, *self._sizes)

    def logits(self, states: Floats) -> Floats:
        out = np.empty((len(states), self._output.scales.shape[1]), np.float32)
        multiply(states, self._output, 0, out)
        return out


@kernel
def _forward(
    states: Floats,
    turns: Floats,
    paths: Ints,
    kv_cache: Halves,
    weights: _Layers,
    head: Head,
    inner: int,
    epsilon: float,
) -> Floats:
    """[token, width]: the final states. One compiled call, so that it never waits for the GIL."""
    (count, width), (_, parts, _, kept) = states.shape, kv_cache.shape
    rotated = (width + parts * kept // 2) // (8 * len(head))  # the heads of queries and keys
    normed, hidden = np.empty_like(states), np.empty((count, inner), np.float32)
    projected = np.empty((count, weights.attention_in.scales.shape[1]), np.float32)
    both = np.empty((count, weights.feed_in.scales.shape[1]), np.float32)
    added = np.zeros((count, weights.feed_out.scales.shape[1]), np.float32)
    for layer in range(len(kv_cache)):
        layers.add_and_norm(states, added, weights.gains[2 * layer], epsilon, normed)
        multiply(normed, weights.attention_in, layer, projected)
        if weights.rotary[layer]:
            layers.rotate(projected, turns, rotated, head)
        if parts > 1:
            attend_grouped(projected, kv_cache[layer], paths, head, normed)
        else:
            layers.attend(projected, kv_cache[layer, 0], paths, head, normed)
        multiply(normed, weights.attention_out, layer, added)
        layers.add_and_norm(states, added, weights.gains[2 * layer + 1], epsilon, normed)
        multiply(normed, weights.feed_in, layer, both)
        layers.swiglu(both, hidden)
        multiply(hidden, weights.feed_out, layer, added)
    layers.add_and_norm(states, added, weights.gains[-1], epsilon, normed)
    return normed
