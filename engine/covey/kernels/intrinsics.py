"""Machine operations that numba does not offer."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from covey.core.arrays import Array


def _stopped(typing_context: Any, flag: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(flag)(context, builder, arguments[0]).data
        value = builder.load_atomic(data, "monotonic", 1)
        return builder.icmp_unsigned("!=", value, value.type(0))

    return types.boolean(flag), generate


def _keep_rolled(typing_context: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.asm(ir.FunctionType(ir.VoidType(), []), "", "", [], side_effect=True)

    return types.void(), generate


keep_rolled: Callable[[], None] = intrinsic(_keep_rolled)
"""Inside a loop whose sums fill the registers: stops the unrolling that would spill them."""
stopped: Callable[[Array], bool] = intrinsic(_stopped)
"""Inside a kernel: whether `Monitor.flag` is set. A plain read would be hoisted out of the loop."""
