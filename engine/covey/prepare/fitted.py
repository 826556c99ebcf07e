"""A table's preparation as plain data, which repeats it on any rows and learns nothing more."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from covey.core.arrays import Array, Floats, Ints
from covey.core.monitor import Monitor
from covey.data.dataset import Dataset
from covey.prepare.cycles import Wrapped
from covey.prepare.encoding import Columns, Encoder, filled_cells
from covey.prepare.gaps import fill_gaps
from covey.prepare.matching import as_type, matching_columns
from covey.prepare.prepared import PlannedColumn, Prepared
from covey.prepare.projection import Projection
from covey.prepare.scaling import RowScaler
from covey.prepare.settings import ColumnChoice
from covey.prepare.variables import Facts, describing_cells, table_variables
from covey.spaces.dense import DenseSpace
from covey.spaces.geometry import measurable
from covey.spaces.gower import GowerSpace
from covey.spaces.metrics import traits_of
from covey.spaces.pairwise import space_of_rows
from covey.spaces.space import Mixed, Space


@dataclass(frozen=True, eq=False)
class Encoded:
    """Some of a table's rows at each stage that a space needs."""

    features: Floats
    """With gaps filled."""
    codes: Ints
    points: Floats
    """After any projections."""
    gower_cells: Floats | None

    def take(self, rows: Ints) -> "Encoded":
        return self._mapped({id(each): each[rows] for each in self._arrays()})

    def followed_by(self, others: "Encoded") -> "Encoded":
        pairs = zip(self._arrays(), others._arrays(), strict=True)
        return self._mapped({id(pair[0]): np.concatenate(pair) for pair in pairs})

    def _arrays(self) -> list[Array]:
        """Each once: `points` are often the features themselves."""
        return list({id(each): each for each in vars(self).values() if each is not None}.values())

    def _mapped(self, arrays: dict[int, Array]) -> "Encoded":
        held = vars(self).items()
        return replace(self, **{name: arrays[id(each)] for name, each in held if each is not None})


