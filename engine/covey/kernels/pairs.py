"""Sums of products of 16-bit integers, two to a lane: twice the work of a float32 instruction."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from covey.kernels.simd import LANES, SINGLES, WHOLES, Lanes, address_in, repeat, shuffle

_SHORT, _WORD = ir.IntType(16), ir.IntType(32)
_PAIRS = ir.VectorType(_SHORT, 2 * LANES)


def _no_sums(typing_context: Any) -> Any:
    return WHOLES(), lambda *_: WHOLES.vector(None)


def _pairs_at(typing_context: Any, cells: Any, offset: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = address_in(context, builder, signature, arguments)
        return builder.load(builder.bitcast(address, WHOLES.vector.as_pointer()), align=2)

    return WHOLES(cells, offset), generate


def _add_pairs(typing_context: Any, sums: Any, pairs: Any, factors: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        wide = ir.VectorType(_WORD, 2 * LANES)
        both = arguments[1], repeat(builder, arguments[2], LANES)
        products = builder.mul(*(builder.sext(builder.bitcast(e, _PAIRS), wide) for e in both))
        halves = (shuffle(builder, products, products, [*range(e, 2 * LANES, 2)]) for e in (0, 1))
        return builder.add(arguments[0], builder.add(*halves))

    return WHOLES(sums, pairs, factors), generate


def _as_singles(typing_context: Any, sums: Any) -> Any:
    return SINGLES(sums), lambda _, builder, __, values: builder.sitofp(values[0], SINGLES.vector)


def _store_pairs(typing_context: Any, cells: Any, offset: Any, first: Any, second: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        even, odd = (builder.fptosi(each, WHOLES.vector) for each in arguments[2:])
        mixed = shuffle(builder, even, odd, [at // 2 + at % 2 * LANES for at in range(2 * LANES)])
        address = address_in(context, builder, signature, arguments)
        builder.store(
            builder.trunc(mixed, _PAIRS), builder.bitcast(address, _PAIRS.as_pointer()), align=2
        )

    return types.void(cells, offset, first, second), generate


no_sums: Callable[[], Lanes] = intrinsic(_no_sums)
pairs_at: Callable[[Any, int], Lanes] = intrinsic(_pairs_at)
"""A pair for each lane, from a flat offset into int16 values."""
add_pairs: Callable[[Lanes, Lanes, int], Lanes] = intrinsic(_add_pairs)
"""`add_pairs(sums, pairs, factors)`, where `factors` is one pair, read as an int32."""
as_singles: Callable[[Lanes], Lanes] = intrinsic(_as_singles)
store_pairs: Callable[[Any, int, Lanes, Lanes], None] = intrinsic(_store_pairs)
"""Two float32 lanes as pairs of int16, rounded towards zero."""
