import numpy as np
import pytest

from polyseme.atoms import ksvd
from polyseme.atoms.pursuit import encode, residuals, unexplained
from polyseme.engine.linalg import unit


@pytest.fixture(scope="module")
def planted():
    random = np.random.default_rng(0)
    atoms = unit(random.standard_normal((30, 40), np.float32))
    chosen = np.argsort(random.random((3000, 30)), axis=1)[:, :3]
    weights = random.uniform(0.4, 1, (3000, 3, 1)).astype(np.float32)
    return atoms, unit((weights * atoms[chosen]).sum(axis=1))


def learn(vectors, count, sparsity=3, rounds=30, seed=0):
    return list(ksvd.learn_atoms(vectors, count, sparsity, rounds, seed))[-1]


def test_finds_planted_atoms_with_their_sign(planted):
    atoms, vectors = planted
    learned = learn(vectors, 36)
    assert ((atoms @ learned.T).max(axis=1) > 0.97).mean() >= 0.9
    assert unexplained(vectors, learned, *encode(vectors, learned, 3)) < 0.05


def test_a_seed_repeats_and_another_differs(planted):
    first, again, other = (learn(planted[1], 20, rounds=3, seed=seed) for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.allclose(first, other)


def test_the_number_of_threads_changes_nothing(planted, monkeypatch):
    learned = []
    for threads in "13":
        monkeypatch.setenv("OMP_NUM_THREADS", threads)
        learned.append(learn(planted[1], 60, rounds=8))
    assert np.array_equal(*learned)


@pytest.mark.parametrize("rounds", [1, 2, 3, 4, 20])
@pytest.mark.parametrize(("words", "count"), [(1, 1), (2, 2), (40, 1), (40, 40)])
def test_few_words_or_rounds_give_unit_atoms(planted, words, count, rounds):
    vectors = planted[1][:words]
    learned = learn(vectors, count, rounds=rounds)
    np.testing.assert_allclose(np.linalg.norm(learned, axis=1), 1, atol=1e-4)
    if words == count:
        assert unexplained(vectors, learned, *encode(vectors, learned, 3)) < 0.05


def test_a_split_gives_one_of_two_groups_its_own_atom():
    groups = np.repeat(np.eye(3, dtype=np.float32)[:2], [4, 12], axis=0)
    atoms = np.vstack([unit(groups.sum(axis=0)), np.eye(3, dtype=np.float32)[2]])
    chosen, weights = encode(groups, atoms, 1)
    left, pair = residuals(groups, atoms, chosen, weights), (np.array([1]), np.array([0]))
    ksvd._split(atoms, *pair, left, chosen, weights, np.random.default_rng(0))
    assert atoms[1] @ groups[0] > 0.85


def test_an_atom_is_given_up_only_for_a_split_that_may_gain_more():
    usefulness, load = np.array([0, 1, 2, 5, 5, 5.0]), np.array([9, 0, 0, 0.5, 4, 3])
    for spare, expected in (0, [[0], [4]]), (3, [[0, 1], [4, 5]]):
        assert np.array(ksvd._pair_for_splitting(usefulness, load, spare)).tolist() == expected


@pytest.mark.parametrize("relaxation", [1.0, 1.9])
def test_the_update_equals_the_plain_version(planted, relaxation):
    vectors = planted[1][:200]
    atoms = unit(np.random.default_rng(1).standard_normal((12, 40), np.float32))
    chosen, weights = encode(vectors, atoms, 3)
    expected, codes = atoms.astype(float), np.zeros((200, 12))
    np.put_along_axis(codes, chosen, weights, axis=1)
    for atom in range(12):
        users = codes[:, atom] != 0
        error = (vectors - codes @ expected + np.outer(codes[:, atom], expected[atom]))[users]
        own = codes[users, atom]
        step = own @ error / (own @ own) - expected[atom]
        expected[atom] = unit(expected[atom] + relaxation * step)
        codes[users, atom] = error @ expected[atom]

    left = residuals(vectors, atoms, chosen, weights)
    ksvd._update(atoms, left, weights, *ksvd._index_by_atom(chosen, 12), relaxation)
    np.testing.assert_allclose(atoms, expected, atol=1e-4)
    np.testing.assert_allclose(left, vectors - codes @ expected, atol=1e-4)


def test_duplicate_and_unused_atoms_are_put_to_work(planted, monkeypatch):
    atoms, vectors = planted
    monkeypatch.setattr(ksvd, "_initial_atoms", lambda *_: np.repeat(atoms[:10], 3, axis=0))
    learned = learn(vectors, 30)
    assert np.abs(learned @ learned.T - np.eye(30)).max() < ksvd.DUPLICATE_COSINE
    assert len(np.unique(encode(vectors, learned, 3)[0])) == 30
