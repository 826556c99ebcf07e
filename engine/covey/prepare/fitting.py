"""Learning how each column in use is to be scaled and encoded."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.data.table import Column
from covey.prepare.cycles import Wrapped, circle_of, places_among
from covey.prepare.encoding import Category, Encoder
from covey.prepare.prepared import PlannedColumn
from covey.prepare.scaling import Method, Scaler, fit_scaler
from covey.prepare.settings import Preparation
from covey.prepare.summary import is_rating, summarise, summary_of
from covey.prepare.units import has_flags_among, in_one_unit, is_measured
from covey.spaces.metrics import Metric

_DOMINATING = 10
_AS_IT_IS = Scaler()


def fit_encoder(
    used: Sequence[PlannedColumn],
    preparation: Preparation,
    traits: Metric,
    rows: Ints,
    weights: Floats | None,
) -> tuple[Encoder, dict[str, Method]]:
    """The encoder, and how it scales each number column. `weights` are those of `rows`."""
    wraps = traits.norm and traits.scales_columns and preparation.scale != "none"
    groups = places_among(used) if wraps else []
    circular = {each.name for group in groups for each in group}
    numbers = [e for e in used if e.column.type != "category" and e.name not in circular]
    cyclic = [each for each in numbers if each.period and (wraps or traits.skips_missing)]
    plain = [each for each in numbers if each not in cyclic]
    methods = _methods(plain, preparation, traits)
    scalers = {each.name: _scaler(each, methods[each.name], rows, weights) for each in plain}
    for each in cyclic:
        usual: Method = "careful" if preparation.scale == "auto" else preparation.scale
        methods[each.name] = "range" if traits.skips_missing else usual
        circle = circle_of(each, [other.column for other in plain], rows)
        values = Scaler(circle=circle).unrolled(np.asarray(each.column.numbers)[rows])
        scaler = fit_scaler(values, summarise(values), methods[each.name], False, weights)
        scalers[each.name] = replace(scaler, circle=circle)
    scalers = {each.name: scalers[each.name] for each in numbers}

    kept = [each.column for each in numbers if methods[each.name] == "none"]
    series = {each.column for each in numbers if each.step}
    beside_others = len(kept) < len(used) or (
        not traits.centered and not traits.directional and has_flags_among(kept, series)
    )
    if preparation.scale == "auto" and traits.scales_columns and beside_others:
        scalers |= _with_common_spread(scalers, [each for each in kept if is_measured(each)])
    for each in numbers:
        if each.weight != 1 and not traits.skips_missing:
            scalers[each.name] = replace(scalers[each.name], weight=each.weight)
    scalers |= {e.name: e.scaler for e in preparation.columns if e.scaler and e.name in scalers}

    categories = {
        each.name: Category.fitted(each, rows, traits)
        for each in used
        if each.column.type == "category"
    }
    wrapped = tuple(Wrapped.fitted(group, rows) for group in groups)
    return Encoder(scalers, wrapped, categories).sized_for(len(rows)), methods


def _methods(
    numbers: Sequence[PlannedColumn], preparation: Preparation, traits: Metric
) -> dict[str, Method]:
    def for_all(method: Method) -> dict[str, Method]:
        return {each.name: method for each in numbers}

    if not traits.scales_columns:
        return for_all("none")
    if traits.skips_missing:
        return for_all("range")
    if preparation.scale != "auto":
        return for_all(preparation.scale)
    columns = [each.column for each in numbers]
    if traits.pairwise or (preparation.scale_rows != "none" and all(map(is_rating, columns))):
        return for_all("none")
    alike = in_one_unit(columns, {each.column for each in numbers if each.step})
    apart = {each.name for each in columns if each not in alike and is_measured(each)}
    if not apart:
        return for_all("none")
    if traits.directional or traits.centered:
        # These compare a row's columns with each other, so leave them unless one dominates.
        spreads = [summary_of(column).deviation for column in columns]
        if not alike and max(spreads) <= _DOMINATING * min(spreads):
            return for_all("none")
        return for_all("standard" if traits.centered else "spread")
    return {each.name: "none" if each in alike else "careful" for each in columns}


def _scaler(planned: PlannedColumn, method: Method, rows: Ints, weights: Floats | None) -> Scaler:
    if method == "none" and not planned.log:
        return _AS_IT_IS
    column = planned.column
    assert column.numbers is not None
    whole = len(rows) == len(column)
    values = column.numbers if whole else column.numbers[rows]
    summary = summary_of(column) if whole else summarise(values)
    return fit_scaler(values, summary, method, planned.log, weights)


def _with_common_spread(scalers: dict[str, Scaler], columns: list[Column]) -> dict[str, Scaler]:
    """Shrink columns that share a unit all by one factor, to weigh as much as any others do."""
    variances = [
        scalers[each.name].apply(summary_of(each).sketch).var()
        if scalers[each.name].log_offset
        else summary_of(each).deviation ** 2
        for each in columns
    ]
    spread = float(np.sqrt(sum(variances) / max(len(variances), 1))) or 1.0
    return {each.name: replace(scalers[each.name], spread=spread) for each in columns}
