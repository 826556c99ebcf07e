"""`covey.cluster` and `covey.score`: arrays in, used as given."""

from dataclasses import replace
from typing import Any

import numpy as np

from covey.algorithms.catalog import DEFAULT_METHOD, method_named
from covey.algorithms.running import run_algorithm
from covey.core.arrays import Array, Ints
from covey.core.clustering import PER_ROW, Clustering
from covey.core.monitor import Monitor
from covey.core.notice import Notice
from covey.core.sampling import compacted
from covey.core.wording import counted
from covey.spaces.from_array import known_from, space_of


def cluster(
    x: Any,
    method: str = DEFAULT_METHOD,
    *,
    metric: str | None = None,
    weights: Any = None,
    monitor: Monitor | None = None,
    **parameters: Any,
) -> Clustering:
    """Cluster the rows of an array or SciPy sparse matrix.

    With `metric="precomputed"`, `x` is a square matrix of distances. `weights` gives each row's
    weight. The other keywords are the method's parameters.
    """
    algorithm = method_named(method).build(parameters)
    space, placed = space_of(x, metric or "euclidean", weights)
    if not placed.all():
        algorithm = algorithm.for_rows(placed)
    clustering = run_algorithm(algorithm, space, monitor or Monitor())
    if placed.all():
        return clustering
    return _over_all_rows(clustering, np.flatnonzero(placed), len(placed)).with_notices(
        Notice(
            f"{counted(len(placed) - len(space), 'row')} could not be placed, having no weight or "
            f"no direction under {space.metric} distance. Any tree is over the other rows."
        )
    )


def score(x: Any, labels: Any, name: str = "silhouette", *, metric: str = "euclidean") -> float:
    """An exact score of `labels` as a grouping of the rows of `x`. Noise (-1) is left out."""
    from covey.scores.catalog import exact_score  # not needed, nor loaded, to cluster

    space, placed = space_of(x, metric)
    numbered = compacted(known_from(labels, len(placed)).codes[placed])
    return exact_score(space, numbered, name, Monitor())


def _over_all_rows(clustering: Clustering, rows: Ints, count: int) -> Clustering:
    def spread(values: Array, blank: Any) -> Array:
        whole = np.full((count, *values.shape[1:]), blank, values.dtype)
        whole[rows] = values
        return whole

    held = {name: value for name, value in vars(clustering).items() if value is not None}
    changes: dict[str, Any] = {
        name: spread(held[name], blank) for name, blank in PER_ROW.items() if name in held
    }
    changes |= {name: rows[held[name]] for name in ("medoids", "ordering") if name in held}
    return replace(clustering, **changes)
