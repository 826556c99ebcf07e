"""Putting a bare array's columns on a common footing, when one of them would decide everything."""

import numpy as np

from covey.core.monitor import active_monitor
from covey.core.notice import Notice
from covey.core.sampling import sample_rows
from covey.spaces.dense import DenseSpace
from covey.spaces.space import Space

_JUDGED_ROWS = 20_000
_UNEQUAL = 10
_ROUNDING = 1e-12
_LONG_TAIL = 2.0
_GEOMETRIC = 3


def rescaled(space: Space) -> tuple[Space, tuple[Notice, ...]]:
    """Columns of like spread are left alone: their geometry probably means something."""
    if not space.rescalable:
        return space, ()
    points = space.vectors()
    sample = points[sample_rows(len(points), _JUDGED_ROWS)].astype(np.float64)
    offsets = sample - sample[0]
    offsets -= offsets.mean(axis=0)
    spreads = offsets.std(axis=0)
    varied = np.flatnonzero(spreads > _ROUNDING * np.abs(sample[0]))
    if len(varied) < 2:
        return space, ()
    skews = ((offsets[:, varied] / spreads[varied]) ** 3).mean(axis=0)
    amounts = len(varied) > _GEOMETRIC and sample.min() >= 0 and np.median(skews) > _LONG_TAIL
    if spreads.max() <= _UNEQUAL * spreads[varied].min() and not amounts:
        return space, ()
    from covey.prepare.scaling import fit_scaler, is_skewed
    from covey.prepare.summary import summarise

    scaled = np.empty((len(points), len(varied)))
    for place, column in enumerate(varied):
        active_monitor().check()
        summary = summarise(sample[:, column])
        log = bool(amounts) and is_skewed(summary)
        scaler = fit_scaler(sample[:, column], summary, "careful", log, None)
        scaled[:, place] = scaler.apply(points[:, column].astype(np.float64))
    done = "standardised, the skewed ones as logarithms" if amounts else "standardised"
    notice = Notice(f"The columns were {done}, so that none decides the groups alone.")
    return DenseSpace(scaled).having(weights=space.weights), (notice,)
