"""Clusters of series, described as curves: “peaks at 19:00”, “falls after 1990”."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from covey.core.arrays import Floats
from covey.core.messages import tr, trc
from covey.prepare.series import Series
from covey.profiles.measures import decimals_of, figure
from covey.profiles.membership import Membership

_MOST_CELLS = 5_000_000
_FLAT = 0.12
"""Of the widest swing among the clusters' curves."""
_PROMINENT = 0.3
"""Of the curve's own swing."""
_NOTABLE = 0.4
_LONG, _ROUGH = 200, 0.25
"""So many columns whose means jump this much are only numbered, as genes are."""


class CurveWords(NamedTuple):
    phrases: list[str]
    sentence: str
    figures: str
    """A name for when the phrases fit another cluster as well."""


def described_curves(series: Series, membership: Membership, by_shape: bool) -> list[CurveWords]:
    """One for each cluster, or none if they are no curves."""
    some = membership.sample[:: len(membership.sample) * len(series.columns) // _MOST_CELLS + 1]
    rows = membership.rows[some]
    values = np.array([np.asarray(each.column.numbers)[rows] for each in series.columns])
    known = np.maximum((~np.isnan(values)).sum(axis=0), 1)
    levels = np.nansum(values, axis=0) / known
    spreads = np.sqrt(np.nansum((values - levels) ** 2, axis=0) / known)
    shapes = (values - levels) / np.where(spreads > 0, spreads, 1) if by_shape else values
    means, curves = (
        np.array([membership.moments(line, some).means for line in each]).T
        for each in (values, shapes)
    )
    heights = membership.moments(np.argsort(np.argsort(levels)).astype(float), some).effects
    steps = np.nan_to_num(np.diff(curves)) ** 2
    if curves.shape[1] > _LONG and steps.mean() > _ROUGH * np.nanvar(curves, axis=1).mean():
        return []
    curves = np.array([_smoothed(each) for each in curves])
    widest = np.ptp(curves, axis=1).max()
    found = []
    for label, curve in enumerate(curves):
        flat = np.ptp(curve) <= min(_FLAT * widest, np.inf if by_shape else abs(curve.mean()) / 2)
        phrases = [trc("curve", "flat")] if flat else list(_shape(curve, series))
        words = _in_figures(means[label], series, phrases[0])
        if not by_shape and np.abs(heights).max() >= _NOTABLE:
            misleads = heights[label] < 0 and curve.max() == curves.max()  # low, with the top peak
            phrases = phrases[:1] if misleads else [_level(heights, label), *phrases]
        found.append(CurveWords(phrases, *words))
    return found


def _shape(curve: Floats, series: Series) -> Iterator[str]:
    """The most telling first."""
    from scipy.signal import find_peaks

    when, swing = series.labels, np.ptp(curve)
    daily = ":" in when[0]
    peaks, dips = (
        (found := find_peaks(each, prominence=_PROMINENT * swing))[0][
            np.argsort(-found[1]["prominences"])
        ]
        for each in (curve, -curve)
    )
    top, bottom = int(curve.argmax()), int(curve.argmin())
    if len(peaks) == 2 and top in peaks:
        first, second = sorted(peaks)
        yield tr("peaks at {first} and {second}", first=when[first], second=when[second])
    elif daily or top in peaks:
        year = when[top].isdigit() and 1500 < int(when[top]) < 2200
        yield (tr("peaks in {time}") if year else tr("peaks at {time}")).format(time=when[top])
    elif bottom in dips and abs(curve[-1] - curve[0]) < 0.6 * swing:
        yield tr("dips around {time}", time=when[bottom])
        return
    else:
        yield _trend(curve, series)
        crossed = (curve - (curve[0] + curve[-1]) / 2) * np.sign(curve[-1] - curve[0]) >= 0
        yield tr("half-way by {time}", time=when[int(crossed.argmax())])
        return
    yield tr("lowest at {time}", time=when[bottom])


def _trend(curve: Floats, series: Series) -> str:
    """By the best fit of two straight lines that meet."""
    x = (series.positions - series.positions[0]) / np.ptp(series.positions)
    knees = np.unique(np.linspace(1, len(x) - 2, 100).round().astype(np.int64))
    designs = (
        np.c_[np.ones(len(x)), np.minimum(x - x[at], 0), np.maximum(x - x[at], 0)] for at in knees
    )
    fits = [(each, np.linalg.lstsq(each, curve)[0]) for each in designs]
    best = int(np.argmin([((design @ fit - curve) ** 2).sum() for design, fit in fits]))
    (_, before, after), time = fits[best][1], series.labels[knees[best]]
    way = 1 if curve[-1] > curve[0] else -1
    if way * before < 0.3 * way * after:
        form = tr("rises after {time}") if way > 0 else tr("falls after {time}")
    elif way * after < 0.3 * way * before:
        form = tr("rises until {time}") if way > 0 else tr("falls until {time}")
    else:
        form = tr("rises steadily") if way > 0 else tr("falls steadily")
    return form.format(time=time)


def _level(heights: Floats, label: int) -> str:
    side = np.sign(heights[label])
    if abs(heights[label]) < _NOTABLE:
        return trc("curve", "middling")
    extreme = (side * heights >= _NOTABLE).sum() > 1 and (side * heights).argmax() == label
    if side > 0:
        return trc("curve", "highest") if extreme else trc("curve", "high")
    return trc("curve", "lowest") if extreme else trc("curve", "low")


def _in_figures(means: Floats, series: Series, shape: str) -> tuple[str, str]:
    """A sentence, and a name."""
    if np.isnan(means).all():
        return "", shape
    top, bottom = int(np.nanargmax(means)), int(np.nanargmin(means))
    column = series.columns[top].column
    low, high = (figure(column, means[at], decimals_of(column)) for at in (bottom, top))
    sentence = tr(
        "The mean curve is highest at {top} ({high}) and lowest at {bottom} ({low}).",
        top=series.labels[top],
        high=high,
        bottom=series.labels[bottom],
        low=low,
    )
    return sentence, tr("{shape}, between {low} and {high}", shape=shape, low=low, high=high)


def _smoothed(curve: Floats) -> Floats:
    """With its gaps bridged; a long curve loses its jitter."""
    known = np.flatnonzero(~np.isnan(curve))
    if not len(known):
        return np.zeros(len(curve))
    curve, reach = np.interp(np.arange(len(curve)), known, curve[known]), len(curve) // 50
    window = np.bartlett(2 * reach + 3)[1:-1]
    return np.convolve(np.pad(curve, reach, "edge"), window / window.sum(), "valid")
