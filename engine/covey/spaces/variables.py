"""The table behind a space, for methods that model columns or try other ways to prepare them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal

import numpy as np

from covey.core.arrays import Array, Floats, Ints

Kind = Literal["number", "count", "ordered", "binary", "category"]

_MOST_STEPS = 11  # a scale from 0 to 10
_JUDGED_ROWS = 4_000


@dataclass(frozen=True, eq=False)
class Variable:
    name: str
    kind: Kind
    cells: Array
    """Shared with the table; read them through `Variables.values`. Unscaled floats with NaN, or
    integer codes with -1."""
    features: range = range(0)
    """Its columns in `Space.vectors()`. Empty if it only describes, or after a projection."""
    used: bool = True
    """False for a category that Covey, not the user, left to describe the clusters."""
    weight: float = 1.0
    logged: bool = False
    pinned: bool = False
    """Whether the user chose its role, weight or logarithm, which must then stand."""
    undo: Callable[[Floats], Floats] | None = None
    """For a number with one feature: from that feature back to its own values."""


@dataclass(frozen=True, eq=False)
class Variables:
    columns: Callable[[], tuple[Variable, ...]]
    """Made on the first call, since most methods never ask."""
    rows: Ints
    """The cell behind each row of the space."""
    negotiable: bool = False
    """Whether scaling and distance were left to Covey, so that Find groups may try others."""

    @property
    def used(self) -> tuple[Variable, ...]:
        return tuple(each for each in self.columns() if each.used)

    def values(self, variable: Variable, rows: Ints | slice = slice(None)) -> Floats:
        """For those rows of the space, with NaN where missing. A category gives its codes."""
        cells = variable.cells[self.rows[rows]]
        if cells.dtype.kind == "f":
            return np.asarray(cells, np.float64)
        return np.where(cells < 0, np.nan, cells)

    def take(self, rows: Ints) -> "Variables":
        return replace(self, rows=self.rows[rows])


def kind_of(distinct: Floats) -> Kind:
    """What a column of numbers measures, from its different values in rising order."""
    if len(distinct) == 2:
        return "binary"
    if len(distinct) < 2 or (distinct != distinct.round()).any():
        return "number"
    if distinct[-1] - distinct[0] < _MOST_STEPS:
        return "ordered"
    return "count" if distinct[0] in (0, 1) and distinct[1] - distinct[0] == 1 else "number"


def array_variables(rows: Floats, categories: bool = False, negotiable: bool = False) -> Variables:
    """An array's columns, named by their number from 1."""

    def variable(place: int) -> Variable:
        cells = rows[:, place]
        kind = "category" if categories else kind_of(np.unique(cells[:_JUDGED_ROWS]))
        if kind not in ("number", "category"):  # the first rows may not show every value
            kind = kind_of(np.unique(cells))
        return Variable(str(place + 1), kind, cells, range(place, place + 1), undo=np.asarray)

    columns = cache(lambda: tuple(map(variable, range(rows.shape[1]))))
    return Variables(columns, np.arange(len(rows)), negotiable)
