"""Orthogonal matching pursuit for many vectors at once, on the Gram matrix of the atoms."""

from collections.abc import Callable

import numpy as np

from polyseme.engine.kernels.compiling import kernel
from polyseme.engine.kernels.int8 import Matrices, largest_size, multiply, pack
from polyseme.engine.kernels.threads import spread
from polyseme.entries import Floats, Ints

BLOCK = 1024  # rows
_RUN = 128  # atoms
_CACHED = 48  # rows whose correlations with a few thousand atoms stay in the cache


def parallel_blocks(count: int, work: Callable[[slice], object], size: int = BLOCK) -> None:
    """Run `work` on each block of rows, a thread a core."""
    spread(work, [slice(start, start + size) for start in range(0, count, size)])


def gram_matrix(atoms: Floats, out: Floats | None = None) -> Floats:
    """atoms · atomsᵀ. In one product, numpy would work out half and slowly mirror it."""
    gram = np.empty((len(atoms), len(atoms)), np.float32) if out is None else out
    parallel_blocks(
        len(atoms), lambda rows: np.matmul(atoms[rows], atoms.T, out=gram[rows]), size=512
    )
    return gram


def encode(
    vectors: Floats, atoms: Floats, sparsity: int, gram: Floats | None = None
) -> tuple[Ints, Floats]:
    """The sparse code of each vector: its atoms and weights, both [vector, sparsity]."""
    gram, packed = gram_matrix(atoms) if gram is None else gram, pack(atoms)
    chosen = np.zeros((len(vectors), sparsity), np.int32)
    weights = np.zeros((len(vectors), sparsity), np.float32)

    def code(rows: slice) -> None:
        _omp(np.ascontiguousarray(vectors[rows]), atoms, packed, gram, chosen[rows], weights[rows])

    parallel_blocks(len(vectors), code)
    return chosen, weights


@kernel
def _best_atom(
    vector: Floats, atoms: Floats, rough: Floats, margin: float, basis: Floats, along: Floats
) -> tuple[int, np.float32]:
    """The atom whose product with the residual is largest in size, and that product.

    It is worked out only for the atoms whose `rough` product is within a margin of the largest.
    """
    tops = np.empty(-(-len(rough) // _RUN), np.float32)
    for run in range(len(tops)):
        tops[run] = largest_size(rough[run * _RUN : (run + 1) * _RUN])
    bar, best, most = largest_size(tops) - margin, 0, np.float32(0)
    for run in range(len(tops)):
        if tops[run] < bar:
            continue
        for atom in range(run * _RUN, min((run + 1) * _RUN, len(rough))):
            if abs(rough[atom]) >= bar:
                product = np.float32(0)
                for d in range(len(vector)):
                    product += vector[d] * atoms[atom, d]
                for m in range(len(along)):
                    product -= basis[m, atom] * along[m]
                if abs(product) > abs(most):
                    best, most = atom, product
    return best, most


@kernel
def _omp(
    vectors: Floats, atoms: Floats, packed: Matrices, gram: Floats, chosen: Ints, weights: Floats
) -> None:
    count, sparsity, coarsest = len(gram), chosen.shape[1], largest_size(packed.scales[0])
    correlations = np.empty((_CACHED, packed.scales.shape[1]), np.float32)
    # Gram-Schmidt on the chosen atoms: basis[k] holds the k-th direction's product with each atom,
    # `lower` is the Cholesky factor of their Gram matrix, and `along` the vector in that basis.
    basis = np.empty((sparsity, count), np.float32)
    lower = np.empty((sparsity, sparsity), np.float32)
    along = np.empty(sparsity, np.float32)
    for row in range(len(vectors)):
        if row % _CACHED == 0:
            some = vectors[row : row + _CACHED]
            multiply(some, packed, 0, correlations[: len(some)])
        left = correlations[row % _CACHED, :count]  # the residual's product with each atom, at int8
        vector, energy = vectors[row], np.float32(0)
        for d in range(len(vector)):
            energy += vector[d] * vector[d]
        # Rounding to a step s errs by s/√12, so this is over 7 deviations of two products' gap.
        margin = 3 * np.hypot(largest_size(vector) / 127, coarsest * np.sqrt(energy))
        used = 0
        for k in range(sparsity):
            atom, product = _best_atom(vector, atoms, left, margin, basis, along[:k])
            novelty = gram[atom, atom]
            for m in range(k):
                lower[k, m] = basis[m, atom]
                novelty -= lower[k, m] * lower[k, m]
            if abs(product) < 1e-6 or novelty < 1e-5:
                break
            lower[k, k] = np.sqrt(novelty)
            along[k] = product / lower[k, k]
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
    """[vector, dimension]: each vector less its reconstruction."""
    left = np.empty_like(vectors)
    parallel_blocks(
        len(vectors),
        lambda rows: _subtract(vectors[rows], atoms, chosen[rows], weights[rows], left[rows]),
        size=4 * BLOCK,
    )
    return left


@kernel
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
    total, size = 0.0, 32 * BLOCK
    for rows in (slice(start, start + size) for start in range(0, len(vectors), size)):
        left = residuals(vectors[rows], atoms, chosen[rows], weights[rows])
        total += float(np.einsum("vd,vd->v", left, left).sum(dtype=np.float64))
    return total / len(vectors)
