"""What to tell the user of a method that works on coordinates, whatever distance they chose."""

from covey.core.notice import Notice
from covey.spaces.geometry import DIRECTIONAL
from covey.spaces.metrics import METRICS
from covey.spaces.space import Space

_STRAIGHT = ("euclidean", "mahalanobis", "great-circle", "precomputed", *DIRECTIONAL)


def straight_line_notices(space: Space, title: str) -> tuple[Notice, ...]:
    if space.metric in _STRAIGHT:
        return ()
    return (
        Notice(
            f"{title} measures in straight lines, not by {METRICS[space.metric].title} distance. "
            "k-medoids takes any distance."
        ),
    )
