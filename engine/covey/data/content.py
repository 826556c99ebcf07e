"""What a format's reader hands on."""

from dataclasses import dataclass, field

import numpy as np

from covey.core.arrays import Array, Mask
from covey.core.notice import Notice
from covey.data.cells import Cells
from covey.data.coding import Coding
from covey.data.grid import CellGrid
from covey.data.number_formats import CellFormats
from covey.data.table import ColumnType

_MOST_FORMATS = 256


@dataclass(frozen=True, eq=False)
class Variable:
    """A column before it is typed, with whatever the file declares about it."""

    name: str
    cells: Cells
    description: str = ""
    type: ColumnType | None = None
    missing: Mask | None = None
    """Cells that count as missing whatever they hold."""
    levels: tuple[str, ...] = ()
    """A category's values, in their declared order."""
    literal: bool = False
    """Whether the format has its own way to say missing, so that a word such as NA is a word."""
    pointed: bool = False
    """Whether its cells are numbers that were spelled with a decimal point."""
    formats: CellFormats | None = None
    question: str = ""
    annotations: tuple[tuple[str, str], ...] = ()
    hidden: bool = False
    declared_weight: bool = False
    coding: Coding | None = None


@dataclass(eq=False)
class Looks:
    """What a sheet says of its cells besides their values. Rows and columns count from 0."""

    codes: list[str] = field(default_factory=lambda: [""])
    formats: dict[int, Array] = field(default_factory=dict)
    """For each column that has a format: each line's, as its place in `codes`."""
    hidden_rows: list[int] = field(default_factory=list)
    hidden_columns: set[int] = field(default_factory=set)
    merges: list[tuple[int, int, int]] = field(default_factory=list)
    """The first row, last row and column of each cell that is merged down."""

    def place_of(self, code: str) -> int:
        if code not in self.codes and len(self.codes) < _MOST_FORMATS:
            self.codes.append(code)
        return self.codes.index(code) if code in self.codes else 0

    def column(self, index: int, height: int) -> Array:
        """A column's formats, to fill in, for at least `height` lines."""
        known = self.formats.get(index, np.zeros(0, np.uint8))
        if len(known) < height:
            self.formats[index] = known = np.pad(known, (0, max(height - len(known), len(known))))
        return known


@dataclass(frozen=True, eq=False)
class Content:
    data: CellGrid | list[Variable]
    """A grid, unless the format itself says where the names and rows are."""
    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    notices: tuple[Notice, ...] = ()
    looks: Looks | None = None
