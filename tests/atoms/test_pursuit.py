import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import orthogonal_mp

from polyseme.atoms.pursuit import BLOCK, encode, gram_matrix, recode, residuals, unexplained
from polyseme.engine.linalg import unit


def directions(seed, count, size):
    return unit(np.random.default_rng(seed).standard_normal((count, size), np.float32))


def dense(chosen, weights, count):
    codes = np.zeros((len(chosen), count))
    np.add.at(codes, (np.arange(len(chosen))[:, None], chosen), weights)
    return codes


def plain_pursuit(vector, atoms, sparsity):
    chosen, left = [], vector
    for _ in range(sparsity):
        chosen.append(np.abs(atoms @ left).argmax())
        weights = np.linalg.lstsq(atoms[chosen].T, vector)[0]
        left = vector - weights @ atoms[chosen]
    return chosen, weights


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.integers(0, 999), st.integers(8, 70), st.integers(12, 40), st.integers(1, 6))
def test_equals_the_plain_version(seed, count, size, sparsity):
    atoms, vectors = directions(seed, count, size), directions(seed + 1000, 3, size)
    for vector, chosen, weights in zip(vectors, *encode(vectors, atoms, sparsity), strict=True):
        expected, expected_weights = plain_pursuit(vector, atoms, sparsity)
        assert chosen.tolist() == expected
        np.testing.assert_allclose(weights, expected_weights, atol=1e-4)


def test_equals_scikit_learn_over_several_blocks():
    atoms, vectors = directions(0, 90, 30), directions(1, 2 * BLOCK + 7, 30)
    expected = orthogonal_mp(atoms.T.astype(float), vectors.T.astype(float), n_nonzero_coefs=5).T
    chosen, weights = encode(vectors, atoms, 5)
    np.testing.assert_allclose(dense(chosen, weights, 90), expected, atol=1e-4)
    left = vectors - expected @ atoms
    np.testing.assert_allclose(residuals(vectors, atoms, chosen, weights), left, atol=1e-4)
    assert abs(unexplained(vectors, atoms, chosen, weights) - (left**2).sum(1).mean()) < 1e-5


def test_stops_when_nothing_is_left_or_no_atom_is_new():
    atoms = np.repeat(directions(0, 2, 8), 2, axis=0)
    vectors = np.vstack([atoms[2], np.zeros(8, np.float32), directions(1, 1, 8)])
    _, weights = encode(vectors, atoms, 5)
    assert (weights != 0).sum(axis=1).tolist() == [1, 0, 2]
    assert np.isfinite(weights).all()


def test_is_exact_among_many_atoms_that_are_nearly_alike():
    atoms = unit(directions(0, 300, 40) + 2 * directions(1, 1, 40))
    vectors = 3 * directions(2, 20, 40)
    for vector, chosen in zip(vectors, encode(vectors, atoms, 4)[0], strict=True):
        assert chosen.tolist() == plain_pursuit(vector, atoms.astype(float), 4)[0]


def test_a_bias_draws_new_words_and_drives_off_old_ones():
    atoms, vectors = np.eye(2, dtype=np.float32), np.float32([[0.8, 0.6], [0.6, 0.8], [0.8, 0.6]])
    chosen, weights = np.int32([[0], [1], [1]]), np.float32([[1], [1], [0]])
    recode(vectors, atoms, gram_matrix(atoms), chosen, weights, np.float32([1, 2]))
    assert chosen.ravel().tolist() == [1, 0, 1]
    np.testing.assert_allclose(weights, 0.6, atol=1e-6)
