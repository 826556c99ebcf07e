"""The `@kernel` decorator."""

from collections.abc import Callable
from typing import Any, TypeVar, cast, overload

from numba.core import sigutils
from numba.core.registry import CPUDispatcher

from covey.kernels import compiler
from covey.kernels.cache import KernelCache

F = TypeVar("F", bound=Callable[..., Any])

# Not `fastmath=True`, which would also drop the checks for NaN and infinity.
_REORDERING = {"reassoc", "contract", "nsz", "arcp"}


class _Kernel(CPUDispatcher):  # type: ignore[misc]
    def compile(self, signature: Any) -> Any:
        # Asked before numba takes its global lock, so that other threads are not held up.
        arguments = tuple(sigutils.normalize_signature(signature)[0])
        if compiler.enabled() and not self._cache.holds(arguments, self.targetctx):
            compiler.compile_in_child(self.py_func, arguments)
        return super().compile(signature)


@overload
def kernel(function: F, /) -> F: ...
@overload
def kernel(*, reorder: bool = False, inline: bool = False) -> Callable[[F], F]: ...
def kernel(function: Any = None, /, *, reorder: bool = False, inline: bool = False) -> Any:
    """Compile a module-level function with numba: cached, and run without the GIL.

    `reorder` lets sums be regrouped so that they vectorise; `inline` is for small callees.
    Kernels are serial: `in_chunks` and `in_parallel` spread them over threads.
    """

    def decorate(function: F) -> F:
        options = {"nopython": True, "nogil": True, "error_model": "numpy", "boundscheck": None}
        tuning = {"fastmath": _REORDERING if reorder else False, "forceinline": inline}
        dispatcher = _Kernel(function, locals={}, targetoptions=options | tuning)
        dispatcher._cache = KernelCache(function)
        return cast(F, dispatcher)

    return decorate(function) if function else decorate
