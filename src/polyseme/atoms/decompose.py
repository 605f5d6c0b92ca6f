"""From vectors to a space: normalise, learn the atoms, code each word, describe each atom."""

import hashlib
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from polyseme.atoms.ksvd import learn_atoms
from polyseme.atoms.parts_of_speech import VOTERS, majority_pos, pos_ids
from polyseme.atoms.pursuit import encode, parallel_blocks, unexplained
from polyseme.atoms.settings import MAX_ATOMS, BuildSettings
from polyseme.atoms.space import COMMON_WORDS, Space
from polyseme.engine.linalg import unit
from polyseme.entries import Floats, Ints
from polyseme.errors import InputError
from polyseme.progress import progress
from polyseme.text.words import lemma

MIN_INFLECTION_COSINE = 0.2
"""A base form must also be this near, since the lemmatiser takes every word for English."""
MIN_RELATIVE_COHERENCE = 0.5


def decompose(
    words: Sequence[str],
    vectors: Floats,
    settings: BuildSettings,
    pos_table: Mapping[str, str],
    atoms: Floats | None = None,
) -> tuple[Space, float]:
    """The space of some vectors, which are normalised in place, and its unexplained share."""
    norms, mean = normalise(vectors)
    atoms = _learn(vectors, settings) if atoms is None else _check(atoms, vectors.shape[1])
    chosen, weights = encode(vectors, atoms, settings.sparsity)
    nearest = nearest_words(vectors[:COMMON_WORDS], atoms)
    bases = _base_rows(words, vectors)
    word_pos = pos_ids(words, bases, pos_table)
    digest = hashlib.sha256("\n".join(words).encode())
    digest.update(vectors.data)
    digest.update(atoms.tobytes())
    space = Space(
        words=words,
        vectors=vectors,
        norms=norms,
        mean=mean,
        atoms=atoms,
        code_atoms=chosen.astype(np.int16),
        code_weights=weights,
        coherent=_coherent(vectors, nearest),
        word_pos=word_pos,
        atom_pos=majority_pos(word_pos[nearest]),
        bases=bases,
        fingerprint=digest.hexdigest()[:32],
    )
    return space, unexplained(vectors, atoms, chosen, weights)


def normalise(vectors: Floats) -> tuple[Floats, Floats]:
    """Normalise, centre and normalise again, in place. Return the first lengths and the mean."""
    norms = np.sqrt(np.einsum("vd,vd->v", vectors, vectors, dtype=np.float64)).astype(np.float32)
    vectors /= norms[:, None]
    mean = vectors.mean(axis=0, dtype=np.float64).astype(np.float32)
    vectors -= mean
    lengths = np.sqrt(np.einsum("vd,vd->v", vectors, vectors))
    if lengths.max() < 1e-5:
        raise InputError("all the vectors point the same way, so they hold no senses to find")
    vectors /= np.maximum(lengths, np.float32(1e-20))[:, None]
    return norms, mean


def _learn(vectors: Floats, settings: BuildSettings) -> Floats:
    frequent = vectors[: settings.learn_words]
    count = settings.atom_count(len(frequent))
    with progress(f"Learning {count:,} atoms", settings.rounds) as advance:
        for atoms in learn_atoms(  # noqa: B007
            frequent, count, settings.sparsity, settings.rounds, settings.seed
        ):
            advance(1)
    return atoms


def _check(atoms: Floats, dimensions: int) -> Floats:
    if atoms.ndim != 2 or atoms.shape[1] != dimensions or not 0 < len(atoms) <= MAX_ATOMS:
        raise InputError(
            f"the atoms have the shape {atoms.shape}; give 1 to {MAX_ATOMS:,} rows "
            f"of {dimensions} numbers, like the vectors"
        )
    if len(bad := np.flatnonzero(~np.isfinite(atoms).all(axis=1) | ~atoms.any(axis=1))):
        raise InputError(f"atom {bad[0]} is all zeros or not finite; remove it")
    return np.ascontiguousarray(unit(atoms), np.float32)


def nearest_words(vectors: Floats, atoms: Floats) -> Ints:
    """[atom, voter]: the rows of the words nearest to each atom, in no order."""
    count = min(VOTERS, len(vectors))
    nearest = np.empty((len(atoms), count), np.int64)

    def search(rows: slice) -> None:
        nearest[rows] = np.argpartition(atoms[rows] @ vectors.T, -count, axis=1)[:, -count:]

    parallel_blocks(len(atoms), search, size=128)
    return nearest


def _coherent(vectors: Floats, nearest: Ints) -> NDArray[np.bool_]:
    """[atom]: whether its nearest words are also near each other."""
    # The squared length of their mean is the mean cosine of a pair. Its scale depends on the
    # vectors, so the bar is a share of the median atom's.
    centres = sum(vectors[column] for column in nearest.T) / nearest.shape[1]
    cohesion = np.einsum("ad,ad->a", centres, centres)
    return cohesion >= MIN_RELATIVE_COHERENCE * np.median(cohesion)


def _base_rows(words: Sequence[str], vectors: Floats) -> Ints:
    rows = {word: row for row, word in enumerate(words)}
    bases = np.arange(len(words), dtype=np.int32)
    for row, word in enumerate(words):
        if word.isalpha() and (form := lemma(word)) != word.lower():
            base = rows.get(form)
            if base is not None and vectors[row] @ vectors[base] > MIN_INFLECTION_COSINE:
                bases[row] = base
    return bases
