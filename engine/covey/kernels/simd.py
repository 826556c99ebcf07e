"""Sixteen numbers handled as one inside a kernel, with the processor's vector instructions.

numba vectorises only long loops, and a tree's leaves are short. Every operation here takes lanes
or plain numbers, which it repeats across the lanes. A comparison gives one bit for each lane.
Lanes are float64, unless they come from float32 values. These are LLVM's portable vectors, so they
compile for any processor. Nothing checks bounds.
"""

import math
from collections.abc import Callable
from typing import Any, TypeAlias, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import intrinsic, models, register_model

from covey.core.arrays import Floats

Lanes: TypeAlias = Any
Scratch: TypeAlias = Any
"""A few numbers on the kernel's own stack, indexed like an array."""

LANES = 16
AVX512 = "+avx512f" in cpu_target.target_context.codegen().magic_tuple()[2]
"""Whether kernels are compiled for 32 registers of 512 bits, in place of 16 of half the size."""
_CACHE_LINE = 64
_WORD = ir.IntType(32)


class _LanesType(types.Type):  # type: ignore[misc]
    def __init__(self, number: Any, element: Any) -> None:
        self.number, self.vector = number, ir.VectorType(element, LANES)
        super().__init__(f"Lanes{self.vector}")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, kind.vector)


_DOUBLES = _LanesType(types.float64, ir.DoubleType())
SINGLES = _LanesType(types.float32, ir.FloatType())
WHOLES = _LanesType(types.int32, _WORD)


def aligned(*shape: int) -> Floats:
    """An empty array whose lanes do not straddle cache lines, which would halve their speed."""
    size = math.prod(shape)
    memory = np.empty(size + _CACHE_LINE // 8)
    return memory[-memory.ctypes.data % _CACHE_LINE // 8 :][:size].reshape(shape)


def repeat(builder: Any, value: Any, width: int) -> Any:
    """Emit a vector with `value` in every lane."""
    first = builder.insert_element(ir.VectorType(value.type, width)(ir.Undefined), value, _WORD(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_WORD, width)(None))


def shuffle(builder: Any, first: Any, second: Any, picks: list[int]) -> Any:
    """Emit a vector of the picked lanes of two others."""
    return builder.shuffle_vector(first, second, ir.VectorType(_WORD, len(picks))(picks))


def _lanes_for(*kinds: Any) -> Any:
    return SINGLES if SINGLES in kinds else _DOUBLES


def _as_lanes(context: Any, builder: Any, kinds: Any, values: Any) -> list[Any]:
    lanes = _lanes_for(*kinds)
    return [
        value
        if kind == lanes
        else repeat(builder, context.cast(builder, value, kind, lanes.number), LANES)
        for kind, value in zip(kinds, values, strict=True)
    ]


def _llvm(builder: Any, name: str, *vectors: Any) -> Any:
    kind = vectors[0].type
    name = f"llvm.{name}.v{LANES}{kind.element.intrinsic_name}"
    shape = ir.FunctionType(kind, [kind] * len(vectors))
    return builder.call(cgutils.get_or_insert_function(builder.module, shape, name), vectors)


def _operation(emit: Callable[..., Any], result: Any = None) -> Callable[[Lanes, Lanes], Any]:
    def operation(typing_context: Any, first: Any, second: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return emit(builder, *_as_lanes(context, builder, signature.args, arguments))

        return (result or _lanes_for(first, second))(first, second), generate

    return cast(Callable[[Lanes, Lanes], Any], intrinsic(operation))


def _comparison(sign: str) -> Callable[[Lanes, Lanes], int]:
    def emit(builder: Any, first: Any, second: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered(sign, first, second), ir.IntType(LANES))
        return builder.zext(bits, ir.IntType(64))

    return _operation(emit, types.int64)


plus = _operation(lambda builder, a, b: builder.fadd(a, b))
minus = _operation(lambda builder, a, b: builder.fsub(a, b))
times = _operation(lambda builder, a, b: builder.fmul(a, b))
larger = _operation(lambda ir, a, b: ir.select(ir.fcmp_ordered(">", a, b), a, b))
smaller = _operation(lambda ir, a, b: ir.select(ir.fcmp_ordered("<", a, b), a, b))
below, at_most, equal = _comparison("<"), _comparison("<="), _comparison("==")


def _choose(typing_context: Any, bits: Any, then: Any, otherwise: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        mask = builder.trunc(arguments[0], ir.IntType(LANES))
        return builder.select(
            builder.bitcast(mask, ir.VectorType(ir.IntType(1), LANES)),
            *_as_lanes(context, builder, (then, otherwise), arguments[1:]),
        )

    return _lanes_for(then, otherwise)(types.int64, then, otherwise), generate


def _add_product(typing_context: Any, total: Any, first: Any, second: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        addend, *factors = _as_lanes(context, builder, signature.args, arguments)
        return _llvm(builder, "fmuladd", *factors, addend)

    return _lanes_for(total, first, second)(total, first, second), generate


def _singles(typing_context: Any, value: Any) -> Any:
    return SINGLES(types.float32), lambda _, builder, __, values: repeat(builder, values[0], LANES)


def _root(typing_context: Any, lanes: Any) -> Any:
    return lanes(lanes), lambda _, builder, __, values: _llvm(builder, "sqrt", *values)


def _total(typing_context: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        (values,) = arguments
        while half := values.type.count // 2:
            picks = (list(range(half)), list(range(half, 2 * half)))
            values = builder.fadd(*(shuffle(builder, values, values, each) for each in picks))
        whole = builder.extract_element(values, _WORD(0))
        return builder.fpext(whole, ir.DoubleType()) if lanes == SINGLES else whole

    return types.float64(lanes), generate


choose: Callable[[int, Lanes, Lanes], Lanes] = intrinsic(_choose)
"""`choose(bits, then, otherwise)`, lane by lane."""
add_product: Callable[[Lanes, Lanes, Lanes], Lanes] = intrinsic(_add_product)
"""`add_product(total, a, b)`, in one instruction where the processor has it."""
singles: Callable[[Any], Lanes] = intrinsic(_singles)
"""One value in every float32 lane."""
root: Callable[[Lanes], Lanes] = intrinsic(_root)
total: Callable[[Lanes], float] = intrinsic(_total)


def address_in(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """Emit the address in the first argument at the flat offset that the second gives."""
    kind, data = signature.args[0], arguments[0]
    if isinstance(kind, types.Array):
        data = context.make_array(kind)(context, builder, data).data
    return builder.gep(data, [context.cast(builder, arguments[1], signature.args[1], types.intp)])


def _load(typing_context: Any, source: Any, offset: Any) -> Any:
    lanes = SINGLES if source.dtype == types.float32 else _DOUBLES

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = address_in(context, builder, signature, arguments)
        vector = ir.VectorType(context.get_data_type(source.dtype), LANES)
        values = builder.load(builder.bitcast(address, vector.as_pointer()), align=4)
        return values if source.dtype == lanes.number else builder.sitofp(values, lanes.vector)

    return lanes(source, offset), generate


def _store(typing_context: Any, target: Any, offset: Any, values: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = address_in(context, builder, signature, arguments)
        (vector,) = _as_lanes(context, builder, [values], arguments[2:])
        builder.store(vector, builder.bitcast(address, vector.type.as_pointer()), align=4)

    return types.void(target, offset, values), generate


def _item(typing_context: Any, source: Any, offset: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(address_in(context, builder, signature, arguments))

    return source.dtype(source, offset), generate


load: Callable[[Any, int], Lanes] = intrinsic(_load)
"""Lanes from a flat offset into C-contiguous float64, float32 or int32 values."""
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
