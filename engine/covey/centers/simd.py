"""Sixteen float32 values as one, for kernels whose speed lies in keeping them in registers.

These are LLVM's portable vectors, so they compile for any processor. Nothing checks bounds.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from covey.kernels.vectors import lanes_type, repeat

LANES = 16
BLOCK = 8
"""The side of the squares in which rows are transposed."""

_INT = ir.IntType(32)
_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_LANES = lanes_type(_VECTOR)


def _address(context: Any, builder: Any, kind: Any, array: Any, *indices: Any) -> Any:
    held = context.make_array(kind)(context, builder, array)
    return cgutils.get_item_pointer(context, builder, kind, held, indices)


def _read(builder: Any, address: Any, vector: Any) -> Any:
    return builder.load(builder.bitcast(address, vector.as_pointer()), align=4, typ=vector)


def _write(builder: Any, address: Any, lanes: Any) -> None:
    builder.store(lanes, builder.bitcast(address, lanes.type.as_pointer()), align=4)


def _shuffle(builder: Any, first: Any, second: Any, picks: list[int]) -> Any:
    return builder.shuffle_vector(
        first, second, ir.Constant(ir.VectorType(_INT, len(picks)), picks)
    )


def _transposed(builder: Any, lines: list[Any]) -> list[Any]:
    """Three rounds of the shuffles that processors have single instructions for."""
    for step, low, high in (
        (1, [0, 8, 1, 9, 4, 12, 5, 13], [2, 10, 3, 11, 6, 14, 7, 15]),
        (2, [0, 1, 8, 9, 4, 5, 12, 13], [2, 3, 10, 11, 6, 7, 14, 15]),
        (4, [0, 1, 2, 3, 8, 9, 10, 11], [4, 5, 6, 7, 12, 13, 14, 15]),
    ):
        lines = [
            _shuffle(builder, lines[at & ~step], lines[at | step], high if at & step else low)
            for at in range(BLOCK)
        ]
    return [lines[at] for at in (0, 2, 1, 3, 4, 6, 5, 7)]


def _load(typing_context: Any, array: Any, row: Any, column: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _read(builder, _address(context, builder, array, *arguments), _VECTOR)

    return _LANES(array, types.intp, types.intp), generate


def _store(typing_context: Any, array: Any, row: Any, column: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        _write(builder, _address(context, builder, array, *arguments[:3]), arguments[3])

    return types.void(array, types.intp, types.intp, _LANES), generate


def _splat(typing_context: Any, value: Any) -> Any:
    return _LANES(types.float32), lambda _, builder, __, values: repeat(builder, values[0], LANES)


def _multiply_add(typing_context: Any, first: Any, second: Any, addend: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        product = builder.fmul(*arguments[:2], flags=["contract"])
        return builder.fadd(product, arguments[2], flags=["contract"])

    return _LANES(_LANES, _LANES, _LANES), generate


def _if_less(typing_context: Any, first: Any, second: Any, then: Any, otherwise: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.select(builder.fcmp_ordered("<", *arguments[:2]), *arguments[2:])

    return _LANES(_LANES, _LANES, _LANES, _LANES), generate


def _root(typing_context: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        shape = ir.FunctionType(_VECTOR, [_VECTOR])
        root = cgutils.get_or_insert_function(builder.module, shape, f"llvm.sqrt.v{LANES}f32")
        return builder.call(root, arguments)

    return _LANES(_LANES), generate


def _total(typing_context: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        (values,) = arguments
        while half := values.type.count // 2:
            picks = (list(range(half)), list(range(half, 2 * half)))
            values = builder.fadd(*(_shuffle(builder, values, values, each) for each in picks))
        whole = builder.extract_element(values, _INT(0))
        return builder.fpext(whole, ir.DoubleType()) if lanes == _LANES else whole

    return types.float64(lanes), generate


def _prefetch(typing_context: Any, array: Any, row: Any, column: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = builder.bitcast(_address(context, builder, array, *arguments), cgutils.voidptr_t)
        shape = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT, _INT, _INT])
        fetch = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        builder.call(fetch, [address, _INT(0), _INT(2), _INT(1)])

    return types.void(array, types.intp, types.intp), generate


def _turn_block(
    typing_context: Any,
    points: Any,
    rows: Any,
    first: Any,
    column: Any,
    origin: Any,
    scale: Any,
    tile: Any,
    lane: Any,
) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        source, picked, start, left, shift, factor, target, offset = arguments
        given = ir.VectorType(context.get_data_type(points.dtype), BLOCK)
        single = ir.VectorType(ir.FloatType(), BLOCK)
        shifts = _read(builder, _address(context, builder, origin, shift, left), given)
        lines = []
        for step in range(BLOCK):
            at = _address(context, builder, rows, picked, builder.add(start, start.type(step)))
            address = _address(context, builder, points, source, builder.load(at), left)
            line = builder.fsub(_read(builder, address, given), shifts)
            line = builder.fmul(line, repeat(builder, factor, BLOCK))
            lines.append(line if points.dtype == types.float32 else builder.fptrunc(line, single))
        for step, line in enumerate(_transposed(builder, lines)):
            across = builder.add(left, left.type(step))
            _write(builder, _address(context, builder, tile, target, across, offset), line)

    index = types.intp
    return types.void(points, rows, index, index, origin, points.dtype, tile, index), generate


load: Callable[..., Any] = intrinsic(_load)
"""`load(array, row, column)`: sixteen neighbouring values."""
store: Callable[..., None] = intrinsic(_store)
splat: Callable[..., Any] = intrinsic(_splat)
"""One value in every lane."""
multiply_add: Callable[..., Any] = intrinsic(_multiply_add)
if_less: Callable[..., Any] = intrinsic(_if_less)
"""`if_less(a, b, then, otherwise)`, lane by lane."""
total: Callable[[Any], float] = intrinsic(_total)
"""The sum of these lanes, or of the float64 ones of `covey.kernels.simd`."""
root: Callable[[Any], Any] = intrinsic(_root)
prefetch: Callable[..., None] = intrinsic(_prefetch)
turn_block: Callable[..., None] = intrinsic(_turn_block)
"""Eight columns of `(points[rows[first:first + 8]] - origin) * scale`, transposed into `tile`."""
