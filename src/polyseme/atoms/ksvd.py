"""Learning atoms by k-SVD, with one power iteration in place of each exact SVD."""

from collections.abc import Iterator

import numpy as np

from polyseme.atoms.pursuit import encode, gram_matrix, residuals
from polyseme.engine.kernels.compiling import kernel
from polyseme.engine.linalg import unit
from polyseme.entries import Floats, Ints

DUPLICATE_COSINE = 0.8
WORDS_PER_ATOM = 5
"""The first rounds see a sample of this many words an atom, which moves the atoms as far."""
SAMPLED_SHARE = 0.6


def learn_atoms(
    vectors: Floats, count: int, sparsity: int, rounds: int, seed: int
) -> Iterator[Floats]:
    """Yield the atoms [atom, dimension] after each round of coding and updating."""
    random = np.random.default_rng(seed)
    atoms = _initial_atoms(vectors, count, random)
    gram = gram_matrix(atoms)
    for done in range(rounds):
        sample = vectors
        if done < SAMPLED_SHARE * rounds - 1 and count * WORDS_PER_ATOM < len(vectors):
            sample = vectors[random.choice(len(vectors), count * WORDS_PER_ATOM, replace=False)]
        chosen, weights = encode(sample, atoms, sparsity, gram)
        left = residuals(sample, atoms, chosen, weights)
        _update(atoms, left, weights, *_index_by_atom(chosen, count))
        # An atom's sign is free. Turn it towards the words that it explains most.
        atoms[np.bincount(chosen.ravel(), (weights**3).ravel(), count) < 0] *= -1
        gram_matrix(atoms, gram)
        uses = np.bincount(chosen[weights != 0], minlength=count)
        _replace_dead_atoms(
            atoms, gram, np.flatnonzero((uses == 0) | _duplicates(gram, uses)), left
        )
        yield atoms


def _initial_atoms(vectors: Floats, count: int, random: np.random.Generator) -> Floats:
    atoms = vectors[random.choice(len(vectors), count, replace=count > len(vectors))]
    return unit(atoms + 0.01 * unit(random.standard_normal(atoms.shape, np.float32)))


def _index_by_atom(chosen: Ints, count: int) -> tuple[Ints, Ints]:
    """The flat places of the codes sorted by atom, and where each atom's places start."""
    starts = np.concatenate([[0], np.bincount(chosen.ravel(), minlength=count).cumsum()])
    keys = chosen.ravel().astype(np.uint16)  # numpy sorts 16-bit keys by radix
    return np.argsort(keys, kind="stable"), starts


@kernel
def _update(atoms: Floats, left: Floats, weights: Floats, places: Ints, starts: Ints) -> None:
    """Refit each atom in turn to the words that use it, keeping weights and residuals current."""
    sparsity, size = weights.shape[1], atoms.shape[1]
    flat = weights.reshape(-1)
    new = np.empty(size, np.float32)
    for index in range(len(atoms)):
        old, users = atoms[index], places[starts[index] : starts[index + 1]]
        # With E = left + weights oldᵀ: new ∝ Eᵀ weights, and then weights = E new.
        new[:] = 0
        energy = np.float32(0)
        for place in users:
            residual, weight = left[place // sparsity], flat[place]
            energy += weight * weight
            for d in range(size):
                new[d] += weight * residual[d]
        if energy < 1e-12:
            continue
        new += energy * old
        new /= np.sqrt((new * new).sum())
        overlap = (new * old).sum()
        for place in users:
            residual, weight = left[place // sparsity], flat[place]
            if weight == 0:
                continue
            fitted = weight * overlap
            for d in range(size):
                fitted += residual[d] * new[d]
            for d in range(size):
                residual[d] += weight * old[d] - fitted * new[d]
            flat[place] = fitted
        old[:] = new


def _duplicates(gram: Floats, uses: Ints) -> np.ndarray:
    """[atom]: whether a more used atom points the same way, and so takes over its words."""
    np.fill_diagonal(gram, 0)
    suspects = np.flatnonzero(np.maximum(gram.max(axis=1), -gram.min(axis=1)) > DUPLICATE_COSINE)
    merged = np.zeros(len(gram), bool)
    for atom in suspects[np.argsort(-uses[suspects], kind="stable")]:
        if not merged[atom]:
            merged |= np.abs(gram[atom]) > DUPLICATE_COSINE
    np.fill_diagonal(gram, 1)
    return merged


def _replace_dead_atoms(atoms: Floats, gram: Floats, idle: Ints, left: Floats) -> None:
    """Replace unused atoms by the residuals of the worst reconstructed words."""
    errors = np.einsum("vd,vd->v", left, left)
    worst = np.argsort(-errors, kind="stable")[: len(idle)]
    worst = worst[errors[worst] > 1e-6]
    idle = idle[: len(worst)]
    atoms[idle] = unit(left[worst])
    gram[idle] = atoms[idle] @ atoms.T
    gram[:, idle] = gram[idle].T
