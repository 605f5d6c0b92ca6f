from numba.core import caching

from polyseme.engine.kernels.compiling import kernel


def test_a_kernel_runs_where_no_cache_can_be_written(monkeypatch):
    monkeypatch.setattr(caching.CacheImpl, "_locator_classes", [])
    assert kernel(lambda number: 2 * number)(21) == 42
