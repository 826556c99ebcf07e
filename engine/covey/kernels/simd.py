"""Sixteen numbers handled as one inside a kernel, with the processor's vector instructions.

numba vectorises only long loops, and a tree's leaves are short. Every operation here takes lanes
or plain numbers, which it repeats across the lanes. A comparison gives one bit for each lane.
"""

import math
from collections.abc import Callable
from typing import Any, TypeAlias, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from covey.core.arrays import Floats
from covey.kernels.vectors import lanes_type, repeat

Lanes: TypeAlias = Any
Scratch: TypeAlias = Any
"""A few numbers on the kernel's own stack, indexed like an array."""

LANES = 16
_CACHE_LINE = 64
_VECTOR = ir.VectorType(ir.DoubleType(), LANES)
_lanes = lanes_type(_VECTOR)


def aligned(*shape: int) -> Floats:
    """An empty array whose lanes do not straddle cache lines, which would halve their speed."""
    size = math.prod(shape)
    memory = np.empty(size + _CACHE_LINE // 8)
    return memory[-memory.ctypes.data % _CACHE_LINE // 8 :][:size].reshape(shape)


def _as_lanes(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    if kind == _lanes:
        return value
    return repeat(builder, context.cast(builder, value, kind, types.float64), LANES)


def _operation(result: Any, emit: Callable[[Any, Any, Any], Any]) -> Callable[[Lanes, Lanes], Any]:
    def operation(typing_context: Any, first: Any, second: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            pairs = zip(signature.args, arguments, strict=True)
            return emit(builder, *(_as_lanes(context, builder, *pair) for pair in pairs))

        return result(first, second), generate

    return cast(Callable[[Lanes, Lanes], Any], intrinsic(operation))


def _comparison(sign: str) -> Callable[[Lanes, Lanes], int]:
    def emit(builder: Any, first: Any, second: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered(sign, first, second), ir.IntType(LANES))
        return builder.zext(bits, ir.IntType(64))

    return _operation(types.int64, emit)


plus = _operation(_lanes, lambda builder, a, b: builder.fadd(a, b))
minus = _operation(_lanes, lambda builder, a, b: builder.fsub(a, b))
times = _operation(_lanes, lambda builder, a, b: builder.fmul(a, b))
larger = _operation(_lanes, lambda ir, a, b: ir.select(ir.fcmp_ordered(">", a, b), a, b))
smaller = _operation(_lanes, lambda ir, a, b: ir.select(ir.fcmp_ordered("<", a, b), a, b))
below, at_most, equal = _comparison("<"), _comparison("<="), _comparison("==")


def _choose(typing_context: Any, bits: Any, then: Any, otherwise: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        mask = builder.trunc(arguments[0], ir.IntType(LANES))
        return builder.select(
            builder.bitcast(mask, ir.VectorType(ir.IntType(1), LANES)),
            _as_lanes(context, builder, then, arguments[1]),
            _as_lanes(context, builder, otherwise, arguments[2]),
        )

    return _lanes(types.int64, then, otherwise), generate


def _add_product(typing_context: Any, total: Any, first: Any, second: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        shape = ir.FunctionType(_VECTOR, [_VECTOR] * 3)
        fused = cgutils.get_or_insert_function(builder.module, shape, f"llvm.fmuladd.v{LANES}f64")
        pairs = zip(signature.args, arguments, strict=True)
        addend, *factors = (_as_lanes(context, builder, *pair) for pair in pairs)
        return builder.call(fused, [*factors, addend])

    return _lanes(total, first, second), generate


choose: Callable[[int, Lanes, Lanes], Lanes] = intrinsic(_choose)
"""`choose(bits, then, otherwise)`, lane by lane."""
add_product: Callable[[Lanes, Lanes, Lanes], Lanes] = intrinsic(_add_product)
"""`add_product(total, a, b)`, in one instruction where the processor has it."""


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    kind, data = signature.args[0], arguments[0]
    if isinstance(kind, types.Array):
        data = context.make_array(kind)(context, builder, data).data
    return builder.gep(data, [context.cast(builder, arguments[1], signature.args[1], types.intp)])


def _load(typing_context: Any, source: Any, offset: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, signature, arguments)
        vector = ir.VectorType(context.get_data_type(source.dtype), LANES)
        values = builder.load(builder.bitcast(address, vector.as_pointer()), align=4)
        return values if source.dtype == types.float64 else builder.sitofp(values, _VECTOR)

    return _lanes(source, offset), generate


def _store(typing_context: Any, target: Any, offset: Any, values: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, signature, arguments)
        vector = _as_lanes(context, builder, values, arguments[2])
        builder.store(vector, builder.bitcast(address, _VECTOR.as_pointer()), align=8)

    return types.void(target, offset, values), generate


def _item(typing_context: Any, source: Any, offset: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments))

    return source.dtype(source, offset), generate


load: Callable[[Any, int], Lanes] = intrinsic(_load)
"""Lanes from a flat offset into C-contiguous float64 or int32 values. Bounds are not checked."""
store: Callable[[Any, int, Lanes], None] = intrinsic(_store)
item: Callable[[Any, int], Any] = intrinsic(_item)
"""One value at a flat offset, without the cost of allowing for a negative one."""


def _scratch(kind: Any, size: int) -> Callable[[], Scratch]:
    def scratch(typing_context: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return cgutils.alloca_once(builder, context.get_data_type(kind), size)

        return types.CPointer(kind)(), generate

    return cast(Callable[[], Scratch], intrinsic(scratch))


lane_scratch = _scratch(types.float64, LANES)
square_scratch = _scratch(types.float64, LANES * LANES)
stack_scratch = _scratch(types.int64, 128)


def _bit_count(emit: Callable[[Any, Any], Any]) -> Callable[[int], int]:
    def bit_count(typing_context: Any, bits: Any) -> Any:
        return types.int64(types.int64), lambda _, builder, __, values: emit(builder, values[0])

    return cast(Callable[[int], int], intrinsic(bit_count))


first_lane = _bit_count(lambda builder, bits: builder.cttz(bits, cgutils.true_bit))
"""The lowest lane whose bit is set. `bits &= bits - 1` clears it."""
lane_count = _bit_count(lambda builder, bits: builder.ctpop(bits))
