"""From a table's columns to a space, in a way that can be repeated on new rows."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from covey.core.arrays import Array, Floats, Ints
from covey.core.errors import CoveyError
from covey.core.monitor import Monitor
from covey.data.dataset import Dataset
from covey.data.names import words_in
from covey.data.table import Column
from covey.prepare import account, names
from covey.prepare.encoding import Encoder, fit_encoder, has_values, with_common_spread
from covey.prepare.gaps import choose_donors, fill_gaps, rows_with_gaps
from covey.prepare.labels import known_labels
from covey.prepare.matching import matching_columns
from covey.prepare.planning import as_type
from covey.prepare.prepared import PlannedColumn, Prepared
from covey.prepare.projection import Projection, fit_projections
from covey.prepare.scaling import Method
from covey.prepare.settings import Preparation
from covey.prepare.summary import summary_of
from covey.prepare.units import has_flags_among, share_a_unit
from covey.prepare.variables import followed_by_new, table_variables
from covey.spaces.dense import DenseSpace
from covey.spaces.from_array import require_directions
from covey.spaces.geometry import measurable
from covey.spaces.gower import GowerSpace
from covey.spaces.metrics import traits_of
from covey.spaces.pairwise import space_of_rows
from covey.spaces.space import Mixed, Space
from covey.spaces.variables import Variables


@dataclass(frozen=True, eq=False)
class _Rows:
    """Some of a table's rows at each stage that a space needs."""

    features: Floats
    """Encoded, with gaps filled."""
    codes: Ints
    points: Floats
    """After any projections."""
    gower_cells: Floats | None

    def take(self, rows: Ints) -> "_Rows":
        return replace(self, **{name: values[rows] for name, values in self._held().items()})

    def followed_by(self, others: "_Rows") -> "_Rows":
        mine, theirs = self._held(), others._held()
        return replace(self, **{name: np.concatenate((mine[name], theirs[name])) for name in mine})

    def _held(self) -> dict[str, Array]:
        return {name: values for name, values in vars(self).items() if values is not None}


@dataclass(frozen=True, eq=False)
class _Fitted:
    used: list[PlannedColumn]
    metric: str
    encoder: Encoder
    donors: Floats
    projections: list[Projection]

    def space(self, rows: _Rows) -> Space:
        numbers = len(self.encoder.numbers)
        code_weights = np.array([each.weight for each in self.encoder.categories.values()])
        space: Space
        if rows.gower_cells is not None:
            weights = {each.name: each.weight for each in self.used}
            ordered = [weights[name] for name in (*self.encoder.numbers, *self.encoder.categories)]
            is_category = np.arange(len(ordered)) >= numbers
            space = GowerSpace(rows.gower_cells, is_category, np.array(ordered), rows.points)
        elif self.metric == "hamming" and len(code_weights):
            space = DenseSpace(np.hstack((rows.features[:, :numbers], rows.codes)), "hamming")
            space = space.having(coordinates=rows.points)
        elif traits_of(self.metric).whitens:
            space = DenseSpace(rows.points, self.metric, embedded=True)
        else:
            space = space_of_rows(rows.points, self.metric)
        if len(code_weights) and not self.projections:
            scaled = np.ascontiguousarray(rows.features[:, :numbers])
            return space.having(mixed=Mixed(scaled, rows.codes, code_weights))
        return space

    def in_file_units(self, index: int, name: str, points: Floats) -> Floats:
        for step in reversed(self.projections):
            points = step.undo(points)
        return self.encoder.numbers[name].undo(points[..., index])

    def extend(
        self, old: _Rows, variables: Variables, dataset: Dataset, monitor: Monitor
    ) -> tuple[Space, Ints]:
        columns = matching_columns(dataset, self.used)
        rows = np.flatnonzero(has_values(list(columns.values())))
        features = self.encoder.features(columns, rows, monitor)
        new = _completed(features, self.encoder, columns, rows, self.metric, self.donors, monitor)
        for step in self.projections:
            new = replace(new, points=step.apply(new.points))
        placed = np.flatnonzero(measurable(new.points, self.metric))
        space, rows = self.space(old.followed_by(new.take(placed))), rows[placed]
        return space.having(variables=followed_by_new(variables, self.encoder, columns, rows)), rows


