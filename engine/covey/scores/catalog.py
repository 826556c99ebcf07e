"""Every score of a grouping: its name, how to read it, and its value."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from covey.core.arrays import Ints
from covey.core.errors import CoveyError
from covey.core.messages import tr, trn
from covey.core.monitor import Monitor
from covey.core.sampling import compacted, sample_clusters
from covey.core.wording import listed, number
from covey.scores.criteria import center_criterion, has_free_centers, median_criterion
from covey.scores.dbcv import dbcv
from covey.scores.silhouette import Pairs, sweep
from covey.scores.spread import Spread, spread_of
from covey.spaces.cost import affordable
from covey.spaces.space import Space

_PAIRED_ROWS = 10_000
_DENSITY_ROWS = 2_000


@dataclass(frozen=True)
class Score:
    name: str
    title: str
    reading: str
    """How to read it, in one line."""
    better: Literal["higher", "lower"] = "higher"


@dataclass(frozen=True)
class Scored:
    score: Score
    value: float
    sample: int | None = None
    """How many rows it was estimated from, if not from all."""

    @property
    def text(self) -> str:
        """The value as it is written everywhere."""
        plain = tr("infinite") if np.isinf(self.value) else number(self.value)
        if self.sample is None:
            return plain
        return trn(
            "{value} (from {count} sampled row)",
            "{value} (from {count} sampled rows)",
            self.sample,
            value=plain,
        )


SEPARATION = (
    Score(
        "silhouette",
        tr("Silhouette"),
        tr(
            "From −1 to 1. Above 0.5, rows are far closer to their own cluster than to the next; "
            "below 0.25, clusters overlap or are not round."
        ),
    ),
    Score(
        "calinski_harabasz",
        tr("Calinski-Harabasz"),
        tr(
            "Spread between clusters against spread within. Higher is better; compare on the same "
            "data only."
        ),
    ),
    Score(
        "davies_bouldin",
        tr("Davies-Bouldin"),
        tr(
            "How much each cluster resembles its closest neighbour. Lower is better; below 1 is "
            "good."
        ),
        "lower",
    ),
    Score(
        "dunn",
        tr("Dunn"),
        tr(
            "The narrowest gap between clusters over the widest cluster. Higher is better; one "
            "stray row can sink it."
        ),
    ),
    Score(
        "dbcv",
        tr("Density (DBCV)"),
        tr(
            "From −1 to 1, for clusters of any shape. Above 0, the space between clusters is "
            "emptier than anywhere inside them."
        ),
    ),
)
CRITERIA = (
    Score(
        "minsum",
        tr("Min-sum"),
        tr(
            "The total distance between all pairs of rows that share a cluster. Lower is better "
            "for the same number of clusters."
        ),
        "lower",
    ),
    Score(
        "kmedian",
        tr("k-median"),
        tr(
            "The total distance from rows to their cluster's median. Lower is better for the same "
            "number of clusters."
        ),
        "lower",
    ),
    Score(
        "kmeans",
        tr("k-means"),
        tr(
            "The total squared distance from rows to their cluster's mean. Lower is better for the "
            "same number of clusters."
        ),
        "lower",
    ),
    Score(
        "kcenter",
        tr("k-center"),
        tr(
            "The farthest that any row is from its cluster's most central row. Lower is better for "
            "the same number of clusters."
        ),
        "lower",
    ),
)
SCORES = {score.name: score for score in (*SEPARATION, *CRITERIA)}


class Scorer:
    """Scores of one grouping, sharing the work they have in common. Only DBCV counts noise.

    Unless `exact`, whatever needs every pair of rows uses a fixed sample of a large space.
    """

    def __init__(
        self, space: Space, labels: Ints, monitor: Monitor, exact: bool, extremes: bool = True
    ) -> None:
        self._space, self._monitor, self._exact, self._extremes = space, monitor, exact, extremes
        self.labels = compacted(labels)
        self._sizes = np.bincount(self.labels + 1, minlength=1)[1:]
        self.rows = self._sample(_PAIRED_ROWS)
        """The rows that `pairs` is over."""

    def applies(self, name: str) -> bool:
        clusters = len(self._sizes)
        return clusters > 0 if SCORES[name] in CRITERIA else 2 <= clusters < self._sizes.sum()

    def measure(self, name: str) -> Scored:
        compute: Callable[[], tuple[float, Ints | None]] = getattr(self, f"_{name}")
        with self._monitor.active():
            value, rows = compute()
        sample = None if rows is None or len(rows) == self._sizes.sum() else len(rows)
        return Scored(SCORES[name], float(value), sample)

    @cached_property
    def pairs(self) -> Pairs:
        labels = compacted(self.labels[self.rows])
        whole = len(self.rows) == len(self._space)
        space = self._space if whole else self._space.take(self.rows)
        return sweep(space, labels, self._monitor, self._extremes)

    @cached_property
    def _spread(self) -> Spread:
        return spread_of(self._space, self.labels)

    @cached_property
    def _sampled_labels(self) -> Ints:
        """Every row's label in `pairs`, or noise where the sample missed its cluster."""
        drawn = np.bincount(self.labels[self.rows], minlength=len(self._sizes) + 1) > 0
        return compacted(np.where(drawn[self.labels], self.labels, -1))

    def _sample(self, size: int) -> Ints:
        most = len(self.labels) if self._exact else affordable(self._space, size)
        return sample_clusters(self.labels, most)

    def _silhouette(self) -> tuple[float, Ints]:
        return self.pairs.silhouettes.mean(), self.rows

    def _calinski_harabasz(self) -> tuple[float, None]:
        return self._spread.calinski_harabasz, None

    def _davies_bouldin(self) -> tuple[float, None]:
        return self._spread.davies_bouldin, None

    def _dunn(self) -> tuple[float, Ints]:
        gap, widest = self.pairs.gap, self.pairs.farthest.max()
        return (gap / widest if widest else np.inf if gap else 0.0), self.rows

    def _dbcv(self) -> tuple[float, Ints]:
        rows = self._sample(_DENSITY_ROWS)
        validity = dbcv(self._space.take(rows), compacted(self.labels[rows]), self._monitor)
        return validity * self._sizes.sum() / len(self.labels), rows  # noise counts as 0

    def _minsum(self) -> tuple[float, Ints]:
        drawn = np.bincount(self.pairs.labels).astype(np.float64)
        sizes = np.bincount(self._sampled_labels + 1)[1:].astype(np.float64)
        growth = sizes * (sizes - 1) / np.maximum(drawn * (drawn - 1), 1)
        return float(np.bincount(self.pairs.labels, self.pairs.within) @ growth / 2), self.rows

    def _kmedian(self) -> tuple[float, Ints]:
        pairs = None if has_free_centers(self._space) else self.pairs
        return median_criterion(self._space, self._sampled_labels, self.rows, pairs), self.rows

    def _kmeans(self) -> tuple[float, None]:
        weights = self._space.weights
        spread = self._spread if weights is None else spread_of(self._space, self.labels, weights)
        return spread.squares.sum(), None

    def _kcenter(self) -> tuple[float, Ints]:
        return center_criterion(self._space, self._sampled_labels, self.rows, self.pairs), self.rows


def score_named(name: str) -> Score:
    spellings = {key.replace("_", ""): score for key, score in SCORES.items()}
    spelling = "".join(letter for letter in str(name).lower() if letter.isalnum())
    if spelling not in spellings:
        raise CoveyError(
            tr(
                "There is no score called “{name}”. Choose {names}.",
                name=name,
                names=listed(list(SCORES), 99, "or"),
            )
        )
    return spellings[spelling]


def exact_score(space: Space, labels: Ints, name: str, monitor: Monitor) -> float:
    """One score over every clustered row."""
    score = score_named(name)
    scorer = Scorer(space, labels, monitor, exact=True, extremes=score.name in ("dunn", "kcenter"))
    if not scorer.applies(score.name):
        if score in CRITERIA:
            raise CoveyError(tr("The {score} score needs at least one cluster.", score=score.title))
        raise CoveyError(
            tr(
                "The {score} score needs at least two clusters, and more rows than clusters.",
                score=score.title,
            )
        )
    return scorer.measure(score.name).value
