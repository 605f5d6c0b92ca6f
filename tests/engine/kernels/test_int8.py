import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from polyseme.engine.kernels.int8 import multiply, pack
from polyseme.engine.kernels.target import FEATURES
from polyseme.engine.kernels.tile import GROUP, PANEL


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.integers(0, 1000), st.integers(0, 40), st.integers(1, 70), st.integers(1, 70))
def test_whole_numbers_are_multiplied_exactly(seed, rows, width, outputs):
    random = np.random.default_rng(seed)
    # Runs of one sign, against the largest inputs, are what could overflow 16 bits.
    choices = [-127, 127, 0, -1, 5, 126][: 2 + seed % 5]
    inputs, weights = (
        random.choice(choices, (count, width)).astype(np.float32) for count in (rows, outputs)
    )
    inputs[:, 0] = -127  # which makes each scale 1
    inputs[1:2], weights[1:2], weights[2:3] = 127, 127, -127
    matrices = pack(weights)
    panels, scales = matrices.panels[0], matrices.scales[0, :outputs, None]
    rounded = panels.reshape(*panels.shape[:2], PANEL, GROUP).swapaxes(1, 2)
    rounded = rounded.reshape(len(panels) * PANEL, -1)[:outputs, :width]
    assert (np.abs(rounded * scales - weights) <= 0.501 * scales).all()
    assert (scales <= 8.3).all()
    out = np.full((rows, matrices.scales.shape[1]), np.nan, np.float32)
    multiply(inputs, matrices, 0, out)
    np.testing.assert_allclose(out[:, :outputs], inputs @ rounded.T * scales.T, rtol=1e-6)
    assert not out[:, outputs:].any()


def test_rows_of_any_size_are_rounded_apart():
    random = np.random.default_rng(0)
    sizes = np.float32([[0], [1e-6], [1], [1e6]])
    inputs, weights = (random.standard_normal((count, 64), np.float32) for count in (4, 32))
    out = np.empty((4, 32), np.float32)
    multiply(inputs * sizes, pack(weights), 0, out)
    assert (np.abs(out - sizes * inputs @ weights.T) <= 0.6 * sizes).all()


def test_shapes_that_do_not_fit_are_refused():
    ones = np.ones((3, 8), np.float32)
    with pytest.raises(ValueError, match="shapes"):
        multiply(ones, pack(ones), 0, np.empty((3, 3), np.float32))


@pytest.mark.parametrize("features", ["+avx2,+avxvnni", "+avx2", ""])
def test_the_instructions_of_other_processors(features, tmp_path):
    if not all(name in FEATURES for name in features.split(",") if name):
        pytest.skip(f"this processor lacks {features}")
    chosen = {"NAME": "generic", "FEATURES": features}
    variables = {f"NUMBA_CPU_{name}": value for name, value in chosen.items()}
    test = "test_whole_numbers_are_multiplied_exactly"
    run = subprocess.run(
        [sys.executable, "-c", f"import runpy; runpy.run_path({__file__!r})[{test!r}]()"],
        env=os.environ | variables | {"NUMBA_CACHE_DIR": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stderr
