"""Kernels compiled without reference counts."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from covey.kernels.decorator import kernel

F = TypeVar("F", bound=Callable[..., Any])


def lean(function: F) -> F:
    """An inlined kernel that allocates nothing, and so needs no reference counts.

    Threads that walk one tree would otherwise fight over the counts of its arrays.
    """
    compiled: Any = kernel(inline=True)(function)
    compiled.targetoptions["_nrt"] = False
    return cast(F, compiled)