@dataclass(frozen=True, eq=False)
class FittedTable:
    choices: tuple[ColumnChoice, ...]
    """For each column in use."""
    metric: str
    encoder: Encoder
    fewest_cells: int
    donors: Floats
    row_scaler: RowScaler | None = None
    projections: tuple[Projection, ...] = ()
    landmarks: Floats | None = None
    """Under a distance that has no coordinates: the rows that give it some."""
    facts: Facts | None = None
    """None where the features no longer stand for the columns' own values."""

    def restore(
        self,
        dataset: Dataset,
        plan: tuple[PlannedColumn, ...],
        rows: Ints,
        stored: Mapping[str, Array],
        monitor: Monitor,
    ) -> Prepared:
        if self.donors.shape[1:] != (self.encoder.width,):
            raise ValueError("the donors do not fit the features")
        columns = {each.name: each.column for each in plan}
        used = {
            each.name: as_type(columns[each.name], each.type or "number") for each in self.choices
        }
        filled = filled_cells(list(used.values()))[rows]
        return self.prepared(
            plan, self._encoded(used, rows, filled, monitor), (columns | used, rows)
        )

    def prepared(
        self, plan: tuple[PlannedColumn, ...], ready: Encoded, own: tuple[Columns, Ints]
    ) -> Prepared:
        """`own` is the table that `ready` came from, and which rows of it."""
        traits, used = traits_of(self.metric), {each.name for each in self.choices}
        names = self.projections[-1].names if self.projections else self.encoder.feature_names
        return Prepared(
            space=self.space(ready, [own]),
            rows=own[1],
            plan=plan,
            columns=tuple(each.name for each in plan if each.name in used),
            feature_names=("x", "y", "z") if traits.on_globe else () if traits.pairwise else names,
            in_file_units={} if self.reworks or traits.directional else self._file_units(own[0]),
            extend=partial(self.extend, ready, own),
            fitted=self,
        )

    @property
    def reworks(self) -> bool:
        """Whether features no longer stand for the columns' own values."""
        traits = traits_of(self.metric)
        return bool(self.row_scaler or traits.pairwise or traits.shares or traits.ranks)

    def encoded(self, dataset: Dataset, monitor: Monitor) -> tuple[Encoded, Columns, Ints]:
        columns = matching_columns(dataset, self.choices)
        filled = filled_cells(list(columns.values()))
        rows = np.flatnonzero(filled >= self.fewest_cells)
        encoded = self._encoded(columns, rows, filled[rows], monitor)
        placed = np.flatnonzero(measurable(encoded.points, self.metric))
        if len(placed) < len(rows):
            encoded, rows = encoded.take(placed), rows[placed]
        return encoded, columns | describing_cells(self.facts, dataset.table), rows

    def _encoded(self, columns: Columns, rows: Ints, filled: Ints, monitor: Monitor) -> Encoded:
        features, codes = self.encoder.encode(columns, rows, monitor)
        encoded = self.completed(features, codes, np.flatnonzero(filled < len(columns)), monitor)
        for step in self.projections:
            encoded = replace(encoded, points=step.apply(encoded.points))
        return encoded

    def completed(self, features: Floats, codes: Ints, gappy: Ints, monitor: Monitor) -> Encoded:
        """Fill the gaps in place, after setting aside what Gower's distance needs of them."""
        traits, gower_cells = traits_of(self.metric), None
        if traits.skips_missing:
            levels = np.where(codes < 0, np.nan, codes)
            gower_cells = np.hstack((features[:, : self.encoder.continuous], levels))
        if traits.presence:
            features[gappy] = np.nan_to_num(features[gappy])
        elif traits.pairwise and traits.centered:  # rows may be in different units
            some = features[gappy]
            features[gappy] = np.where(np.isnan(some), np.nanmean(some, axis=1)[:, None], some)
        elif len(gappy):
            fill_gaps(features, gappy, self.donors, monitor)
        if self.row_scaler:
            self.row_scaler.apply(features)
        return Encoded(features, codes, features, gower_cells)

    def space(self, rows: Encoded, parts: list[tuple[Columns, Ints]]) -> Space:
        """`parts` are the tables that the rows came from, and which rows of each."""
        traits, encoder = traits_of(self.metric), self.encoder
        numbers = rows.features[:, : encoder.continuous]
        code_weights = np.array([each.weight for each in encoder.categories.values()])
        space: Space
        if rows.gower_cells is not None:
            weights = {each.name: each.weight for each in self.choices}
            ordered = [weights[name] for name in (*encoder.numbers, *encoder.categories)]
            is_category = np.arange(len(ordered)) >= encoder.continuous
            space = GowerSpace(rows.gower_cells, is_category, np.array(ordered), rows.points)
        elif traits.categorical and not traits.presence and len(code_weights):
            space = DenseSpace(np.hstack((numbers, rows.codes)), self.metric)
            space = space.having(coordinates=rows.points)
        elif traits.whitens:
            space = DenseSpace(rows.points, self.metric, embedded=True)
        else:
            space = space_of_rows(rows.points, self.metric, self.landmarks)
        if len(code_weights) and not self.projections:
            scaled = np.ascontiguousarray(numbers, np.float64)
            space = space.having(mixed=Mixed(scaled, rows.codes, code_weights))
        if self.facts:
            variables = table_variables(self.facts, encoder, bool(self.projections), parts)
            return space.having(variables=variables)
        return space

    def extend(
        self, old: Encoded, own: tuple[Columns, Ints], dataset: Dataset, monitor: Monitor
    ) -> tuple[Space, Ints]:
        new, columns, rows = self.encoded(dataset, monitor)
        return self.space(old.followed_by(new), [own, (columns, rows)]), rows

    def _file_units(self, columns: Columns) -> dict[str, Callable[[Floats], Floats]]:
        encoder = self.encoder
        if traits_of(self.metric).on_globe:
            longitudes = np.asarray(columns[self.choices[-1].name].numbers)
            start = -180.0 if np.nanmax(longitudes) <= 180 else 0.0
            globe = Wrapped(tuple(encoder.numbers), 360.0, start, np.zeros(3), 1.0)
            return {name: partial(globe.undo, name) for name in globe.names}
        starts, at = {name: at for at, name in enumerate(encoder.numbers)}, len(encoder.numbers)
        for each in encoder.wrapped:
            starts |= dict.fromkeys(each.names, at)
            at += len(each.center)
        return {name: partial(self.in_file_units, name, start) for name, start in starts.items()}

    def in_file_units(self, name: str, start: int, points: Floats) -> Floats:
        """A column's own values, from points in which its features begin at `start`."""
        for step in reversed(self.projections):
            points = step.undo(points)
        if scaler := self.encoder.numbers.get(name):
            return scaler.undo(points[..., start])
        wrapped = next(each for each in self.encoder.wrapped if name in each.names)
        return wrapped.undo(name, points[..., start : start + len(wrapped.center)])
