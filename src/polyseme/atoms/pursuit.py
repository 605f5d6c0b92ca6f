"""Orthogonal matching pursuit for many vectors at once, on the Gram matrix of the atoms."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from polyseme.engine.kernels.compiling import kernel
from polyseme.engine.kernels.int8 import Matrices, largest_size, multiply, pack
from polyseme.engine.kernels.threads import spread
from polyseme.entries import Floats, Ints

BLOCK = 1024  # rows
GRAM_SCALE = 127
_RUN = 128  # atoms
_CACHED = 48  # rows whose correlations with a few thousand atoms stay in the cache
_EXACT_MARGIN = 3.0
"""In steps. Rounding to a step s errs by s/√12, so this is 7 deviations of two products' gap."""

type Gram = NDArray[np.int8]
"""[atom, atom]: cosines times `GRAM_SCALE`. Pursuit reads rows at random, so they must be short."""


def parallel_blocks(count: int, work: Callable[[slice], object], size: int = BLOCK) -> None:
    """Run `work` on each block of rows, a thread a core."""
    spread(work, [slice(start, start + size) for start in range(0, count, size)])


def gram_matrix(atoms: Floats) -> Gram:
    gram, packed = np.empty((len(atoms), len(atoms)), np.int8), pack(atoms)
    parallel_blocks(
        len(atoms),
        lambda rows: _round_cosines(np.ascontiguousarray(atoms[rows]), packed, gram[rows]),
        size=10 * _CACHED,
    )
    return gram


@kernel
def _round_cosines(atoms: Floats, packed: Matrices, gram: Gram) -> None:
    cosines = np.empty((_CACHED, packed.scales.shape[1]), np.float32)
    for row in range(len(atoms)):
        given, rounded = _correlations(atoms, row, packed, cosines), gram[row]
        for i in range(len(rounded)):
            cosine = min(max(given[i], np.float32(-1)), np.float32(1))
            rounded[i] = np.int32(np.rint(cosine * np.float32(GRAM_SCALE)))


@kernel
def _correlations(vectors: Floats, row: int, packed: Matrices, held: Floats) -> Floats:
    """A row's product with each atom at int8. Ask for rows in order: `held` keeps the next."""
    if row % len(held) == 0:
        some = vectors[row : row + len(held)]
        multiply(some, packed, 0, held[: len(some)])
    return held[row % len(held)]


def encode(vectors: Floats, atoms: Floats, sparsity: int) -> tuple[Ints, Floats]:
    """The sparse code of each vector: its atoms and weights, both [vector, sparsity]."""
    chosen = np.zeros((len(vectors), sparsity), np.int32)
    weights = np.zeros((len(vectors), sparsity), np.float32)
    even = np.ones(len(atoms), np.float32)
    recode(vectors, atoms, gram_matrix(atoms), chosen, weights, even, _EXACT_MARGIN)
    return chosen, weights


def recode(
    vectors: Floats,
    atoms: Floats,
    gram: Gram,
    chosen: Ints,
    weights: Floats,
    bias: Floats,
    margin: float = 0.0,
) -> None:
    """Replace the codes, in place.

    In the choice of an atom, its product counts `bias[atom]` times, or is divided by that if the
    old code has the atom. With no margin, int8 decides near ties. The weights are always exact.
    """
    packed = pack(atoms)

    def code(rows: slice) -> None:
        some = np.ascontiguousarray(vectors[rows])
        _omp(some, atoms, packed, gram, chosen[rows], weights[rows], bias, margin)

    parallel_blocks(len(vectors), code)


@kernel
def _dot(one: Floats, other: Floats) -> np.float32:
    total = np.float32(0)
    for d in range(len(one)):
        total += one[d] * other[d]
    return total


