"""Skip-gram with negative sampling (Mikolov et al., 2013), with one result for any thread count.

The vocabulary is dealt into buckets, and a stretch of text into blocks of (word, context) pairs,
one block for each two buckets. Blocks on a diagonal share no vector, so threads can train them
side by side in any order (Gemulla et al., 2011). A batch of pairs shares its negative samples,
which turns most of the work into small matrix products (Lerer et al., 2019).
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import scipy.linalg  # noqa: F401  (numba multiplies with its BLAS, which must load to be limited)
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from polyseme.engine.kernels.compiling import kernel
from polyseme.entries import Floats
from polyseme.progress import tracked

type Ids = NDArray[np.int32]

BOUNDARY = -1
"""Stands between sentences. No window crosses it."""
WINDOW = 5
NEGATIVES = 10  # a small corpus gains from more than the usual 5
SUBSAMPLING = 1e-3
LEARNING_RATE = 0.025
MAX_BUCKETS = 16
"""Also the most threads that can work at once."""
_MIN_BUCKET_SIZE = 250  # negatives come from one bucket, which must be a fair sample of the words
_BATCH = 32  # pairs
_STRETCH = 1 << 17  # tokens


def train_skipgram(
    text: Ids, counts: NDArray[np.int64], dimensions: int, epochs: int, seed: int, workers: int
) -> Floats:
    """[word, dimension] vectors for a text of word ids, which are numbered by falling count."""
    rng = np.random.default_rng(seed)
    buckets = min(max(len(counts) // _MIN_BUCKET_SIZE, 1), MAX_BUCKETS)
    workers = min(workers, buckets)
    noise = np.pad(counts**0.75, (0, -len(counts) % buckets))
    rarity = SUBSAMPLING * counts.sum() / counts
    keep = np.append(np.sqrt(rarity) + rarity, 1)  # the last is BOUNDARY's
    inputs = (rng.uniform(-1, 1, (len(counts), dimensions)) / dimensions).astype(np.float32)
    outputs = np.zeros_like(inputs)
    steps = epochs * -(-len(text) // _STRETCH)
    stretches = tracked(_stretches(text, epochs, rng), "Training vectors", steps)
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(workers) as pool:
        for step, tokens in enumerate(stretches):
            tokens = tokens[rng.random(len(tokens)) < keep[tokens]]
            # Each bucket gets one of every few words of like count, and other ones each time.
            members = rng.permuted(np.arange(len(noise)).reshape(-1, buckets), axis=1).T
            bucket_of = np.empty(len(noise), np.uint8)
            bucket_of[members] = np.arange(buckets)[:, None]
            windows = rng.integers(1, WINDOW + 1, len(tokens))
            pairs, starts = _pairs_by_block(tokens, windows, bucket_of, buckets)
            draws = rng.random((len(pairs) // _BATCH + buckets**2, NEGATIVES))
            cumulative = np.ascontiguousarray(noise[members].cumsum(axis=1))
            rate = np.float32(LEARNING_RATE * (1 - step / steps))
            shared = inputs, outputs, pairs, starts, members.copy(), cumulative, draws, rate
            for diagonal in rng.permutation(buckets):
                train = partial(_train_diagonal, *shared, diagonal, workers)
                list(pool.map(train, range(workers)))
    return inputs


def _stretches(text: Ids, epochs: int, rng: np.random.Generator) -> Iterator[Ids]:
    for _ in range(epochs):
        for start in rng.permutation(range(0, len(text), _STRETCH)):
            yield text[start : start + _STRETCH]


@kernel
def _pairs_by_block(
    tokens: Ids, windows: NDArray[np.int64], bucket_of: NDArray[np.uint8], buckets: int
) -> tuple[Ids, NDArray[np.int64]]:
    """Every (word, context) pair, sorted by block, and where each block starts."""
    found = np.empty((2 * windows.sum(), 3), np.int32)
    starts = np.zeros(buckets * buckets + 1, np.int64)
    count = 0
    for at, context in enumerate(tokens):
        if context == BOUNDARY:
            continue
        for direction in (-1, 1):
            for distance in range(1, windows[at] + 1):
                near = at + direction * distance
                if not 0 <= near < len(tokens) or tokens[near] == BOUNDARY:
                    break
                block = bucket_of[tokens[near]] * buckets + bucket_of[context]
                found[count, 0], found[count, 1], found[count, 2] = tokens[near], context, block
                starts[block + 1] += 1
                count += 1
    starts = starts.cumsum()
    pairs, ends = np.empty((count, 2), np.int32), starts.copy()
    for row in range(count):
        block = found[row, 2]
        pairs[ends[block], 0], pairs[ends[block], 1] = found[row, 0], found[row, 1]
        ends[block] += 1
    return pairs, starts


@kernel
def _train_diagonal(
    inputs: Floats,
    outputs: Floats,
    pairs: Ids,
    starts: NDArray[np.int64],
    members: NDArray[np.int64],
    cumulative: NDArray[np.float64],
    draws: NDArray[np.float64],
    rate: np.float32,
    diagonal: int,
    workers: int,
    worker: int,
) -> None:
    """Train one worker's share of a diagonal's blocks."""
    buckets = len(members)
    negatives = np.empty(NEGATIVES, np.int32)
    for bucket in range(worker, buckets, workers):
        block = (bucket + diagonal) % buckets * buckets + bucket
        noise, end = cumulative[bucket], starts[block + 1]
        for first in range(starts[block], end, _BATCH):
            for k, draw in enumerate(draws[first // _BATCH + block]):
                negatives[k] = members[bucket, np.searchsorted(noise, draw * noise[-1])]
            _train_batch(inputs, outputs, pairs[first : min(first + _BATCH, end)], negatives, rate)


@kernel
def _train_batch(
    inputs: Floats, outputs: Floats, pairs: Ids, negatives: Ids, rate: np.float32
) -> None:
    """One step up the gradient of Σ log σ(word · context) + Σ log σ(−word · negative)."""
    words, noise = _rows(inputs, pairs[:, 0]), _rows(outputs, negatives)
    errors = words @ noise.T  # [pair, negative]
    flat = errors.reshape(-1)
    for i in range(len(flat)):
        flat[i] = -rate * _sigmoid(flat[i])
    word_steps, noise_steps = errors @ noise, errors.T @ words
    for i in range(len(pairs)):
        word, context = pairs[i, 0], pairs[i, 1]
        score = np.float32(0)
        for d in range(inputs.shape[1]):
            score += inputs[word, d] * outputs[context, d]
        error = rate * _sigmoid(-score)
        for d in range(inputs.shape[1]):
            inputs[word, d] += word_steps[i, d] + error * outputs[context, d]
            outputs[context, d] += error * words[i, d]
    for k, negative in enumerate(negatives):
        for d in range(inputs.shape[1]):
            outputs[negative, d] += noise_steps[k, d]


@kernel
def _rows(matrix: Floats, ids: Ids) -> Floats:
    """`matrix[ids]`, which numba's own indexing copies more slowly."""
    rows = np.empty((len(ids), matrix.shape[1]), np.float32)
    for i, row in enumerate(ids):
        for d in range(matrix.shape[1]):
            rows[i, d] = matrix[row, d]
    return rows


@kernel
def _sigmoid(x: np.float32) -> np.float32:
    """To within 0.001, with e^y ≈ (1 + y/256)^256. Unlike a call of exp, it is vectorized."""
    power = np.float32(1) - min(max(x, np.float32(-16)), np.float32(16)) / np.float32(256)
    for _ in range(8):
        power *= power
    return np.float32(1) / (np.float32(1) + power)
