"""The evidence that values on a line have more than one peak.

A stretch that is sparser than a stretch on either side of it cannot occur under one peak. The
evidence is a likelihood ratio, less a charge for each scale that was searched, as in Dümbgen and
Walther (2008), doi:10.1214/07-AOS521.
"""

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.kernels import kernel

_STEPS = 16
_SCALES = 8
_NARROWEST = 1e-4  # of the stretch searched, so that equal values are not infinitely dense


def valley_evidence(values: Floats, low: float, high: float) -> float:
    """In nats, for the clearest valley that begins and ends between `low` and `high`."""
    ordered = np.sort(values)
    if len(ordered) < 6 or not high > low:
        return 0.0
    return _best_valley(ordered, np.searchsorted(ordered, np.linspace(low, high, _STEPS)))


@kernel
def _best_valley(ordered: Floats, marks: Ints) -> float:
    count = len(ordered)
    least = _NARROWEST * (ordered[min(marks[-1], count - 1)] - ordered[max(marks[0] - 1, 0)])
    # For each scale: the narrowest run of that many steps before each value, and after it.
    steps, before = np.zeros(_SCALES, np.int64), np.full((_SCALES, count), np.inf)
    after = before.copy()
    for scale in range(_SCALES):
        size = steps[scale] = int(min(5, count // 3) * 2.5**scale)
        for end in range(size, count):
            before[scale, end] = min(before[scale, end - 1], ordered[end] - ordered[end - size])
            start = count - 1 - end
            after[scale, start] = min(
                after[scale, start + 1], ordered[start + size] - ordered[start]
            )
    best = 0.0
    for one in range(len(marks)):
        for other in range(one, len(marks)):
            start, end = marks[one] - 1, marks[other]
            if start < 0 or end >= count:
                continue
            inside, width = end - start, ordered[end] - ordered[start]
            left = right = 0.0
            for scale in range(_SCALES):
                size = steps[scale]
                left = max(left, _ratio(size, before[scale, start] + least, inside, width, start))
                right = max(
                    right, _ratio(size, after[scale, end] + least, inside, width, count - end)
                )
            best = max(best, min(left, right))
    return best


@kernel(inline=True)
def _ratio(peak: int, peak_width: float, valley: int, valley_width: float, searched: int) -> float:
    if not peak * valley_width > valley * peak_width:
        return 0.0
    pooled = (peak + valley) / (peak_width + valley_width)
    gain = peak * np.log(peak / peak_width / pooled) + valley * np.log(
        valley / valley_width / pooled
    )
    return float(gain - np.log(searched / peak))
