"""The distances on offer, and their traits. Ask for a trait; never test a distance's name."""

from dataclasses import dataclass
from math import inf

from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.wording import listed


@dataclass(frozen=True)
class Metric:
    title: str
    advice: str
    norm: float | None = None
    """If the distance is a p-norm between rows of `Space.vectors()`: p."""
    straight: bool = False
    """Whether straight lines between `Space.vectors()` follow the distance."""
    own_values: bool = False
    """Whether `Space.vectors()` holds the values as they were given."""
    scales_columns: bool = True
    """Whether columns are scaled and weighted before they are compared."""
    directional: bool = False
    """Rows are embedded with length 1, and a centre should be given that length too."""
    centered: bool = False
    """A row's own level is ignored, so a flat row cannot be measured."""
    categorical: bool = False
    """Only whether two cells differ counts."""
    presence: bool = False
    """A zero that two rows share is no likeness."""
    skips_missing: bool = False
    whitens: bool = False
    on_globe: bool = False
    ranks: bool = False
    """Only the order of a row's values counts."""
    shares: bool = False
    """A row is amounts, and only their shares of its total count."""
    warps: bool = False
    """The columns are a series, which may be shifted in time."""
    pairwise: bool = False
    """No coordinates give the distance exactly; `Space.vectors()` are scaled to follow it."""


# fmt: off
METRICS = {
    "euclidean": Metric(tr("Euclidean"), tr("The straight line between two rows."),
        norm=2, straight=True, own_values=True),
    "manhattan": Metric(tr("Manhattan"),
        tr("The sum of the differences; less swayed by one large one."), norm=1, own_values=True),
    "chebyshev": Metric(tr("Chebyshev"), tr("The largest difference in any one column."),
        norm=inf, own_values=True),
    "cosine": Metric(tr("Cosine"), tr("Compares proportions and ignores overall size."),
        straight=True, directional=True),
    "correlation": Metric(tr("Correlation"),
        tr("Compares ups and downs and ignores level and size."),
        straight=True, directional=True, centered=True),
    "mahalanobis": Metric(tr("Mahalanobis"), tr("Counts correlated columns only once."),
        norm=2, straight=True, whitens=True),
    "hamming": Metric(tr("Hamming"), tr("The share of columns that differ."),
        own_values=True, scales_columns=False, categorical=True),
    "jaccard": Metric(tr("Jaccard"), tr("For yes/no columns, where a shared no means nothing."),
        own_values=True, scales_columns=False, categorical=True, presence=True),
    "gower": Metric(tr("Gower"), tr("For numbers and categories together; skips missing cells."),
        skips_missing=True),
    "great-circle": Metric(tr("Great-circle"), tr("Kilometres between latitudes and longitudes."),
        straight=True, scales_columns=False, on_globe=True),
    "spearman": Metric(tr("Spearman"), tr("Compares the order of each row's values."),
        straight=True, directional=True, centered=True, ranks=True),
    "abscorrelation": Metric(tr("Absolute correlation"),
        tr("Like correlation, but opposites count as alike, as reversed questions should."),
        straight=True, centered=True, pairwise=True),
    "braycurtis": Metric(tr("Bray-Curtis"),
        tr("For counts of species or goods, where a shared absence means nothing."),
        straight=True, scales_columns=False, presence=True, pairwise=True),
    "hellinger": Metric(tr("Hellinger"),
        tr("Compares the make-up of counts, whatever their total; shared absences mean nothing."),
        norm=2, straight=True, scales_columns=False, presence=True, shares=True),
    "dtw": Metric(tr("Time warping"), tr("For curves whose peaks may come earlier or later."),
        straight=True, warps=True, pairwise=True),
}
# fmt: on
PRECOMPUTED = "precomputed"
ADJACENCY = "adjacency"
"""For `covey.cluster`: the matrix holds the weights of a network's links."""

_GIVEN = Metric(tr("Precomputed"), "", straight=True)
_OTHER_NAMES = {"cityblock": "manhattan", "haversine": "great-circle", "bray-curtis": "braycurtis"}


def traits_of(metric: str) -> Metric:
    return _GIVEN if metric == PRECOMPUTED else METRICS[metric]


def metric_named(name: str) -> str:
    """The key of `METRICS` that `name` spells, or `PRECOMPUTED`."""
    spelling = str(name).strip().lower().replace("_", "-").replace(" ", "-")
    spelling = _OTHER_NAMES.get(spelling, spelling)
    if spelling not in METRICS and spelling != PRECOMPUTED:
        message = tr(
            "There is no distance called “{name}”. Choose {distances}.",
            name=name,
            distances=listed(list(METRICS), 99, "or"),
        )
        raise CoveyError(message)
    return spelling
