import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import log_softmax, softmax

from polyseme.engine.kernels import layers

quick = settings(derandomize=True, deadline=None, max_examples=40)
seeds = st.integers(0, 1000).map(np.random.default_rng)


@quick
@given(seeds, st.integers(1, 700), st.sampled_from([0.1, 5, 300]))
def test_log_softmax_and_the_likeliest_agree_with_scipy(random, width, size):
    logits = size * (random.standard_normal((2, width + 3), np.float32) - 2)
    expected = log_softmax(logits[:, :width].astype(float), axis=1)
    count = min(width, 4)
    assert list(layers.likeliest(logits[0, :width], count)) == list(
        np.argsort(-expected[0])[:count]
    )
    layers.log_softmax(logits, width)
    np.testing.assert_allclose(logits[:, :width], expected, atol=1e-3)


@quick
@given(seeds, st.integers(1, 40), st.integers(1, 3), st.integers(1, 3))
def test_attention_agrees_with_its_formula(random, count, shared, each):
    size, slots = 16, random.permutation(count)
    projected = random.standard_normal((count, (each + 2) * shared * size), np.float32)
    paths = np.array([[row + 1, slots[row], *slots] for row in range(count)])
    out = np.empty((count, each * shared * size), np.float32)
    memory = np.empty((count, 2 * shared * size), np.uint16)
    layers.attend(projected, memory, paths, layers.head_of(size), out)

    queries, keys, values = np.split(
        projected.reshape(count, -1, size), [each * shared, (each + 1) * shared], axis=1
    )
    products = np.einsum("qhd,khd->hqk", queries, keys.repeat(each, axis=1)) / size**0.5
    chances = softmax(np.where(np.tri(count), products, -np.inf), axis=2)
    expected = np.einsum("hqk,khd->qhd", chances, values.repeat(each, axis=1))
    np.testing.assert_allclose(out, expected.reshape(count, -1), atol=0.03)
