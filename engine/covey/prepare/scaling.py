"""Putting one number column on a common footing with the others, and back again."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.prepare.summary import Summary, skewness, summarise

Method = Literal["none", "standard", "careful", "spread", "robust", "range"]
"""`careful` standardises and pulls in far-out values; `spread` divides without centring."""

FAR_OUT = 5.0
"""Standard deviations."""

_FEWEST_TO_JUDGE = 30
_STRONG_SKEW = 1.5
_NORMAL_QUARTILE_SPAN = 1.349


@dataclass(frozen=True)
class Scaler:
    center: float = 0.0
    spread: float = 1.0
    weight: float = 1.0
    log_offset: float | None = None
    """If set, values first become log(1 + |x| / offset), keeping their sign."""
    pulls_in: bool = False
    circle: tuple[float, float, float] | None = None
    """If values wrap round: the period, where the circle is cut open, and where values start."""

    def unrolled(self, values: Floats) -> Floats:
        """Cut at 18:00, 23:00 stays 23 and 1:00 becomes 25."""
        if self.circle is None:
            return values
        period, cut, _ = self.circle
        return np.asarray((values - cut) % period + cut)

    def apply(self, values: Floats) -> Floats:
        scaled = _logged(self.unrolled(values), self.log_offset) - self.center
        if self.spread != 1:
            scaled /= self.spread
        if self.pulls_in:
            far = np.abs(scaled) > FAR_OUT
            scaled[far] = np.copysign(
                FAR_OUT + np.log1p(np.abs(scaled[far]) - FAR_OUT), scaled[far]
            )
        if self.weight != 1:
            scaled *= self.weight
        return scaled

    def undo(self, scaled: Floats) -> Floats:
        values: Floats = np.asarray(scaled, np.float64) / self.weight
        if self.pulls_in:
            excess = np.maximum(np.abs(values) - FAR_OUT, 0)
            values = values + np.copysign(np.expm1(excess) - excess, values)
        values = values * self.spread + self.center
        if self.circle:
            period, _, start = self.circle
            return np.asarray((np.round(values, 9) - start) % period + start)
        if self.log_offset is None:
            return values
        return np.asarray(np.copysign(np.expm1(np.abs(values)) * self.log_offset, values))


@dataclass(frozen=True, eq=False)
class RowScaler:
    """Takes away each row's own level, and perhaps its spread."""

    features: Ints
    divides: bool

    def apply(self, rows: Floats) -> None:
        """In place. A flat row becomes all zero."""
        values = rows[:, self.features]
        sizes = np.abs(values).max(axis=1, keepdims=True)
        values -= values.mean(axis=1, keepdims=True)
        if self.divides:
            spreads = values.std(axis=1, keepdims=True)
            values /= np.where(spreads > 1e-12 * sizes, spreads, np.inf)
        rows[:, self.features] = values


def is_skewed(summary: Summary, least: float = _STRONG_SKEW) -> bool:
    """Whether amounts trail off so far to the right that a logarithm shows them better."""
    if summary.count < _FEWEST_TO_JUDGE or summary.distinct <= 10 or summary.sketch[0] < 0:
        return False
    skew = skewness(summary.body)
    return skew > least and abs(skewness(_logged(summary.body, _offset(summary)))) < skew / 2


def fit_scaler(
    values: Floats, summary: Summary, method: Method, log: bool, row_weights: Floats | None
) -> Scaler:
    """The scaler for `values`, of which `summary` is the summary."""
    scaler = Scaler(log_offset=_offset(summary) if log and not summary.constant else None)
    if scaler.log_offset is not None:
        values = _logged(values, scaler.log_offset)
        summary = summarise(values)
    if method == "none" or (method in ("careful", "spread") and summary.binary):
        return scaler
    if summary.constant:  # dividing by its spread would blow rounding up into a signal
        return replace(scaler, center=summary.mean, spread=abs(summary.mean) or 1.0)
    low, high = summary.low, summary.high
    if method == "range":
        return replace(scaler, center=low, spread=high - low)
    if method == "robust":
        span = summary.quantile(0.75) - summary.quantile(0.25)
        spread = span or _NORMAL_QUARTILE_SPAN * summary.deviation
        return replace(scaler, center=summary.quantile(0.5), spread=spread)
    reach = FAR_OUT * summary.deviation
    counted = ~np.isnan(values) if row_weights is not None else None
    if method == "careful" and max(summary.mean - low, high - summary.mean) > reach:
        near = np.abs(values - summary.mean) <= reach
        if np.ptp(values[near]) > 0:
            counted, scaler = near, replace(scaler, pulls_in=True)
    mean, deviation = summary.mean, summary.deviation
    if counted is not None:
        weights = None if row_weights is None else row_weights[counted]
        scores = (values[counted] - mean) / deviation
        shift = float(np.average(scores, weights=weights))
        mean += shift * deviation
        deviation *= float(np.sqrt(np.average((scores - shift) ** 2, weights=weights)))
    return replace(scaler, center=0.0 if method == "spread" else mean, spread=deviation)


def _offset(summary: Summary) -> float:
    """The offset that leaves the column most symmetric; the smallest gives the plain logarithm."""
    sizes = np.abs(summary.sketch[summary.sketch != 0])
    smallest, typical = float(sizes.min()), float(np.median(sizes))
    first = smallest * 1e-9 if summary.sketch[0] > 0 else smallest
    offsets = [first, *(each for each in (typical / 30, typical / 10, typical / 3) if each > first)]
    return min(offsets, key=lambda offset: abs(skewness(_logged(summary.body, offset))))


def _logged(values: Floats, offset: float | None) -> Floats:
    if offset is None:
        return values
    return np.asarray(np.copysign(np.log1p(np.abs(values) / offset), values))
