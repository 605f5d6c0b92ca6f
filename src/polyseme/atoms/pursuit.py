"""Orthogonal matching pursuit for many vectors at once, on the Gram matrix of the atoms."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numba
import numpy as np
from threadpoolctl import threadpool_limits

from polyseme.entries import Floats, Ints

BLOCK = 512  # rows whose correlations with a few thousand atoms stay in the cache


def in_blocks(count: int, work: Callable[[slice], None], size: int = BLOCK) -> None:
    """Run `work` on each block of rows, a thread a core. BLAS's own threads would compete."""
    blocks = [slice(start, start + size) for start in range(0, count, size)]
    if len(blocks) == 1:
        work(blocks[0])
        return
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(numba.config.NUMBA_NUM_THREADS) as pool:
        list(pool.map(work, blocks))


def encode(
    vectors: Floats, atoms: Floats, sparsity: int, gram: Floats | None = None
) -> tuple[Ints, Floats]:
    """The atoms and weights, both [vector, sparsity], whose sum comes close to each vector."""
    gram = atoms @ atoms.T if gram is None else gram
    chosen = np.zeros((len(vectors), sparsity), np.int32)
    weights = np.zeros((len(vectors), sparsity), np.float32)
    in_blocks(
        len(vectors),
        lambda rows: _pursue(vectors[rows] @ atoms.T, gram, chosen[rows], weights[rows]),
    )
    return chosen, weights


@numba.njit(nogil=True, cache=True, fastmath=True)
def _largest(values: Floats) -> int:
    """The place of the largest magnitude."""
    # Without its sign bit a float orders like an integer, and integer maxima are vectorised.
    bits = values.view(np.int32)
    best = np.int32(0)
    for i in range(len(bits)):
        best = max(best, np.int32(bits[i] & 0x7FFFFFFF))
    place = np.int32(0)
    for i in range(len(bits)):
        place = max(place, np.int32(i) if np.int32(bits[i] & 0x7FFFFFFF) == best else np.int32(0))
    return int(place)


@numba.njit(nogil=True, cache=True, fastmath=True)
def _pursue(correlations: Floats, gram: Floats, chosen: Ints, weights: Floats) -> None:
    count, sparsity = len(gram), chosen.shape[1]
    # Gram-Schmidt on the chosen atoms: basis[k] holds the k-th direction's product with each atom,
    # `lower` is the Cholesky factor of their Gram matrix, and `along` the vector in that basis.
    basis = np.empty((sparsity, count), np.float32)
    lower = np.empty((sparsity, sparsity), np.float32)
    along = np.empty(sparsity, np.float32)
    for row in range(len(correlations)):
        left = correlations[row]  # the residual's product with each atom
        used = 0
        for k in range(sparsity):
            atom = _largest(left)
            novelty = gram[atom, atom]
            for m in range(k):
                lower[k, m] = basis[m, atom]
                novelty -= lower[k, m] * lower[k, m]
            if abs(left[atom]) < 1e-6 or novelty < 1e-5:
                break
            lower[k, k] = np.sqrt(novelty)
            along[k] = left[atom] / lower[k, k]
            chosen[row, k] = atom
            used += 1
            if used == sparsity:
                break
            direction, source, scale = basis[k], gram[atom], np.float32(1) / lower[k, k]
            for i in range(count):
                direction[i] = source[i] * scale
            for m in range(k):
                earlier, overlap = basis[m], lower[k, m] * scale
                for i in range(count):
                    direction[i] -= overlap * earlier[i]
            step = along[k]
            for i in range(count):
                left[i] -= step * direction[i]
        for k in range(used - 1, -1, -1):  # lowerᵀ weights = along
            total = along[k]
            for m in range(k + 1, used):
                total -= lower[m, k] * weights[row, m]
            weights[row, k] = total / lower[k, k]


def residuals(vectors: Floats, atoms: Floats, chosen: Ints, weights: Floats) -> Floats:
    """[vector, dimension]: what the codes leave unexplained."""
    left = np.empty_like(vectors)
    in_blocks(
        len(vectors),
        lambda rows: _subtract(vectors[rows], atoms, chosen[rows], weights[rows], left[rows]),
        size=8 * BLOCK,
    )
    return left


@numba.njit(nogil=True, cache=True, fastmath=True)
def _subtract(vectors: Floats, atoms: Floats, chosen: Ints, weights: Floats, out: Floats) -> None:
    for row in range(len(vectors)):
        left, vector = out[row], vectors[row]
        for d in range(len(left)):
            left[d] = vector[d]
        for k in range(chosen.shape[1]):
            atom, weight = atoms[chosen[row, k]], weights[row, k]
            for d in range(len(left)):
                left[d] -= weight * atom[d]


def unexplained(vectors: Floats, atoms: Floats, chosen: Ints, weights: Floats) -> float:
    """The mean squared length of the residuals."""
    total, size = 0.0, 64 * BLOCK
    for rows in (slice(start, start + size) for start in range(0, len(vectors), size)):
        left = residuals(vectors[rows], atoms, chosen[rows], weights[rows])
        total += float(np.einsum("vd,vd->v", left, left).sum(dtype=np.float64))
    return total / len(vectors)
