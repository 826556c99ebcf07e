"""Kernels compiled without reference counts."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba.extending import register_jitable

from covey.kernels.decorator import kernel

F = TypeVar("F", bound=Callable[..., Any])


def lean(function: F) -> F:
    """An inlined kernel that allocates nothing, and so needs no reference counts.

    Threads that walk one tree would otherwise fight over the counts of its arrays.
    """
    compiled: Any = kernel(inline=True)(function)
    compiled.targetoptions.update(_nrt=False, no_cfunc_wrapper=True)
    return cast(F, compiled)


def inner(function: F) -> F:
    """Like `lean`, for what only kernels call. With no way in from Python it compiles sooner."""
    return cast(F, register_jitable(_nrt=False, forceinline=True, error_model="numpy")(function))
