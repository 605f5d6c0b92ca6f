from types import SimpleNamespace

import numpy as np
import pytest

import polyseme
from polyseme.atoms.decompose import decompose
from polyseme.atoms.packing import PackedVectors
from polyseme.atoms.parts_of_speech import dominant_pos, majority_pos, pos_ids
from polyseme.atoms.settings import BuildSettings
from polyseme.engine.linalg import unit
from polyseme.entries import Gloss


def test_keeps_each_norm_and_can_give_the_vector_back(toy_model, toy_vectors):
    np.testing.assert_allclose(
        toy_model.space.norms, np.linalg.norm(toy_vectors.vectors, axis=1), rtol=1e-5
    )
    np.testing.assert_allclose(toy_model.vector("fox"), toy_vectors.vectors[1], atol=1e-4)


def test_unexplained_is_the_mean_squared_residual(toy_vectors):
    model = polyseme.build(toy_vectors, atoms=6, sparsity=2)
    space, once = model.space, unit(toy_vectors.vectors)
    rebuilt = (space.code_weights[..., None] * space.atoms[space.code_atoms]).sum(axis=1)
    expected = ((unit(once - once.mean(axis=0)) - rebuilt) ** 2).sum(axis=1).mean()
    assert model.info()["unexplained"] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(("words", "atoms"), [(2, 2), (7, 7), (51, 10), (1200, 100)])
def test_few_words_get_few_atoms(words, atoms):
    vectors = np.random.default_rng(0).standard_normal((words, 6))
    source = SimpleNamespace(index_to_key=[f"w{i}" for i in range(words)], vectors=vectors)
    model = polyseme.build(source)
    assert model.info()["atoms"] == atoms
    assert np.isfinite(model.space.atoms).all()
    assert any(model.senses(word) for word in source.index_to_key)


def test_words_past_the_learning_limit_are_still_coded(toy_vectors):
    model = polyseme.build(toy_vectors, learn_words=48, atoms=8)
    assert model.space.rows["jam"] >= 48
    space = model.space
    rebuilt = space.code_weights[-1] @ space.atoms[space.code_atoms[-1]]
    assert rebuilt @ space.vectors[-1] > 0.9


def test_an_incoherent_atom_is_no_sense():
    random = np.random.default_rng(0)
    atoms = np.eye(200, dtype=np.float32)[:7]
    vectors = np.vstack(
        [np.repeat(atoms[:6], 30, axis=0), 0.3 * atoms[6] + unit(random.normal(size=(30, 200)))]
    )
    vectors = (vectors + 0.01 * random.normal(size=vectors.shape)).astype(np.float32)
    space, _ = decompose([f"w{i}" for i in range(210)], vectors, BuildSettings(), {}, atoms)
    assert space.coherent.tolist() == [True] * 6 + [False]
    assert space.code_atoms[200, 0] == 6
    assert 6 not in space.sense_atoms(200)[0]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"atoms": 60}, "60 atoms cannot be learned from 51 words"),
        ({"sparsity": 0}, "sparsity must be at least 1"),
        ({"atoms": 10**6}, "at most 20,000"),
        ({"atoms_from": np.ones((3, 5))}, "of 24 numbers"),
        ({"atoms_from": np.zeros((3, 24))}, "atom 0 is all zeros"),
        ({"atoms_from": np.eye(24), "atoms": 3}, "not both"),
    ],
)
def test_bad_settings_name_their_cause(toy_vectors, settings, cause):
    with pytest.raises(polyseme.InputError, match=cause):
        polyseme.build(toy_vectors, **settings)


def test_the_vote_ignores_unknown_words():
    assert majority_pos(np.array([[-1, -1, 1, 1, 0], [-1] * 5, [2, 3, 3, -1, -1]])).tolist() == [
        1,
        -1,
        3,
    ]


def test_the_table_follows_frequency_and_inflection():
    glosses = [
        Gloss("run", "a", "noun"),
        Gloss("run", "b", "noun"),
        Gloss("Run", "c", "verb", count=5),
    ]
    table = dominant_pos([*glosses, Gloss("dog", "d", "noun"), Gloss("zzz", "e")])
    words = ["run", "dog", "dogs", "dogged", "zzz"]
    assert pos_ids(words, np.array([0, 1, 1, 1, 4]), table).tolist() == [1, 0, 0, 1, -1]


def test_packed_vectors_stay_close():
    vectors = unit(np.random.default_rng(0).standard_normal((500, 300), np.float32))
    packed = PackedVectors.pack(vectors)
    assert packed.codes.nbytes == 500 * 150
    assert (packed[:] * vectors).sum(axis=1).mean() > 0.994  # the best 16 levels give 0.995
    assert np.array_equal(packed[7], packed[[7]][0])
