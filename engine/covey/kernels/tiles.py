"""Gathering scattered rows into a float32 tile, transposed so that each row has a lane."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from covey.kernels.simd import repeat, shuffle

BLOCK = 8
"""The side of the squares in which rows are transposed."""

_INT = ir.IntType(32)


def _address(context: Any, builder: Any, kind: Any, array: Any, *indices: Any) -> Any:
    held = context.make_array(kind)(context, builder, array)
    return cgutils.get_item_pointer(context, builder, kind, held, indices)


def _read(builder: Any, address: Any, vector: Any) -> Any:
    return builder.load(builder.bitcast(address, vector.as_pointer()), align=4, typ=vector)


def _transposed(builder: Any, lines: list[Any]) -> list[Any]:
    """Three rounds of the shuffles that processors have single instructions for."""
    for step, low, high in (
        (1, [0, 8, 1, 9, 4, 12, 5, 13], [2, 10, 3, 11, 6, 14, 7, 15]),
        (2, [0, 1, 8, 9, 4, 5, 12, 13], [2, 3, 10, 11, 6, 7, 14, 15]),
        (4, [0, 1, 2, 3, 8, 9, 10, 11], [4, 5, 6, 7, 12, 13, 14, 15]),
    ):
        lines = [
            shuffle(builder, lines[at & ~step], lines[at | step], high if at & step else low)
            for at in range(BLOCK)
        ]
    return [lines[at] for at in (0, 2, 1, 3, 4, 6, 5, 7)]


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
            address = _address(context, builder, tile, target, across, offset)
            builder.store(line, builder.bitcast(address, single.as_pointer()), align=4)

    index = types.intp
    return types.void(points, rows, index, index, origin, points.dtype, tile, index), generate


prefetch: Callable[..., None] = intrinsic(_prefetch)
turn_block: Callable[..., None] = intrinsic(_turn_block)
"""Eight columns of `(points[rows[first:first + 8]] - origin) * scale`, transposed into `tile`."""
