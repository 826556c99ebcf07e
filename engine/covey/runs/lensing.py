"""A run's rows under the preparation that Find groups chose, so that every view agrees with it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.core.lens import Lens
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.core.wording import paragraph
from covey.data.dataset import Dataset
from covey.prepare.prepared import Prepared
from covey.spaces.dense import DenseSpace
from covey.spaces.space import Space


def through(prepared: Prepared, lens: Lens | None) -> Prepared:
    if lens is None or prepared.plain is not None:
        return prepared
    from covey.auto.lenses import LENSES

    plan = {each.name: each for each in prepared.plan}
    names = [*prepared.feature_names]
    for each in lens.added:
        levels = dict(enumerate(plan[each.name].column.levels))
        names += [f"{each.name}: {levels.get(code, '')}" for code in range(len(each.shares))]
    kept = tuple(names[place] for place in lens.features)
    used = {*prepared.columns, *(each.name for each in lens.added)}
    units = {
        name: partial(_in_file_units, prepared, lens, place, prepared.in_file_units[name])
        for place, name in enumerate(kept)
        if name in prepared.in_file_units and lens.flattened is None
    }
    return replace(
        prepared,
        space=_space_through(prepared.space, lens),
        columns=tuple(name for name in plan if name in used),
        feature_names=kept,
        description=paragraph(
            prepared.description,
            tr("Find groups then prepared the columns anew."),
            LENSES[lens.name].sentence,
        ),
        in_file_units=units,
        extend=prepared.extend and partial(_extended, prepared.extend, lens),
        plain=prepared,
    )


def plain(prepared: Prepared) -> Prepared:
    """As the user's settings alone prepare it, with any later change to titles or labels."""
    if (before := prepared.plain) is None:
        return prepared
    if before.plan is prepared.plan:
        return before
    space = before.space.having(known=prepared.space.known)
    return replace(before, plan=prepared.plan, space=space)


def _space_through(space: Space, lens: Lens) -> Space:
    from covey.auto.table_sample import seen_through

    return DenseSpace(seen_through(space, lens)).having(weights=space.weights, known=space.known)


def _extended(
    extend: Callable[[Dataset, Monitor], tuple[Space, Ints]],
    lens: Lens,
    dataset: Dataset,
    monitor: Monitor,
) -> tuple[Space, Ints]:
    space, rows = extend(dataset, monitor)
    return _space_through(space, lens), rows


def _in_file_units(
    before: Prepared, lens: Lens, place: int, undo: Callable[[Floats], Floats], points: Floats
) -> Floats:
    """`undo` reads only its own column of the points that it is given."""
    values = lens.undo(points, place)[..., None]
    return undo(np.broadcast_to(values, (*points.shape[:-1], len(before.feature_names))))
