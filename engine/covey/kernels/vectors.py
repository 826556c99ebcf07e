"""What kernels need to hold several numbers in one register, as LLVM's portable vectors."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import models, register_model

_WORD = ir.IntType(32)


class _LanesType(types.Type):  # type: ignore[misc]
    def __init__(self, vector: Any) -> None:
        self.vector = vector
        super().__init__(f"Lanes{vector}")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, kind.vector)


def lanes_type(vector: Any) -> Any:
    """The numba type of an `ir.VectorType`."""
    return _LanesType(vector)


def repeat(builder: Any, value: Any, width: int) -> Any:
    """Emit a vector with `value` in every lane."""
    first = builder.insert_element(ir.VectorType(value.type, width)(ir.Undefined), value, _WORD(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_WORD, width)(None))
