"""The processor that kernels are compiled for, with the feature that numba misses on Arm."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from llvmlite import ir
from numba import config
from numba.core.registry import cpu_target
from numpy._core._multiarray_umath import __cpu_features__

TARGET: tuple[str, str, str] = cpu_target.target_context.codegen().magic_tuple()
"""The system, the processor and its features, as numba has them."""


def _detect() -> list[str]:
    features = [feature for feature in TARGET[2].split(",") if feature]
    # LLVM lists only a few of an Arm processor's features on Linux, and none on macOS.
    # NUMBA_CPU_FEATURES, where it is set, is the whole list.
    if config.CPU_FEATURES is None and __cpu_features__.get("ASIMDDP"):
        features.append("+dotprod")
    return features


FEATURES = _detect()
"""What code inside `all_features` may use, in LLVM's spelling."""


@contextmanager
def all_features(builder: Any, values: Sequence[Any]) -> Iterator[tuple[Any, Sequence[Any]]]:
    """A builder whose code may use all of `FEATURES`, and the values as that code sees them.

    numba's target is shared by the process, and fixed as soon as anyone decorates a function. But
    an LLVM function may have features of its own, and is inlined only where they are allowed.
    """
    features = ",".join(FEATURES)
    if features == TARGET[2]:
        yield builder, values
        return
    kind = ir.FunctionType(ir.VoidType(), [value.type for value in values])
    function = ir.Function(builder.module, kind, builder.module.get_unique_name("all_features"))
    function.linkage = "internal"
    # llvmlite's own `add` knows no attribute that has a value.
    set.add(function.attributes, f'"target-features"="{features}"')
    inner = ir.IRBuilder(function.append_basic_block())
    yield inner, function.args
    inner.ret_void()
    builder.call(function, values)
