"""A table's columns as a latent class model takes them: numbers, and answers with few levels."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.core.sampling import sample_rows
from covey.spaces.space import Space
from covey.spaces.variables import Variable, array_variables

NUMBER, NOMINAL, ORDINAL, COUNT = range(4)
_MOST_COUNTS = 100  # different values; with more, a count is modelled as an amount
_JUDGED_ROWS = 4_000
_WIDEST_SPAN = 1 << 16


class Scheme(NamedTuple):
    """How each column is modelled. Kept with the result, to read later rows alike."""

    kinds: Ints
    starts: Ints
    """Where each column's levels begin in `levels`, and then their end. A number has none."""
    levels: Floats
    knees: Floats
    """For a number that is logged, the value below which the logarithm is flattened; else 0."""

    def answers(self) -> Ints:
        """The columns that have levels."""
        return np.flatnonzero(self.kinds != NUMBER)


class Measurements(NamedTuple):
    numbers: Floats
    """Rows × number columns, NaN where missing."""
    codes: Ints
    """Rows × `Scheme.answers`: each cell's level, or the number of levels if it is missing."""
    log_slopes: Floats
    """For each row, the log-Jacobian that takes a density back to the file's units."""

    def take(self, rows: Ints) -> "Measurements":
        return Measurements(self.numbers[rows], self.codes[rows], self.log_slopes[rows])


def scheme_of(space: Space) -> Scheme:
    kinds, levels, knees = [], [], []
    for variable, values in _columns(space, slice(None)):
        distinct: Floats = np.empty(0)
        kind, knee = NUMBER, 0.0
        if variable and (variable.kind != "number" or space.traits.categorical):
            distinct = _distinct(values)
            kind = {"ordered": ORDINAL, "count": COUNT}.get(variable.kind, NOMINAL)
            kind = NOMINAL if space.traits.categorical or len(distinct) < 3 else kind
        many = kind == COUNT and len(distinct) > _MOST_COUNTS
        if many or not len(distinct):
            kind, distinct = NUMBER, np.empty(0)
        if variable and variable.logged and kind == NUMBER:
            sizes = np.abs(values[sample_rows(len(values), _JUDGED_ROWS)])
            knee = float(np.quantile(sizes[sizes > 0], 0.05)) if (sizes > 0).any() else 0.0
        kinds.append(kind)
        levels.append(distinct)
        knees.append(knee)
    starts = np.cumsum([0, *map(len, levels)])
    return Scheme(np.array(kinds), starts, np.concatenate(levels), np.array(knees))


def measure(space: Space, scheme: Scheme, rows: slice = slice(None)) -> Measurements:
    count, answers = space.count(rows), len(scheme.answers())
    numbers = np.empty((count, len(scheme.kinds) - answers))
    codes, log_slopes = np.empty((count, answers), np.int32, order="F"), np.zeros(count)
    places = np.cumsum(scheme.kinds == NUMBER), np.cumsum(scheme.kinds != NUMBER)
    for column, (_, values) in enumerate(_columns(space, rows)):
        if scheme.kinds[column] != NUMBER:
            levels = scheme.levels[scheme.starts[column] : scheme.starts[column + 1]]
            codes[:, places[1][column] - 1] = _coded(values, levels, scheme.kinds[column])
            continue
        if knee := scheme.knees[column]:  # like a logarithm, but defined at and below zero
            log_slopes -= np.nan_to_num(np.log(np.hypot(values, knee)))
            values = np.arcsinh(values / knee)
        numbers[:, places[0][column] - 1] = values
    return Measurements(numbers, codes, log_slopes)


def _columns(space: Space, rows: slice) -> Iterator[tuple[Variable | None, Floats]]:
    """Each column's own values. Angles, places and projected rows give their coordinates."""
    variables, traits = space.variables, space.traits
    if variables is None and traits.own_values and space.sparse is None:
        variables = array_variables(space.vectors())
    own = traits.own_values or traits.skips_missing
    if variables is None or not own or not all(each.features for each in variables.used):
        yield from ((None, line) for line in space.vectors()[rows].T.astype(np.float64))
        return
    for variable in variables.used:
        if variable.kind in ("category", "binary") or len(variable.features) == 1:
            yield variable, variables.values(variable, rows)
        else:
            yield from ((None, space.vectors()[rows, at]) for at in variable.features)


def _distinct(values: Floats) -> Floats:
    known = values[~np.isnan(values)]
    if len(known) and np.ptp(known) < _WIDEST_SPAN:
        steps = (known - known.min()).astype(np.int32)
        if (steps + known.min() == known).all():  # counting is several times quicker than sorting
            return np.asarray(np.flatnonzero(np.bincount(steps)) + known.min())
    return np.unique(known)


def _coded(values: Floats, levels: Floats, kind: int) -> Ints:
    """An unseen value goes to the nearest level of a scale, and is missing in a category."""
    if levels[-1] - levels[0] == len(levels) - 1 and (np.diff(levels) == 1).all():
        nearest = np.clip(np.nan_to_num(values - levels[0] + 0.5), 0, len(levels) - 1)
        codes = nearest.astype(np.int32)
    else:
        codes = np.searchsorted((levels[:-1] + levels[1:]) / 2, values).astype(np.int32)
    codes[levels[codes] != values if kind == NOMINAL else np.isnan(values)] = len(levels)
    return np.asarray(codes)
