"""How many texts each topic has for each value of another column, or in each period."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from covey.core.arrays import Floats, Ints
from covey.core.messages import tr
from covey.core.wording import number
from covey.data.table import Column
from covey.prepare.prepared import PlannedColumn
from covey.profiles.privacy import describes
from covey.runs.recipe import Run

_MOST_VALUES = 12
_BANDS = 5
_MOST_PERIODS = 40
_CALENDAR = (-680_000, 2_900_000)  # in days since 1970: within the years 100 to 9999
_PERIODS = (
    ("1d", 1, "%Y-%m-%d"), ("1w", 7, "%Y-%m-%d"), ("1mo", 30.4, "%Y-%m"), ("1q", 91.3, "%Y Q%q"),
    ("1y", 365.25, "%Y"), ("10y", 3652.5, "%Y"), ("100y", 36525, "%Y"),
)  # fmt: skip


@dataclass(frozen=True, eq=False)
class TopicCounts:
    captions: tuple[str, ...]
    codes: Ints
    """For each table row: its place among the captions, or -1."""
    counts: Floats
    """Topics × captions, with the texts that fit no topic last. Row weights count."""
    in_time: bool

    @property
    def shares(self) -> Floats:
        """Of each caption's texts."""
        return np.asarray(self.counts / np.maximum(self.counts.sum(axis=0), 1e-300))


def countable(run: Run) -> list[PlannedColumn]:
    """The columns that topics can be counted by, dates first."""
    others = [each for each in run.prepared.plan if each.name not in run.prepared.columns]
    fitting = [each for each in others if each.column.type in ("date", "category", "number")]
    return sorted(filter(describes, fitting), key=lambda each: each.column.type != "date")


def counts_by(run: Run, column: Column | None) -> TopicCounts:
    """With no column, the texts are counted all together."""
    codes: Ints
    if column is None:
        codes, captions = np.zeros(len(run.labels), np.int64), [tr("All texts")]
    elif column.type == "date":
        codes, captions = _periods(column)
    else:
        codes, captions = _levels(column) if column.levels else _bands(column)
    own, labels, weights = (
        codes[run.prepared.rows],
        run.clustering.labels,
        run.prepared.space.weights,
    )
    counts = np.zeros((run.clustering.clusters + 1, len(captions)))
    np.add.at(
        counts, (labels[own >= 0], own[own >= 0]), 1 if weights is None else weights[own >= 0]
    )
    return TopicCounts(tuple(captions), codes, counts, column is not None and column.type == "date")


def _levels(column: Column) -> tuple[Ints, list[str]]:
    """The commonest, in the column's own order, and then the rest together."""
    codes = np.asarray(column.codes)
    sizes = np.bincount(codes + 1, minlength=len(column.levels) + 1)[1:]
    if len(sizes) <= _MOST_VALUES:
        return codes, list(column.levels)
    kept = np.sort(np.argsort(-sizes, kind="stable")[: _MOST_VALUES - 1])
    places = np.append(np.full(len(sizes), len(kept)), -1)
    places[kept] = np.arange(len(kept))
    return places[codes], [*(column.levels[each] for each in kept), tr("All others")]


def _bands(column: Column) -> tuple[Ints, list[str]]:
    numbers = np.asarray(column.numbers)
    given = numbers[~column.missing]
    starts = values = np.unique(given)
    if len(values) > _MOST_VALUES:
        starts = np.unique(np.quantile(given, np.arange(_BANDS) / _BANDS, method="higher"))
    ends = np.append(values[np.searchsorted(values, starts[1:]) - 1], values[-1])
    captions = [
        number(low) if low == high else tr("{low} to {high}", low=number(low), high=number(high))
        for low, high in zip(starts, ends, strict=True)
    ]
    return np.where(column.missing, -1, np.searchsorted(starts, numbers, "right") - 1), captions


def _periods(column: Column) -> tuple[Ints, list[str]]:
    """Days, weeks, months, quarters or years: the shortest of which there are not too many."""
    days = np.floor(np.asarray(column.numbers)).clip(*_CALENDAR)
    first, last = np.nanmin(days), np.nanmax(days)
    every, _, form = next(
        (each for each in _PERIODS if last - first < _MOST_PERIODS * each[1]), _PERIODS[-1]
    )
    ends = pl.Series([int(first), int(last)]).cast(pl.Date).dt.truncate(every)
    starts = pl.date_range(ends[0], ends[1], every, eager=True)
    codes = np.searchsorted(starts.to_physical().to_numpy(), days, "right") - 1
    return np.where(column.missing, -1, codes), starts.dt.strftime(form).to_list()
