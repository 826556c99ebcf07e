"""From a table's columns to a space, in a way that can be repeated on new rows."""

from dataclasses import replace
from math import ceil

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.prepare import account, names, notices
from covey.prepare.distances import metric_for
from covey.prepare.encoding import filled_cells
from covey.prepare.fitted import FittedTable
from covey.prepare.fitting import fit_encoder
from covey.prepare.gaps import choose_donors
from covey.prepare.labels import known_labels
from covey.prepare.matching import as_type
from covey.prepare.odd_rows import odd_row_notices
from covey.prepare.prepared import PlannedColumn, Prepared
from covey.prepare.projection import fit_projections
from covey.prepare.scaling import RowScaler
from covey.prepare.series import series_of
from covey.prepare.settings import Preparation
from covey.prepare.variables import Facts
from covey.spaces.from_array import require_directions
from covey.spaces.geometry import measurable
from covey.spaces.metrics import Metric, traits_of
from covey.spaces.pairwise import landmarks_among

_GAPS_ALWAYS_ALLOWED = 2


def prepare_table(
    plan: tuple[PlannedColumn, ...],
    preparation: Preparation,
    rows: Ints,
    row_weights: Floats | None,
    monitor: Monitor,
) -> Prepared:
    """`row_weights` covers the whole table."""
    metric = metric_for([each for each in plan if each.role == "use"], preparation)
    traits = traits_of(metric)
    used = _columns_in_use(plan, preparation, traits)
    columns = {each.name: each.column for each in used}
    filled = filled_cells(list(columns.values()))[rows]
    fewest = 1 if traits.presence else _fewest_cells(filled, preparation.least_filled)
    unplaced = notices.Unplaced(
        int((filled == 0).sum()), int(((filled > 0) & (filled < fewest)).sum())
    )
    rows, filled = rows[filled >= fewest], filled[filled >= fewest]
    if len(rows) < 2:
        raise CoveyError(tr("Fewer than two rows have values in the chosen columns."))

    weights = None if row_weights is None else row_weights[rows]
    encoder, methods = fit_encoder(used, preparation, traits, rows, weights)
    features, codes = encoder.encode(columns, rows, monitor.part(0, 0.6))
    gappy = np.flatnonzero(filled < len(used))
    fitted = FittedTable(
        choices=tuple(each.choice for each in used),
        metric=metric,
        encoder=encoder,
        fewest_cells=fewest,
        donors=choose_donors(features, gappy),
        row_scaler=_row_scaler(used, list(encoder.numbers), preparation),
    )
    ready = fitted.completed(features, codes, gappy, monitor.part(0.6, 1))
    known = known_labels(plan, rows)
    steps, points = fit_projections(features, encoder.feature_names, preparation, metric, known)
    ready = replace(ready, points=points)
    pointed = measurable(points, metric)
    require_directions(pointed, metric)
    if not pointed.all():
        ready, rows = ready.take(np.flatnonzero(pointed)), rows[pointed]
        unplaced = unplaced._replace(aimless=int((~pointed).sum()))

    fitted = replace(fitted, projections=tuple(steps))
    if traits.pairwise:
        fitted = replace(fitted, landmarks=landmarks_among(ready.points, metric))
    if not (fitted.reworks or traits.on_globe):
        numbers = [columns[name] for name in encoder.numbers]
        fitted = replace(fitted, facts=Facts.of(plan, numbers, preparation))
    own = ({each.name: each.column for each in plan} | columns, rows)
    return replace(
        fitted.prepared(plan, ready, own),
        description=account.description(used, fitted, methods, len(gappy) > 0),
        notices=(
            *notices.column_notices(plan, used, fitted, preparation),
            *notices.row_notices(used, rows, traits, unplaced, len(gappy)),
            *odd_row_notices(plan, rows),
        ),
    )


def _columns_in_use(
    plan: tuple[PlannedColumn, ...], preparation: Preparation, traits: Metric
) -> list[PlannedColumn]:
    as_they_are = traits.skips_missing or traits.warps or not traits.scales_columns
    rescaled = preparation.scale_rows != "none" and not traits.warps
    if as_they_are and (preparation.components or preparation.learn != "none" or rescaled):
        message = tr(
            "{distance} distance works on the columns as they are. Choose another distance, or "
            "turn off principal components, scaling each row and learning from labels.",
            distance=traits.title,
        )
        raise CoveyError(message)
    used = [
        replace(each, column=as_type(each.column, "category"))
        if each.column.type in ("text", "identifier")
        else each
        for each in plan
        if each.role == "use" and each.weight > 0 and not each.column.missing.all()
    ]
    if not used:
        raise CoveyError(account.nothing_to_use(plan))
    if not traits.scales_columns:
        used = [replace(each, log=False, weight=1.0) for each in used]
    if traits.on_globe:
        used.sort(key=lambda each: not names.LONGITUDES.isdisjoint(names.words(each.name)))
    if traits.warps:
        series = series_of(used)
        return (
            list(series.columns)
            if series
            else [e for e in used if e.column.type != "category"] or used
        )
    return used


def _fewest_cells(filled: Ints, share: float) -> int:
    """Of what a full row has here: where nobody is asked everything, that is not every column."""
    full = int(np.quantile(filled[filled > 0], 0.9)) if filled.any() else 0
    return max(1, min(ceil(share * full), full if share > 0.5 else full - _GAPS_ALWAYS_ALLOWED))


def _row_scaler(
    used: list[PlannedColumn], numbers: list[str], preparation: Preparation
) -> RowScaler | None:
    if preparation.scale_rows == "none":
        return None
    series = series_of(used)
    chosen = {each.name for each in series.columns} if series else set(numbers)
    features = np.flatnonzero([name in chosen for name in numbers])
    if len(features) < 2:
        raise CoveyError(tr("To centre or standardise each row, use two number columns or more."))
    return RowScaler(features, preparation.scale_rows == "standard")
