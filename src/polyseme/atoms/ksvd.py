"""Learning atoms by k-SVD, with one power iteration in place of each exact SVD.

Plain k-SVD soon sticks, since an atom leans towards its few words and so keeps them. Three things
free it, and all end before the last round: over-relaxation, a bias in coding as in Hartigan's
k-means, and giving up the least useful atoms to split the most loaded.
"""

from collections.abc import Iterator

import numpy as np

from polyseme.atoms.pursuit import GRAM_SCALE, Gram, gram_matrix, recode, residuals
from polyseme.engine.kernels.compiling import kernel
from polyseme.engine.kernels.threads import without_blas_threads
from polyseme.engine.linalg import unit
from polyseme.entries import Floats, Ints

DUPLICATE_COSINE = 0.8
WORDS_PER_ATOM = 5
"""The first rounds see a sample of this many words an atom, which moves the atoms as far."""
SAMPLED_SHARE = 0.55
RELAXATION = 1.9
"""A full round moves an atom this many times as far as plain k-SVD. Over 2, it diverges."""
BIAS_STRENGTH = 5.0
"""The first full rounds exaggerate Hartigan's bias this many times."""
RECYCLED_SHARE = 0.08
"""The share of the atoms that the first round gives up. It falls to none before the last rounds."""
SETTLING_ROUNDS = 3
_POWER_ITERATIONS = 4


def learn_atoms(
    vectors: Floats, count: int, sparsity: int, rounds: int, seed: int
) -> Iterator[Floats]:
    """Yield the atoms [atom, dimension] after each round of coding and updating."""
    random = np.random.default_rng(seed)
    atoms = _initial_atoms(vectors, count, random)
    gram, order = gram_matrix(atoms), random.permutation(len(vectors))
    sampled_rounds, bias = int(SAMPLED_SHARE * rounds), np.ones(count, np.float32)
    for done in range(rounds):
        sampled, to_come = done < sampled_rounds, rounds - 1 - done
        parts = max(len(vectors) // (count * WORDS_PER_ATOM), 1) if sampled else 1
        sample = vectors[order[done % parts :: parts]] if parts > 1 else vectors
        if done <= sampled_rounds:  # later rounds start from the codes of the round before
            chosen = np.zeros((len(sample), sparsity), np.int32)
            weights = np.zeros((len(sample), sparsity), np.float32)
        recode(sample, atoms, gram, chosen, weights, bias)
        left = residuals(sample, atoms, chosen, weights)
        relaxation = RELAXATION if to_come and not sampled else 1.0
        _update(atoms, left, weights, *_index_by_atom(chosen, count), relaxation)
        # An atom's sign is free. Turn it towards the words that it explains most.
        turned = _sum_by_atom(weights**3, chosen, count) < 0
        atoms[turned] *= -1
        weights[turned[chosen]] *= -1
        gram, energy = gram_matrix(atoms), _sum_by_atom(weights**2, chosen, count)
        errors = np.einsum("vd,vd->v", left, left)

        usefulness = _usefulness(gram, energy)
        spare = int(RECYCLED_SHARE * count * max(to_come + 1 - SETTLING_ROUNDS, 0) / rounds)
        load = _sum_by_atom(weights**2 * errors[:, None], chosen, count)
        idle, parents = _pair_for_splitting(usefulness, load, spare)
        with without_blas_threads():  # whose number would change the rounding
            _split(atoms, idle, parents, left, chosen, weights, random)
            gram[idle] = np.rint(GRAM_SCALE * atoms[idle] @ atoms.T)
        gram[:, idle] = gram[idle].T
        energy[idle] = energy[parents] / 8  # a guess, for the bias

        if done + 1 >= sampled_rounds:
            fading = min(max(to_come - 1, 0) / max(rounds - sampled_rounds - 2, 1), 1)
            bias = 1 + fading * BIAS_STRENGTH * _hartigan_bias(parts * energy, errors.mean())
        yield atoms


def _sum_by_atom(values: Floats, chosen: Ints, count: int) -> Floats:
    return np.bincount(chosen.ravel(), values.ravel(), count).astype(np.float32)


def _hartigan_bias(energy: Floats, error: float) -> Floats:
    """[atom]: by what share a word's product with it would grow if it were refitted to that word.

    The product of a word that uses it has grown as much already. `energy` sums squared weights.
    """
    return np.float32(error) / (2 * energy + 1)  # the 1 bounds it for an atom with hardly a word


def _initial_atoms(vectors: Floats, count: int, random: np.random.Generator) -> Floats:
    atoms = vectors[random.choice(len(vectors), count, replace=count > len(vectors))]
    return unit(atoms + 0.01 * unit(random.standard_normal(atoms.shape, np.float32)))


def _index_by_atom(chosen: Ints, count: int) -> tuple[Ints, Ints]:
    """The flat places of the codes sorted by atom, and where each atom's places start."""
    starts = np.concatenate([[0], np.bincount(chosen.ravel(), minlength=count).cumsum()])
    keys = chosen.ravel().astype(np.uint16)  # numpy sorts 16-bit keys by radix
    return np.argsort(keys, kind="stable"), starts


@kernel
def _update(
    atoms: Floats, left: Floats, weights: Floats, places: Ints, starts: Ints, relaxation: float
) -> None:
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
        new += np.float32(energy / relaxation) * old  # less of the old atom makes a longer step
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


def _usefulness(gram: Gram, energy: Floats) -> Floats:
    """[atom]: the error that would come back if its nearest atom took over its words.

    It is 0 where an atom of more energy points the same way.
    """
    np.fill_diagonal(gram, 0)
    nearest = np.maximum(gram.max(axis=1), -gram.min(axis=1)) / np.float32(GRAM_SCALE)
    suspects = np.flatnonzero(nearest > DUPLICATE_COSINE)
    merged = np.zeros(len(gram), bool)
    for atom in suspects[np.argsort(-energy[suspects], kind="stable")]:
        if not merged[atom]:
            merged |= np.abs(gram[atom]) > DUPLICATE_COSINE * GRAM_SCALE
    np.fill_diagonal(gram, GRAM_SCALE)
    return np.where(merged, 0, energy * (1 - nearest**2))


def _pair_for_splitting(usefulness: Floats, load: Floats, spare: int) -> tuple[Ints, Ints]:
    """The atoms to give up, which are the useless and the `spare` least useful, and to split."""
    ranked = np.argsort(usefulness, kind="stable")
    count = min(max(spare, int((usefulness == 0).sum())), len(ranked) // 2)
    idle, others = ranked[:count], ranked[count:]
    parents = others[np.argsort(-load[others], kind="stable")[:count]]
    worthwhile = load[parents] > usefulness[idle] + 1e-6
    return idle[worthwhile], parents[worthwhile]


def _split(
    atoms: Floats,
    idle: Ints,
    parents: Ints,
    left: Floats,
    chosen: Ints,
    weights: Floats,
    random: np.random.Generator,
) -> None:
    """Put each idle atom midway between a parent and the main direction of its words' residuals."""
    places, starts = _index_by_atom(chosen, len(atoms))
    for atom, parent in zip(idle, parents, strict=True):
        users = places[starts[parent] : starts[parent + 1]]
        own = weights.ravel()[users, None]
        missed = left[users // chosen.shape[1]] * np.copysign(np.sqrt(np.abs(own)), own)
        direction = random.standard_normal(len(missed), np.float32) @ missed
        for _ in range(_POWER_ITERATIONS):
            direction = unit(missed @ direction @ missed)
        skew = ((missed @ direction) ** 3).sum()
        atoms[atom] = unit(atoms[parent] + (-direction if skew < 0 else direction))
