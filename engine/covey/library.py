"""`covey.cluster` and `covey.score`. Arrays are used as given; tables are prepared."""

from dataclasses import replace
from typing import Any

import numpy as np

from covey.algorithms.base import Algorithm
from covey.algorithms.catalog import DEFAULT_METHOD, method_named
from covey.algorithms.running import run_algorithm
from covey.core.arrays import Array, Ints
from covey.core.clustering import PER_ROW, Clustering
from covey.core.messages import trn
from covey.core.monitor import Monitor
from covey.core.notice import Notice
from covey.core.sampling import compacted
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
    """Cluster the rows of an array, a SciPy sparse matrix, or a pandas or polars table.

    With `metric="precomputed"`, `x` is a square matrix of distances. `weights` gives each row's
    weight, or names a table's column. The other keywords are the method's parameters.
    """
    algorithm = method_named(method).build(parameters)
    is_table = hasattr(x, "itertuples") or hasattr(x, "collect_schema")
    if is_table and metric not in ("precomputed", "adjacency"):
        return _cluster_table(x, algorithm, metric, weights, monitor or Monitor())
    space, placed = space_of(x, metric or "euclidean", weights)
    if not placed.all():
        algorithm = algorithm.for_rows(placed)
    clustering = run_algorithm(algorithm, space, monitor or Monitor())
    if clustering.lens and clustering.centers is not None:  # in the caller's own units
        from covey.scores.spread import spread_of

        means = spread_of(space, clustering.labels, space.weights).means
        clustering = replace(clustering, centers=means)
    if placed.all():
        return clustering
    text = trn(
        "{count} row could not be placed, having no weight or no direction under {metric} "
        "distance. Any tree is over the other rows.",
        "{count} rows could not be placed, having no weight or no direction under {metric} "
        "distance. Any tree is over the other rows.",
        len(placed) - len(space),
        metric=space.metric,
    )
    spread = _over_all_rows(clustering, np.flatnonzero(placed), len(placed))
    return spread.with_notices(Notice(text, code="unplaced-rows"))


def score(x: Any, labels: Any, name: str = "silhouette", *, metric: str = "euclidean") -> float:
    """An exact score of `labels` as a grouping of the rows of `x`. Noise (-1) is left out."""
    from covey.scores.catalog import exact_score  # not needed, nor loaded, to cluster

    space, placed = space_of(x, metric)
    numbered = compacted(known_from(labels, len(placed)).codes[placed])
    return exact_score(space, numbered, name, Monitor())


def _cluster_table(
    frame: Any, algorithm: Algorithm, metric: str | None, weights: Any, monitor: Monitor
) -> Clustering:
    from covey.inputs.frames import open_frame, with_weights
    from covey.prepare.settings import Preparation
    from covey.runs.recipe import Recipe, prepare_for, run_recipe

    dataset, preparation = open_frame(frame, monitor), Preparation(metric=metric)
    if weights is not None:
        dataset, name = with_weights(dataset, weights)
        preparation = preparation.with_columns(name, role="weight")
    prepared = prepare_for(dataset, Recipe(algorithm, preparation), monitor)
    placed = np.isin(np.arange(len(dataset)), prepared.rows)
    run = run_recipe(dataset, Recipe(algorithm.for_rows(placed), preparation), monitor, prepared)
    clustering = _over_all_rows(run.clustering, prepared.rows, len(dataset))
    return replace(clustering, notices=run.notices)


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
