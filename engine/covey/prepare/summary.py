"""What a column's values look like."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isnan
from weakref import WeakKeyDictionary

import numpy as np

from covey.core.arrays import Floats
from covey.data.table import Column
from covey.kernels import in_chunks

_SKETCH_SIZE = 4001
_ROUNDING = 4 * float(np.finfo(np.float64).eps)
_MANY_COLUMNS = 256
_MOST_STEPS = 10


@dataclass(frozen=True, eq=False)
class Summary:
    """Of a column's numbers, missing cells aside."""

    sketch: Floats
    """The values in order, or evenly spaced ones among them; the extremes are always in."""
    count: int
    distinct: int
    mean: float
    deviation: float
    whole: bool
    low: float = 0.0
    high: float = 0.0

    @property
    def constant(self) -> bool:
        """Whether the values differ by no more than rounding."""
        return self.high - self.low <= _ROUNDING * max(abs(self.low), abs(self.high))

    @property
    def binary(self) -> bool:
        """Whether it holds just two whole numbers, one apart."""
        return self.distinct == 2 and self.whole and self.high - self.low == 1

    def quantile(self, share: float) -> float:
        return float(
            np.interp(share * (len(self.sketch) - 1), range(len(self.sketch)), self.sketch)
        )

    @property
    def body(self) -> Floats:
        """The sketch without its outer hundredths, where one slip of the pen would dominate."""
        trim = len(self.sketch) // 100
        return self.sketch[trim : len(self.sketch) - trim]


def summarise(numbers: Floats) -> Summary:
    ordered = np.sort(numbers)
    ordered = ordered[: np.searchsorted(ordered, np.nan)]
    if len(ordered) == 0:
        return Summary(ordered, 0, 0, 0.0, 0.0, True)
    sketch = ordered
    if len(ordered) > _SKETCH_SIZE:
        sketch = ordered[np.linspace(0, len(ordered) - 1, _SKETCH_SIZE).round().astype(np.int64)]
    unit = max(abs(ordered[0]), abs(ordered[-1])) or 1.0  # so that squares stay in range
    relative = ordered / unit
    return Summary(
        sketch=sketch,
        count=len(ordered),
        distinct=int(np.count_nonzero(ordered[1:] != ordered[:-1])) + 1,
        mean=float(relative.mean() * unit),
        deviation=float(relative.std() * unit),
        whole=bool((sketch == sketch.round()).all()),
        low=float(ordered[0]),
        high=float(ordered[-1]),
    )


_summaries: WeakKeyDictionary[Column, Summary] = WeakKeyDictionary()


def summary_of(column: Column) -> Summary:
    """The summary of a column that has numbers, computed once."""
    if (summary := _summaries.get(column)) is None:
        assert column.numbers is not None
        summary = _summaries[column] = summarise(column.numbers)
    return summary


def summarise_all(columns: Sequence[Column]) -> None:
    """Ready `summary_of` for a wide table, many columns at a time."""
    if len(columns) < _MANY_COLUMNS or not 0 < len(columns[0]) <= _SKETCH_SIZE:
        return
    fresh = [each for each in columns if each.type == "number" and each not in _summaries]

    def summarise_block(start: int, stop: int) -> None:
        block = fresh[start:stop]
        ordered = np.array([each.numbers for each in block])
        ordered.sort(axis=1)
        units = np.maximum(np.abs(ordered[:, [0, -1]]).max(axis=1), 1e-300)
        relative = ordered / units[:, None]
        figures = (
            np.count_nonzero(ordered[:, 1:] != ordered[:, :-1], axis=1) + 1,
            relative.mean(axis=1) * units,
            relative.std(axis=1) * units,
            (ordered == ordered.round()).all(axis=1),
            ordered[:, 0],
            ordered[:, -1],
        )
        for column, line, *own in zip(
            block, ordered, *(each.tolist() for each in figures), strict=True
        ):
            if not isnan(own[-1]):  # one with gaps is left to `summarise`
                _summaries[column] = Summary(line, len(line), *own)

    in_chunks(summarise_block, len(fresh), chunk=_MANY_COLUMNS)


def is_rating(column: Column) -> bool:
    """Whether it holds answers on a short scale, in words or in digits."""
    if column.type != "number":
        return False
    summary = summary_of(column)
    short = summary.whole and -_MOST_STEPS / 2 <= summary.low < summary.high <= _MOST_STEPS + 1
    return bool(column.answers) or (short and not column.unit)


def is_question(column: Column) -> bool:
    """A rating, or a slider that ends at 100."""
    if column.type != "number":
        return False
    summary = summary_of(column)
    return is_rating(column) or (summary.whole and summary.low >= 0 and summary.high == 100)


def is_sparse_count(column: Column) -> bool:
    """Whether it counts something that many rows have none of."""
    if column.type != "number" or column.answers:
        return False
    summary = summary_of(column)
    return summary.whole and summary.low == 0 and summary.sketch[len(summary.sketch) // 3] == 0


def skewness(values: Floats) -> float:
    centered = values - values.mean()
    centered /= np.abs(centered).max() or 1.0
    squares = centered * centered
    return float((squares * centered).mean() / (squares.mean() ** 1.5 or 1.0))


def histogram(column: Column, bars: int = 12) -> Floats:
    """Bar heights from 0 to 1: over a number's range, or of the commonest categories.

    Empty for text and identifiers. Quick once the column has been planned.
    """
    if column.type == "category" and column.codes is not None:
        sample = column.codes[:: max(1, len(column) // 20_000)]
        counts = np.sort(np.bincount(sample + 1, minlength=1)[1:])[::-1][:bars]
    elif column.type in ("number", "date") and (summary := summary_of(column)).count:
        body = summary.body
        span = body[-1] - body[0]
        if summary.whole and span < bars:
            bars = int(span) + 1
        places = np.clip((summary.sketch - body[0]) / (span or 1.0) * bars, 0, bars - 1)
        counts = np.bincount(places.astype(np.int64), minlength=bars)
    else:
        return np.zeros(0)
    return np.asarray(counts / counts.max(initial=1))