def prepare_table(
    plan: tuple[PlannedColumn, ...],
    preparation: Preparation,
    rows: Ints,
    row_weights: Floats | None,
    monitor: Monitor,
) -> Prepared:
    """`row_weights` covers the whole table. `preparation.metric` None means Euclidean."""
    metric = preparation.metric or "euclidean"
    used = _columns_in_use(plan, preparation, metric)
    columns = {each.name: each.column for each in used}
    filled = has_values(list(columns.values()))[rows]
    rows = rows[filled]
    if len(rows) < 2:
        raise CoveyError("Fewer than two rows have values in the chosen columns.")

    numbers = [column for column in columns.values() if column.type != "category"]
    method = _scaling_method(preparation, metric, numbers)
    encoder = fit_encoder(
        used, rows, method, metric, None if row_weights is None else row_weights[rows]
    )
    mixed = len(numbers) < len(used) or (
        not traits_of(metric).directional and has_flags_among(numbers)
    )
    left_unscaled = method == "none" and traits_of(metric).scales_columns
    if preparation.scale == "auto" and left_unscaled and mixed:
        encoder = with_common_spread(encoder, columns)
    saved = {each.name: each.scaler for each in preparation.columns if each.scaler}
    encoder = replace(encoder, numbers=encoder.numbers | saved)

    features = encoder.features(columns, rows, monitor.part(0, 0.6))
    gappy = rows_with_gaps(features)
    donors = choose_donors(features, gappy)
    ready = _completed(features, encoder, columns, rows, metric, donors, monitor.part(0.6, 1))
    known = known_labels(plan, rows)
    steps, points = fit_projections(features, encoder.feature_names, preparation, metric, known)
    ready = replace(ready, points=points)
    pointed = measurable(points, metric)
    require_directions(pointed, metric)
    if not pointed.all():
        ready, rows = ready.take(np.flatnonzero(pointed)), rows[pointed]

    fitted = _Fitted(used, metric, encoder, donors, steps)
    units: dict[str, Callable[[Floats], Floats]] = {
        name: partial(fitted.in_file_units, index, name)
        for index, name in enumerate(encoder.numbers)
    }
    if traits_of(metric).on_globe:
        units = dict(zip(encoder.numbers, (_latitudes, _longitudes), strict=False))
    feature_names = steps[-1].names if steps else encoder.feature_names
    variables = table_variables(plan, columns, encoder, preparation, rows)
    return Prepared(
        space=fitted.space(ready).having(variables=variables),
        rows=rows,
        plan=plan,
        columns=tuple(each.name for each in plan if each.name in columns),
        feature_names=("x", "y", "z") if traits_of(metric).on_globe else feature_names,
        description=account.description(used, encoder, method, steps, metric, len(gappy) > 0),
        notices=(
            *account.column_notices(plan, used, encoder),
            *account.row_notices(
                used,
                rows,
                metric,
                int((~filled).sum()),
                len(gappy),
                int((~pointed).sum()),
            ),
        ),
        in_file_units={} if traits_of(metric).directional else units,
        scalers=encoder.numbers,
        extend=partial(fitted.extend, ready, variables),
    )


def _columns_in_use(
    plan: tuple[PlannedColumn, ...], preparation: Preparation, metric: str
) -> list[PlannedColumn]:
    if (traits_of(metric).skips_missing or not traits_of(metric).scales_columns) and (
        preparation.components or preparation.learn != "none"
    ):
        raise CoveyError(
            f"{metric.capitalize()} distance works on the columns as they are. Choose another "
            "distance, or turn off principal components and learning from labels."
        )
    used = [
        replace(each, column=as_type(each.column, "category"))
        if each.column.type in ("text", "identifier")
        else each
        for each in plan
        if each.role == "use" and each.weight > 0 and not each.column.missing.all()
    ]
    if not used:
        raise CoveyError(account.nothing_to_use(plan))
    if not traits_of(metric).scales_columns:
        used = [replace(each, log=False, weight=1.0) for each in used]
    if traits_of(metric).on_globe:
        used.sort(key=lambda each: not names.LONGITUDES.isdisjoint(words_in(each.name)))
    return used


def _scaling_method(preparation: Preparation, metric: str, numbers: list[Column]) -> Method:
    if not traits_of(metric).scales_columns:
        return "none"
    if traits_of(metric).skips_missing:
        return "range"
    if preparation.scale != "auto":
        return preparation.scale
    if share_a_unit(numbers):
        return "none"
    if not traits_of(metric).directional:
        return "careful"
    # These compare a row's columns with each other, so they are left alone unless one dominates.
    spreads = [summary_of(column).deviation for column in numbers]
    if max(spreads) <= 10 * min(spreads):
        return "none"
    return "standard" if traits_of(metric).centered else "spread"


def _completed(
    features: Floats,
    encoder: Encoder,
    columns: dict[str, Column],
    rows: Ints,
    metric: str,
    donors: Floats,
    monitor: Monitor,
) -> _Rows:
    """Fill the gaps in `features`, after setting aside what Gower's distance needs of them."""
    codes = encoder.codes(columns, rows)
    gower_cells = None
    if traits_of(metric).skips_missing:
        levels = np.where(codes < 0, np.nan, codes)
        gower_cells = np.hstack((features[:, : len(encoder.numbers)], levels))
    gappy = rows_with_gaps(features)
    if traits_of(metric).presence:
        features[gappy] = np.nan_to_num(features[gappy])
    elif len(gappy):
        fill_gaps(features, gappy, donors, monitor)
    return _Rows(features, codes, features, gower_cells)


def _latitudes(points: Floats) -> Floats:
    return np.asarray(
        np.degrees(np.arctan2(points[..., 2], np.hypot(points[..., 0], points[..., 1])))
    )


def _longitudes(points: Floats) -> Floats:
    return np.asarray(np.degrees(np.arctan2(points[..., 1], points[..., 0])))
