"""Turning the columns in use into one array of numbers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.core.errors import CoveyError
from covey.core.memory import require_memory
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.data.categories import answer_in
from covey.data.table import Column
from covey.kernels import in_parallel, kernel
from covey.prepare.cycles import Wrapped
from covey.prepare.prepared import PlannedColumn
from covey.prepare.roles import MOST_LEVELS
from covey.prepare.scaling import Scaler
from covey.spaces.from_array import LARGEST_VALUE
from covey.spaces.metrics import Metric

_COLUMNS_AT_ONCE = 256
_CELLS_PER_BLOCK = 1 << 19
_MOST_WIDE_CELLS = 1 << 25  # beyond this, indicators are held in float32

Columns = Mapping[str, Column]


@dataclass(frozen=True, eq=False)
class Category:
    """A category as one indicator for each level."""

    levels: tuple[str, ...]
    shown: Ints
    """The levels that have an indicator."""
    weight: float
    height: float
    """An indicator's value: two rows that differ in this column alone are `weight` apart."""

    @staticmethod
    def fitted(planned: PlannedColumn, rows: Ints, traits: Metric) -> "Category":
        column = planned.column
        codes = (
            np.asarray(column.codes) if len(rows) == len(column) else np.asarray(column.codes)[rows]
        )
        counts = np.bincount(codes + 1, minlength=len(column.levels) + 1)[1:]
        if traits.presence:  # a shared "no" is no likeness
            counts[[answer_in(level) == "no" for level in column.levels]] = 0
        commonest = np.argsort(-counts, kind="stable")[: max(1, np.count_nonzero(counts))]
        # Two indicators change between any two levels.
        height = 0.5 ** (1 / (traits.norm or 2)) * planned.weight
        shown = np.sort(commonest[: 4 * MOST_LEVELS])
        return Category(column.levels, shown, planned.weight, height)

    def codes(self, column: Column) -> Ints:
        """The column's cells as these levels; a level not among them comes after them."""
        assert column.codes is not None
        if column.levels == self.levels:
            return column.codes
        exact = {level: code for code, level in enumerate(self.levels)}  # AA need not be Aa
        folded = {level.casefold(): code for level, code in exact.items()}
        matches = [
            exact.get(level, folded.get(level.casefold(), len(exact))) for level in column.levels
        ]
        return np.asarray(np.array([*matches, -1], np.int32)[column.codes])


@dataclass(frozen=True, eq=False)
class Encoder:
    """Fitted once, then applied to these rows and to new ones. Features come in this order."""

    numbers: dict[str, Scaler]
    wrapped: tuple[Wrapped, ...]
    categories: dict[str, Category]
    narrow: bool = False
    """Whether features are float32."""

    @property
    def continuous(self) -> int:
        """How many features come before the indicators."""
        return len(self.numbers) + sum(len(each.center) for each in self.wrapped)

    @property
    def width(self) -> int:
        return self.continuous + sum(len(each.shown) for each in self.categories.values())

    @property
    def feature_names(self) -> tuple[str, ...]:
        indicators = (
            f"{name}: {category.levels[level]}"
            for name, category in self.categories.items()
            for level in category.shown
        )
        angles = (name for each in self.wrapped for name in each.feature_names)
        return (*self.numbers, *angles, *indicators)

    def sized_for(self, rows: int) -> "Encoder":
        mostly_indicators = self.width > 2 * self.continuous
        return replace(self, narrow=mostly_indicators and rows * self.width > _MOST_WIDE_CELLS)

    def encode(self, columns: Columns, rows: Ints, monitor: Monitor) -> tuple[Floats, Ints]:
        """Rows × `feature_names`, with NaN for missing cells; and rows × categories."""
        width, dtype = self.width, np.dtype(np.float32 if self.narrow else np.float64)
        require_memory(
            3 * dtype.itemsize * len(rows) * width,
            tr("Preparing these columns"),
            tr("Untick some of them."),
        )
        features = np.empty((len(rows), width), dtype)
        codes = np.empty((len(rows), len(self.categories)), np.int32)
        levels = [each.codes(columns[name]) for name, each in self.categories.items()]
        indicators, continuous = self._indicators(), self.continuous

        def encode(block: slice) -> None:
            some = _as_slice(rows[block])
            if continuous:
                self._fill_continuous(columns, some, features[block, :continuous])
            if levels:
                codes[block] = np.array([each[some] for each in levels]).T
                _mark(codes[block], *indicators, features[block])

        step = max(4096, _CELLS_PER_BLOCK // width)
        in_parallel(encode, [slice(at, at + step) for at in range(0, len(rows), step)], monitor)
        return features, codes

    def _fill_continuous(self, columns: Columns, rows: Ints | slice, out: Floats) -> None:
        def values(name: str) -> Floats:
            return np.asarray(columns[name].numbers)[rows]

        lines = chain(
            (scaler.apply(values(name)) for name, scaler in self.numbers.items()),
            *(each.apply([values(name) for name in each.names]).T for each in self.wrapped),
        )
        largest = min(LARGEST_VALUE, float(np.sqrt(np.finfo(out.dtype).max)))
        for first in range(0, out.shape[1], _COLUMNS_AT_ONCE):
            block = np.array(list(islice(lines, _COLUMNS_AT_ONCE)))
            if max(np.nanmax(block, initial=0), -np.nanmin(block, initial=0)) > largest:
                name = self.feature_names[first + (np.abs(block) > largest).any(axis=1).argmax()]
                raise CoveyError(
                    tr("“{column}” has values too large to cluster without scaling.", column=name)
                )
            out[:, first : first + len(block)] = block.T

    def _indicators(self) -> tuple[Ints, Ints, Floats]:
        """Where each category's features start, each level's own (or -1), and their heights."""
        categories = self.categories.values()
        starts = self.continuous + np.cumsum([0, *(len(each.shown) for each in categories)])
        most = max((len(each.levels) for each in categories), default=0)
        places = np.full((len(categories), most + 1), -1, np.int64)
        for index, each in enumerate(categories):
            places[index, each.shown] = np.arange(starts[index], starts[index + 1])
        return starts, places, np.array([each.height for each in categories], np.float64)


def filled_cells(columns: Sequence[Column]) -> Ints:
    """How many of these cells each row has."""
    filled = np.full(len(columns[0]), len(columns), np.int32)
    for column in columns:
        if column.missing.any():
            filled -= column.missing
    return filled


def _as_slice(rows: Ints) -> Ints | slice:
    """Rising rows with no gap between them are far quicker to take as a slice."""
    return slice(rows[0], rows[-1] + 1) if rows[-1] - rows[0] == len(rows) - 1 else rows


@kernel
def _mark(codes: Ints, starts: Ints, places: Ints, heights: Floats, features: Floats) -> None:
    for row in range(len(codes)):
        line = features[row]
        for feature in range(starts[0], len(line)):
            line[feature] = 0.0
        for category in range(codes.shape[1]):
            code = codes[row, category]
            if code < 0:
                for feature in range(starts[category], starts[category + 1]):
                    line[feature] = np.nan
            elif places[category, code] >= 0:
                line[places[category, code]] = heights[category]
