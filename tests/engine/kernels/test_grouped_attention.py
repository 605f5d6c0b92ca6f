import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from polyseme.engine.kernels import layers
from polyseme.engine.kernels.grouped_attention import attend_grouped


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(0, 1000), st.integers(1, 40), st.integers(1, 3), st.sampled_from([4, 8]))
def test_it_agrees_with_plain_attention(seed, count, groups, each):
    random, size = np.random.default_rng(seed), 16
    slots = random.permutation(count)
    projected = random.standard_normal((count, (each + 2) * groups * size), np.float32)
    paths = np.array([[row + 1, slots[row], *slots] for row in range(count)])
    ours, plain = np.empty((2, count, each * groups * size), np.float32)
    head = layers.head_of(size)
    attend_grouped(projected, np.empty((groups, count, 2 * size), np.uint16), paths, head, ours)
    layers.attend(projected, np.empty((count, 2 * groups * size), np.uint16), paths, head, plain)
    np.testing.assert_allclose(ours, plain, atol=1e-4)
