"""Word vectors as the truncated SVD of positive pointwise mutual information (PPMI).

This is the method of Levy, Goldberg and Dagan (2015). On a corpus of a few million words it gives
better neighbours and senses than skip-gram, in a small part of the time.
"""

from collections.abc import Callable, Mapping
from concurrent.futures import Executor, ThreadPoolExecutor
from typing import TextIO

import numpy as np
from scipy.sparse import csr_array

from polyseme.engine.kernels.threads import without_blas_threads
from polyseme.entries import Floats
from polyseme.progress import tracked

WINDOW = 5
CONTEXT_SMOOTHING = 0.75
"""The power of the contexts' counts. Without it, PMI favours rare contexts."""
_OVERSAMPLING = 10  # spare dimensions, which let the last wanted ones converge
_BLOCK = 1 << 20  # characters


def count_cooccurrences(sentences: TextIO, ids: Mapping[str, int]) -> csr_array:
    """[word, context] counts, weighted from WINDOW for a neighbour down to 1 at the window's edge.

    Each line is a sentence, which no window leaves. Tokens without an id are passed over.
    """
    counts = csr_array((len(ids), len(ids)), dtype=np.float32)
    gap = [-1] * WINDOW
    # Adding a block copies the whole matrix, so the blocks grow with it.
    while lines := sentences.readlines(max(_BLOCK, counts.nnz)):
        known = ([ids[token] for token in line.split() if token in ids] for line in lines)
        text = np.fromiter((id for sentence in known for id in sentence + gap), np.int32)
        for distance in range(1, WINDOW + 1):
            left, right = text[:-distance], text[distance:]
            inside = (left >= 0) & (right >= 0)
            weights = np.full(inside.sum(), WINDOW + 1 - distance, np.float32)
            counts += csr_array((weights, (left[inside], right[inside])), counts.shape)
    return counts + counts.T


def to_ppmi(counts: csr_array) -> csr_array:
    """Turn symmetric counts into max(0, log P(context | word) / P(context)), in place."""
    totals = np.maximum(counts.sum(axis=1), 1)
    smoothed = totals**CONTEXT_SMOOTHING
    counts.data /= np.repeat(totals, np.diff(counts.indptr))
    counts.data /= (smoothed / smoothed.sum())[counts.indices]
    np.log(counts.data.clip(min=1), out=counts.data)
    counts.eliminate_zeros()
    return counts


def factorize(matrix: csr_array, dimensions: int, passes: int, seed: int, workers: int) -> Floats:
    """U √Σ of a square matrix's truncated SVD, by subspace iteration (Halko et al., 2011).

    The result is the same for any number of workers. Columns beyond the matrix's size are zero.
    """
    size = matrix.shape[0]
    shape = size, min(size, dimensions + _OVERSAMPLING)
    basis = np.random.default_rng(seed).standard_normal(shape, np.float32)
    with without_blas_threads(), ThreadPoolExecutor(workers) as pool:  # BLAS's would round anew
        transposed_times = _multiplier(matrix.T.tocsr(), pool, workers)
        times = _multiplier(matrix, pool, workers)
        for _ in tracked(range(passes), "Training vectors", passes):
            basis = np.linalg.qr(transposed_times(times(basis))).Q
        left, singular, _ = np.linalg.svd(times(basis), full_matrices=False)
    vectors = (left * np.sqrt(singular))[:, :dimensions]
    return np.pad(vectors, [(0, 0), (0, dimensions - vectors.shape[1])])


def _multiplier(matrix: csr_array, pool: Executor, workers: int) -> Callable[[Floats], Floats]:
    """The product with a matrix, in bands of rows that hold about as many values each."""
    cuts = np.searchsorted(matrix.indptr, np.linspace(0, matrix.nnz, workers, endpoint=False))
    bands = [matrix[start:end] for start, end in zip(cuts, [*cuts[1:], None], strict=True)]
    return lambda dense: np.vstack(list(pool.map(lambda band: band @ dense, bands)))
