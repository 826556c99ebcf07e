"""What every method returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from covey.core.arrays import Array, Floats, Ints, Mask
from covey.core.judgement import Judgement, Verdict
from covey.core.lens import Lens
from covey.core.notice import Notice

NOISE = -1
UNPLACED = -2
"""The label of a table row that took no part: left out, or with nothing to measure."""

PER_ROW = {
    "labels": NOISE,
    "memberships": 0.0,
    "strengths": 0.0,
    "outlier_scores": np.nan,
    "core": False,
    "core_distances": np.inf,
    "reachability": np.inf,
    "embedding": np.nan,
}
"""The fields of a `Clustering` with an entry for each row, and what a row outside it gets."""
PER_CLUSTER = ("centers", "medoids", "radii", "covariances", "proportions")


@dataclass(frozen=True, eq=False)
class Candidate:
    """One grouping that `auto` tried. Running `method` with `settings` gives it in full."""

    method: str
    settings: Mapping[str, Any]
    clusters: int
    merit: float
    """From 0 to 1; higher is better."""
    summary: str


@dataclass(frozen=True, eq=False)
class Clustering:
    """Labels, and whatever else the method found. Views appear according to what is here.

    Rows are those of the space that was clustered, and coordinates those of its `vectors()`.
    """

    labels: Ints
    """0…k-1, every one of them used, or `NOISE`."""
    objective: float | None = None
    iterations: int | None = None
    restart: int = 0
    """The restart whose snapshots led to this result."""

    # One entry for each cluster, in label order.
    centers: Floats | None = None
    medoids: Ints | None = None
    radii: Floats | None = None
    covariances: Floats | None = None
    """Clusters × columns × columns; clusters × columns when they are diagonal."""
    proportions: Floats | None = None
    given_names: tuple[str, ...] | None = None

    memberships: Floats | None = None
    """Rows × clusters: the probability of each."""
    strengths: Floats | None = None
    outlier_scores: Floats | None = None
    core: Mask | None = None
    core_distances: Floats | None = None
    reachability: Floats | None = None
    ordering: Ints | None = None

    linkage: Floats | None = None
    """SciPy's layout, in merge order."""
    condensed_tree: Floats | None = None
    """Lines of parent, child, 1 / distance, size. Nodes below the row count are rows."""

    eigenvalues: Floats | None = None
    embedding: Floats | None = None

    verdict: Verdict | None = None
    judgement: Judgement | None = None
    """The verdict in full, where the method reached it along the way."""
    lens: Lens | None = None
    """Another preparation that the method chose. Coordinates are then those that it gives."""
    explanation: str = ""
    candidates: tuple[Candidate, ...] = ()
    """Best first; the first is this result."""

    chosen: Mapping[str, Any] = field(default_factory=dict)
    """Parameters that were left automatic, with the values they took: `{"eps": 0.31}`."""
    figures: Mapping[str, float] = field(default_factory=dict)
    """Further numbers to show, under their captions: `{"BIC": 812.4}`."""
    details: Mapping[str, Array] = field(default_factory=dict)
    """What only the method and its own view read. Renumbering leaves these alone."""
    notices: tuple[Notice, ...] = ()

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.labels + 1, minlength=1)[1:]

    @property
    def clusters(self) -> int:
        return len(self.sizes)

    @property
    def noise(self) -> int:
        return len(self.labels) - int(self.sizes.sum())

    def with_notices(self, *notices: Notice) -> "Clustering":
        return replace(self, notices=(*self.notices, *notices))

    def numbering_by_size(self, counts: Ints | None = None) -> Ints:
        """Each label's new number: by falling size, then by first row.

        `counts` is how many rows each stands for, if not one.
        """
        sizes = self.sizes if counts is None else np.bincount(self.labels + 1, counts)[1:]
        first_rows = np.zeros(self.clusters + 1, np.int64)
        first_rows[self.labels[::-1]] = np.arange(len(self.labels))[::-1]
        return np.argsort(np.lexsort((first_rows[:-1], -sizes))).astype(np.int32)

    def renumbered(self, numbering: Ints) -> "Clustering":
        """The same grouping, with label `i` now called `numbering[i]`."""
        order = np.argsort(numbering)
        changes: dict[str, Any] = {
            name: values[order]
            for name in PER_CLUSTER
            if (values := getattr(self, name)) is not None
        }
        if self.memberships is not None:
            changes["memberships"] = self.memberships[:, order]
        if self.given_names is not None:
            changes["given_names"] = tuple(self.given_names[label] for label in order)
        if self.judgement is not None:
            kept = tuple(self.judgement.stabilities[label] for label in order)
            changes["judgement"] = replace(self.judgement, stabilities=kept)
        return replace(self, labels=relabel(self.labels, numbering), **changes)


def relabel(labels: Ints, numbering: Ints) -> Ints:
    """Apply `numbering` to cluster labels; `NOISE` and `UNPLACED` stay as they are."""
    renamed: Ints = np.append(numbering, (UNPLACED, NOISE)).astype(np.int32)[labels]
    return renamed