@kernel
def _best_atom(
    residual: Floats, atoms: Floats, rough: Floats, bias: Floats, margin: float, tops: Floats
) -> tuple[int, np.float32]:
    """The atom whose biased product with the residual is largest in size, and its plain product.

    It is worked out only for the atoms whose `rough` product is within a margin of the largest.
    """
    for run in range(len(tops)):
        top = np.int32(0)  # as in `largest_size`
        for atom in range(np.uintp(run * _RUN), np.uintp(min((run + 1) * _RUN, len(rough)))):
            top = max(top, np.float32(abs(rough[atom]) * bias[atom]).view(np.int32))
        tops[run] = np.int32(top).view(np.float32)
    bar, best, most = largest_size(tops) - np.float32(margin), 0, np.float32(0)
    for run in range(len(tops)):
        if tops[run] < bar:
            continue
        for atom in range(run * _RUN, min((run + 1) * _RUN, len(rough))):
            if abs(rough[atom]) * bias[atom] >= bar:
                product = _dot(residual, atoms[atom])
                if abs(product) * bias[atom] > abs(most) * bias[best]:
                    best, most = atom, product
    return best, most


@kernel
def _omp(
    vectors: Floats,
    atoms: Floats,
    packed: Matrices,
    gram: Gram,
    chosen: Ints,
    weights: Floats,
    bias: Floats,
    margin: float,
) -> None:
    count, sparsity, coarsest = len(gram), chosen.shape[1], largest_size(packed.scales[0])
    held = np.empty((_CACHED, packed.scales.shape[1]), np.float32)
    own_bias, tops = bias.copy(), np.empty(-(-count // _RUN), np.float32)
    residual, old = np.empty(vectors.shape[1], np.float32), np.empty(sparsity, np.int32)
    # The Cholesky factor of the chosen atoms' Gram matrix, and the last change to their weights.
    lower, change = np.empty((sparsity, sparsity), np.float32), np.empty(sparsity, np.float32)
    for row in range(len(vectors)):
        rough = _correlations(vectors, row, packed, held)[:count]  # kept as the residual's
        vector, code, fitted = vectors[row], chosen[row], weights[row]
        for k in range(sparsity):
            old[k] = code[k]
            if fitted[k] != 0:
                own_bias[code[k]] = 1 / bias[code[k]]
            code[k] = fitted[k] = 0
        for d in range(len(vector)):
            residual[d] = vector[d]
        # The squared steps of the roundings: in the vector's products, and in a row of `gram`.
        first = (largest_size(vector) / 127) ** 2 + coarsest**2 * _dot(vector, vector)
        later = 2 / GRAM_SCALE**2 + coarsest**2
        for k in range(sparsity):
            step = np.sqrt(first + later * _dot(fitted, fitted))
            atom, product = _best_atom(residual, atoms, rough, own_bias, margin * step, tops)
            novelty = _dot(atoms[atom], atoms[atom])
            for m in range(k):
                overlap = _dot(atoms[atom], atoms[code[m]])
                for n in range(m):
                    overlap -= lower[k, n] * lower[m, n]
                lower[k, m] = overlap / lower[m, m]
                novelty -= lower[k, m] * lower[k, m]
            if abs(product) < 1e-6 or novelty < 1e-5:
                break
            code[k], lower[k, k], change[k] = atom, np.sqrt(novelty), product / novelty
            for m in range(k - 1, -1, -1):  # lowerᵀ change = (0, …, 0, product / lower[k, k])
                total = np.float32(0)
                for n in range(m + 1, k + 1):
                    total -= lower[n, m] * change[n]
                change[m] = total / lower[m, m]
            for m in range(k + 1):
                fitted[m] += change[m]
                if k + 1 < sparsity:
                    _take(residual, change[m], atoms[code[m]])
                    _take(rough, change[m] / np.float32(GRAM_SCALE), gram[code[m]])
        for atom in old:
            own_bias[atom] = bias[atom]


@kernel
def _take(total: Floats, weight: np.float32, part: Floats | Gram) -> None:
    for i in range(len(total)):
        total[i] -= weight * np.float32(part[i])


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
