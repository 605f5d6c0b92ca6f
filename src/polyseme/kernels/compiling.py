"""The decorator of our numba functions."""

import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba.core.registry import cpu_target

TARGET: tuple[str, str, str] = cpu_target.target_context.codegen().magic_tuple()
"""The system, the processor and its features."""

_SOURCES = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))]
_STAMP = f"{zlib.crc32(repr([TARGET, _SOURCES]).encode()):08x}"


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a function at its first call, to run without the GIL, and keep the code on disk.

    It may call the kernels of its own file and of this folder.
    """
    # numba sees a change to a function's own file, but not to the files of those that it calls.
    function.__qualname__ += f"_{_STAMP}"
    compiled = numba.njit(function, nogil=True, fastmath=True, error_model="numpy")
    with suppress(RuntimeError):  # no folder can be written, so each process compiles anew
        compiled.enable_caching()
    return compiled
