"""The distances on offer."""

from typing import NamedTuple

from covey.core.errors import CoveyError
from covey.core.wording import listed


class Metric(NamedTuple):
    title: str
    advice: str


METRICS = {
    "euclidean": Metric("Euclidean", "The straight line between two rows."),
    "manhattan": Metric("Manhattan", "The sum of the differences; less swayed by one large one."),
    "chebyshev": Metric("Chebyshev", "The largest difference in any one column."),
    "cosine": Metric("Cosine", "Compares proportions and ignores overall size."),
    "correlation": Metric("Correlation", "Compares ups and downs and ignores level and size."),
    "mahalanobis": Metric("Mahalanobis", "Counts correlated columns only once."),
    "hamming": Metric("Hamming", "The share of columns that differ."),
    "jaccard": Metric("Jaccard", "For yes/no columns, where a shared no means nothing."),
    "gower": Metric("Gower", "For numbers and categories together; skips missing cells."),
    "great-circle": Metric("Great-circle", "Kilometres between latitudes and longitudes."),
}
PRECOMPUTED = "precomputed"

_OTHER_NAMES = {"cityblock": "manhattan", "haversine": "great-circle"}


def metric_named(name: str) -> str:
    """The key of `METRICS` that `name` spells, or `PRECOMPUTED`."""
    spelling = str(name).strip().lower().replace("_", "-").replace(" ", "-")
    spelling = _OTHER_NAMES.get(spelling, spelling)
    if spelling not in METRICS and spelling != PRECOMPUTED:
        raise CoveyError(
            f"There is no distance called “{name}”. Choose {listed(list(METRICS), 99, 'or')}."
        )
    return spelling
