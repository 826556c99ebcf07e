"""Columns that wrap round: 23:00 is beside midnight, and December beside January."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.data.table import Column
from covey.prepare import names
from covey.prepare.places import is_longitude, paired
from covey.prepare.prepared import PlannedColumn
from covey.prepare.settings import ColumnChoice
from covey.prepare.summary import summary_of
from covey.spaces.geometry import on_unit_sphere

_ROWS_TO_JUDGE, _COLUMNS_TO_JUDGE, _CUTS_TO_TRY = 5000, 30, 72
_SECONDS_IN_A_DAY = 86_400.0
_LEAST_OF_THE_CIRCLE = 0.8


def natural_period(column: Column, has_latitude: bool) -> float:
    """After how much a column comes round again, by its name and its range; 0 if it does not."""
    if column.type != "number" or column.answers:
        return 0.0
    if column.clock:
        return _SECONDS_IN_A_DAY if column.clock == "time-of-day" else 0.0
    if is_longitude(column) and (has_latitude or "long" not in names.words(column.name)):
        return 360.0
    period = names.period_in(column.name)
    if not period:
        return 0.0
    summary = summary_of(column)
    fits = summary.low >= 0 and summary.high <= period + (period == 365)
    return period if fits and summary.high - summary.low >= _LEAST_OF_THE_CIRCLE * period else 0.0


def as_calendar(column: Column, choice: ColumnChoice) -> ColumnChoice:
    """Months or weekdays in words count as their numbers would, unless the user says otherwise."""
    if choice.type or choice.role == "label" or len(column.levels) not in (7, 12):
        return choice
    places = names.MONTHS if len(column.levels) == 12 else names.WEEKDAYS
    found = {places.get(level.casefold().rstrip("."), 0): level for level in column.levels}
    if 0 in found or len(found) < len(column.levels):
        return choice
    period = len(found) if choice.period is None else choice.period
    order = tuple(found[place] for place in sorted(found))
    return replace(choice, type="ordered", order=order, period=float(period))


def places_among(used: Sequence[PlannedColumn]) -> list[tuple[PlannedColumn, PlannedColumn]]:
    """Each latitude with its longitude, if that wraps round."""
    pairs = paired([each.column for each in used]) if any(each.period for each in used) else []
    return [(used[a], used[b]) for a, b in pairs if used[b].period]


def circle_of(
    planned: PlannedColumn, others: Sequence[Column], rows: Ints
) -> tuple[float, float, float]:
    """For `Scaler.circle`: cut where rows are fewest or, if they are even, least alike.

    Cut open, it is a number like any other to every method. A ring of rows would pass for groups.
    """
    period, rows = planned.period, rows[:: -(-len(rows) // _ROWS_TO_JUDGE)]
    start = _start(np.asarray(planned.column.numbers), period)
    rows = rows[~planned.column.missing[rows]]
    values = (np.asarray(planned.column.numbers)[rows] - start) % period
    steps = np.unique(values)
    if len(steps) < 2:
        return period, start, start
    # A cut lies midway between two values that occur, and is judged by the rows on either side.
    cuts = (steps + np.append(steps[-1] - period, steps[:-1])) / 2
    widest = np.argsort(cuts - steps, kind="stable")[: _CUTS_TO_TRY // 2]
    cuts = cuts[np.union1d(widest, np.arange(0, len(cuts), -(-len(cuts) // _CUTS_TO_TRY)))]
    offsets = (values - cuts[:, None] + period / 2) % period - period / 2
    nearness = np.exp(-0.5 * (offsets / (period / 16)) ** 2)
    crowding = nearness.sum(axis=1)
    if crowding.min() < crowding.mean() / 2 or not others:
        return period, start + float(cuts[crowding.argmin()]), start
    cells = np.array([np.asarray(each.numbers)[rows] for each in others[:_COLUMNS_TO_JUDGE]]).T
    cells = np.ma.masked_invalid(cells)
    scores = ((cells - cells.mean(axis=0)) / cells.std(axis=0)).filled(0)
    jumps = (((nearness * np.sign(offsets)) @ scores) ** 2).sum(axis=1) / crowding**2
    return period, start + float(cuts[jumps.argmax()]), start


@dataclass(frozen=True, eq=False)
class Wrapped:
    """A latitude and a longitude, laid on the globe."""

    names: tuple[str, ...]
    period: float
    start: float
    """Where the longitudes begin: 0 or -180."""
    center: Floats
    factor: float

    @staticmethod
    def fitted(group: Sequence[PlannedColumn], rows: Ints) -> "Wrapped":
        """Spread as widely, in all, as that many standardised columns."""
        values = [np.asarray(each.column.numbers)[rows] for each in group]
        period, weight = group[-1].period, max(each.weight for each in group)
        points = on_unit_sphere(*values)
        points = points[~np.isnan(points).any(axis=1)]
        center = points.sum(axis=0) / max(len(points), 1)
        spread = float(np.sqrt(((points - center) ** 2).sum() / max(len(points), 1) / len(group)))
        factor = weight / spread if spread > 1e-12 else weight
        start = _start(np.asarray(group[-1].column.numbers), period)
        return Wrapped(tuple(each.name for each in group), period, start, center, factor)

    @property
    def feature_names(self) -> tuple[str, ...]:
        axes = "xyz"[: len(self.center)]
        return tuple(f"{', '.join(self.names)}: {axis}" for axis in axes)

    def apply(self, values: list[Floats]) -> Floats:
        return (on_unit_sphere(*values) - self.center) * self.factor

    def undo(self, name: str, features: Floats) -> Floats:
        points = features / self.factor + self.center
        x, y = points[..., 0], points[..., 1]
        if name != self.names[-1]:
            return np.asarray(np.degrees(np.arctan2(points[..., 2], np.hypot(x, y))))
        return _within(np.arctan2(y, x) * self.period / (2 * np.pi), self.start, self.period)


def _start(values: Floats, period: float) -> float:
    """Months run from 1 to 12, so their circle is cut at a half."""
    if np.nanmin(values) < 0:
        return -period / 2
    return 0.5 if np.nanmin(values) >= 1 and np.nanmax(values) == period else 0.0


def _within(values: Floats, start: float, period: float) -> Floats:
    return np.asarray((np.round(values, 9) - start) % period + start)
