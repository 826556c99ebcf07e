"""What a format's reader hands on."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from covey.core.arrays import Mask
from covey.core.notice import Notice
from covey.data.cells import Cells
from covey.data.grid import CellGrid
from covey.data.table import ColumnType


@dataclass(frozen=True, eq=False)
class Variable:
    """A column before it is typed, with whatever the file declares about it."""

    name: str
    cells: Cells
    description: str = ""
    type: ColumnType | None = None
    missing: Mask | None = None
    """Cells that count as missing whatever they hold."""
    labels: Mapping[str, float] = field(default_factory=dict)
    """The code behind each value label."""


@dataclass(frozen=True, eq=False)
class Content:
    data: CellGrid | list[Variable]
    """A grid, unless the format itself says where the names and rows are."""
    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    notices: tuple[Notice, ...] = ()
