"""The sentence encoder, a BERT, on the processor at int8."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from polyseme.engine.cache import converted
from polyseme.engine.convert import convert_encoder
from polyseme.engine.hub import ENCODER
from polyseme.engine.kernels import layers
from polyseme.engine.kernels.int8 import multiply
from polyseme.engine.kernels.threads import cores, shares, spread
from polyseme.engine.linalg import unit
from polyseme.engine.weights import Weights
from polyseme.entries import Floats

_TEXTS = 24  # whose activations stay in the cache
_TOKENS = 128  # where its own tokenizer cuts a text


@cache
def load_encoder() -> Encoder:
    return Encoder(converted(*ENCODER, "", convert_encoder))


class Encoder:
    def __init__(self, folder: Path) -> None:
        weights = Weights(folder)
        config, (count, heads, width, inner, words) = weights.config, weights.sizes()
        self._count, self._epsilon = count, config["layer_norm_eps"]
        self._head = layers.head_of(width // heads)
        self._tokenizer = weights.tokenizer()
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_TOKENS)
        self._words = weights.array("words", np.float16, words, width)
        places = config["max_position_embeddings"]
        self._positions = weights.array("positions", np.float32, places, width)
        self._norms = weights.array("norms", np.float32, 2 * count + 1, 2, width)
        self._linear = {
            name: (
                weights.matrices(name, count, outputs, inputs),
                weights.array(name, np.float32, count, outputs),
            )
            for name, outputs, inputs in [
                ("attention_in", 3 * width, width),
                ("attention_out", width, width),
                ("feed_in", inner, width),
                ("feed_out", width, inner),
            ]
        }

    def embed(self, texts: Sequence[str]) -> Floats:
        """[text, dimension]: the mean of each text's token states, of length 1."""
        ids = {text: self._tokenizer.encode(text).ids for text in texts}
        parts = shares(list(ids.values()), max(cores(), -(-len(ids) // _TEXTS)))
        sums = dict(zip(ids, np.vstack(spread(self._sums, parts)), strict=True))
        return unit(np.stack([sums[text] for text in texts]))

    def _sums(self, texts: Sequence[list[int]]) -> Floats:
        lengths = np.array([len(text) for text in texts])
        starts = lengths.cumsum() - lengths
        slots, firsts = np.arange(lengths.sum()), starts.repeat(lengths)
        whole = firsts[:, None] + np.arange(lengths.max())  # a token attends to all of its text
        paths = np.column_stack([lengths.repeat(lengths), slots, whole])
        states = self._norm(0, self._words[np.concatenate(texts)] + self._positions[slots - firsts])
        kv_cache, mixed = np.empty((len(slots), 2 * states.shape[1]), np.uint16), states.copy()
        for layer in range(self._count):
            layers.attend(
                self._apply("attention_in", layer, states), kv_cache, paths, self._head, mixed
            )
            states = self._norm(2 * layer + 1, states + self._apply("attention_out", layer, mixed))
            hidden = self._apply("feed_in", layer, states)
            layers.gelu(hidden)
            states = self._norm(2 * layer + 2, states + self._apply("feed_out", layer, hidden))
        return np.add.reduceat(states, starts)

    def _apply(self, name: str, layer: int, inputs: Floats) -> Floats:
        matrices, biases = self._linear[name]
        out = np.empty((len(inputs), biases.shape[1]), np.float32)
        multiply(inputs, matrices, layer, out)
        out += biases[layer]
        return out

    def _norm(self, number: int, states: Floats) -> Floats:
        (gain, bias), out = self._norms[number], np.empty_like(states)
        means = np.broadcast_to(-states.mean(axis=1, keepdims=True), states.shape).copy()
        layers.add_and_norm(states, means, gain, self._epsilon, out)
        out += bias
        return out
