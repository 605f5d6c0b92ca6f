import runpy

from numba.core import caching

from polyseme.engine.kernels import compiling, target
from polyseme.engine.kernels.compiling import kernel


def test_a_kernel_runs_where_no_cache_can_be_written(monkeypatch):
    monkeypatch.setattr(caching.CacheImpl, "_locator_classes", [])
    assert kernel(lambda number: 2 * number)(21) == 42


def test_processors_that_numba_takes_for_the_same_do_not_share_code(monkeypatch):
    def stamp(features):
        monkeypatch.setattr(target, "FEATURES", features)
        return runpy.run_path(compiling.__file__)["_STAMP"]

    assert stamp(["+neon"]) == stamp(["+neon"]) != stamp(["+neon", "+dotprod"])
