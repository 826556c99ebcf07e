"""Turning the columns in use into one array of numbers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from covey.core.arrays import Floats, Ints, Mask
from covey.core.errors import CoveyError
from covey.core.memory import require_memory
from covey.core.monitor import Monitor
from covey.data.categories import answer_in
from covey.data.table import Column
from covey.kernels import in_parallel
from covey.prepare.prepared import PlannedColumn
from covey.prepare.roles import MOST_LEVELS
from covey.prepare.scaling import Method, Scaler, fit_scaler
from covey.prepare.summary import summarise, summary_of
from covey.spaces.from_array import LARGEST_VALUE
from covey.spaces.metrics import traits_of

_CELLS_PER_BLOCK = 1 << 19


@dataclass(frozen=True, eq=False)
class Category:
    """A category as one indicator for each level."""

    levels: tuple[str, ...]
    shown: Ints
    """The levels that have an indicator."""
    weight: float
    height: float
    """An indicator's value: two rows that differ in this column alone are `weight` apart."""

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
    """Fitted once, then applied to these rows and to new ones. Numbers come first."""

    numbers: dict[str, Scaler]
    categories: dict[str, Category]

    @property
    def feature_names(self) -> tuple[str, ...]:
        indicators = (
            f"{name}: {category.levels[level]}"
            for name, category in self.categories.items()
            for level in category.shown
        )
        return (*self.numbers, *indicators)

    def features(self, columns: dict[str, Column], rows: Ints, monitor: Monitor) -> Floats:
        """Rows × `feature_names`, with NaN for missing cells."""
        width = len(self.feature_names)
        require_memory(24 * len(rows) * width, "Preparing these columns", "Untick some of them.")
        features = np.empty((len(rows), width))
        codes = {name: each.codes(columns[name]) for name, each in self.categories.items()}

        def encode(block: slice) -> None:
            lines = []
            for name, scaler in self.numbers.items():
                numbers = columns[name].numbers
                assert numbers is not None
                lines.append(scaler.apply(numbers[rows[block]]))
                if (np.abs(lines[-1]) > LARGEST_VALUE).any():
                    raise CoveyError(f"“{name}” has values too large to cluster without scaling.")
            for name, category in self.categories.items():
                cells = codes[name][rows[block]]
                marks = (cells == category.shown[:, None]) * category.height
                lines.extend(np.where(cells < 0, np.nan, marks))
            features[block] = np.array(lines).T

        step = max(4096, _CELLS_PER_BLOCK // width)
        in_parallel(encode, [slice(at, at + step) for at in range(0, len(rows), step)], monitor)
        return features

    def codes(self, columns: dict[str, Column], rows: Ints) -> Ints:
        """Rows × categories."""
        codes = np.empty((len(rows), len(self.categories)), np.int32)
        for index, (name, category) in enumerate(self.categories.items()):
            codes[:, index] = category.codes(columns[name])[rows]
        return codes


def fit_encoder(
    used: Sequence[PlannedColumn], rows: Ints, method: Method, metric: str, weights: Floats | None
) -> Encoder:
    numbers, categories = {}, {}
    for planned in used:
        column = planned.column
        if column.type == "category":
            categories[column.name] = _category(planned, rows, metric)
            continue
        assert column.numbers is not None
        whole = len(rows) == len(column)
        values = column.numbers if whole else column.numbers[rows]
        summary = summary_of(column) if whole else summarise(values)
        scaler = fit_scaler(values, summary, method, planned.log, weights)
        numbers[column.name] = (
            scaler if traits_of(metric).skips_missing else replace(scaler, weight=planned.weight)
        )
    return Encoder(numbers, categories)


def with_common_spread(encoder: Encoder, columns: dict[str, Column]) -> Encoder:
    """Shrink columns that share a unit all by one factor, to weigh as much as categories do."""
    measured = {
        name: scaler
        for name, scaler in encoder.numbers.items()
        if not summary_of(columns[name]).flag
    }
    variances = [
        replace(scaler, weight=1.0).apply(summary_of(columns[name]).sketch).var()
        for name, scaler in measured.items()
    ]
    spread = float(np.sqrt(sum(variances) / max(len(variances), 1))) or 1.0
    shrunk = {name: replace(scaler, spread=spread) for name, scaler in measured.items()}
    return replace(encoder, numbers=encoder.numbers | shrunk)


def has_values(columns: Sequence[Column]) -> Mask:
    """Which rows have at least one of these cells filled."""
    empty = np.ones(len(columns[0]), np.bool_)
    for column in columns:
        empty &= column.missing
    return ~empty


def _category(planned: PlannedColumn, rows: Ints, metric: str) -> Category:
    column = planned.column
    assert column.codes is not None
    counts = np.bincount(column.codes[rows] + 1, minlength=len(column.levels) + 1)[1:]
    if traits_of(metric).presence:  # a shared "no" is no likeness
        counts[[answer_in(level) == "no" for level in column.levels]] = 0
    commonest = np.argsort(-counts, kind="stable")[: max(1, np.count_nonzero(counts))]
    # Two indicators change between any two levels.
    height = 0.5 ** (1 / (traits_of(metric).norm or 2)) * planned.weight
    return Category(column.levels, np.sort(commonest[: 4 * MOST_LEVELS]), planned.weight, height)
