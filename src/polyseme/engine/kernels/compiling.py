"""The decorator of our numba functions."""

import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

from polyseme.engine.kernels.target import FEATURES, TARGET

_SOURCES = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))]
_STAMP = f"{zlib.crc32(repr([TARGET, FEATURES, _SOURCES]).encode()):08x}"


class _Cache(FunctionCache):  # type: ignore[misc]  # numba is untyped
    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # numba would first import all that it needs to compile, which is a fifth of one word's
        # time. Code that is compiled already needs only the allocator.
        rtsys.initialize(target_context)
        return self._load_overload(sig, target_context)

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):  # a full disk
            super().save_overload(sig, data)


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a function at its first call, to run without the GIL, and keep the code on disk.

    It may call the kernels of its own file and of this folder.
    """
    # numba sees a change to a function's own file, but not to the files of those that it calls.
    function.__qualname__ += f"_{_STAMP}"
    # Unless inlined, a kernel has several copies that round differently, and the one that is
    # loaded first serves all its callers.
    compiled = numba.njit(
        function, nogil=True, fastmath=True, error_model="numpy", forceinline=True
    )
    with suppress(RuntimeError):  # no folder can be written, so each process compiles anew
        compiled._cache = _Cache(function)
    return compiled
