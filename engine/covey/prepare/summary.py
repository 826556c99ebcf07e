"""What a column's values look like."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from covey.core.arrays import Floats
from covey.data.table import Column

_SKETCH_SIZE = 4001
_ROUNDING = 4 * np.finfo(np.float64).eps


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

    @property
    def constant(self) -> bool:
        """Whether the values differ by no more than rounding."""
        if self.count == 0:
            return True
        low, high = self.sketch[0], self.sketch[-1]
        return bool(high - low <= _ROUNDING * max(abs(low), abs(high)))

    @property
    def flag(self) -> bool:
        """Whether it holds just 0 and 1."""
        return self.distinct == 2 and self.sketch[0] == 0 and self.sketch[-1] == 1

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
    )


_summaries: WeakKeyDictionary[Column, Summary] = WeakKeyDictionary()


def summary_of(column: Column) -> Summary:
    """The summary of a column that has numbers, computed once."""
    if column not in _summaries:
        assert column.numbers is not None
        _summaries[column] = summarise(column.numbers)
    return _summaries[column]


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
