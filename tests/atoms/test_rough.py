import numpy as np
import pytest

from polyseme.atoms.rough import RoughVectors
from polyseme.engine.linalg import unit


@pytest.mark.parametrize("width", [5, 64, 300])
def test_the_rows_are_those_of_exact_products(width):
    chance = np.random.default_rng(0)
    vectors = unit(chance.standard_normal((2000, width), np.float32))
    rough, direction = RoughVectors(vectors), 3 * vectors[0] + vectors[1]
    order = np.argsort(-np.vecdot(vectors, direction)).tolist()
    assert set(rough.nearest(direction, 300).tolist()) == set(order[:300])
    assert rough.ranked(direction, 20).tolist() == order[:20]
    odd = rough.ranked(direction, 20, np.arange(1, 2000, 2))
    assert odd.tolist() == [row for row in order if row % 2][:20]


def test_a_tie_has_no_answer():
    vectors = np.eye(4, dtype=np.float32)[[0, 0, 1, 2, 3]]
    rough = RoughVectors(vectors)
    assert rough.nearest(vectors[0], 1) is None
    assert rough.ranked(vectors[0], 2) is None
    assert rough.nearest(0 * vectors[0], 2) is None
    assert sorted(rough.nearest(vectors[0], 2)) == [0, 1]
