"""The chart over k.

The gap is that of Tibshirani, Walther and Hastie (2001), doi:10.1111/1467-9868.00293.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from covey.algorithms.catalog import DEFAULT_METHOD, method_named, method_of
from covey.algorithms.kmeans import KMeans
from covey.auto.communities import MOST_SPECTRAL
from covey.auto.method import Auto
from covey.core.arrays import Floats, Ints
from covey.core.blas import serial_blas
from covey.core.clustering import Candidate, Clustering
from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.core.sampling import compacted, sample_rows
from covey.kernels import in_parallel
from covey.linalg.components import leading_components
from covey.runs.lensing import plain
from covey.runs.recipe import Recipe, Run, numbered_run
from covey.scores.catalog import SCORES, Score, Scorer
from covey.scores.spread import spread_of_points
from covey.spaces.cost import affordable
from covey.spaces.dense import DenseSpace
from covey.spaces.space import Space
from covey.spaces.texts import are_texts

_CHARTED_ROWS = 3_000
_USUAL_KS = 10
_NEARBY_KS = 3
_REFERENCES = 8
_REFERENCE_ROWS = 1_000
_MODELLED_COLUMNS = 12

MERIT = Score(
    "merit",
    tr("Find groups"),
    tr(
        "How well the best grouping of each size is supported, all evidence together. The other "
        "curves each show one side of it."
    ),
)
ELBOW = Score(
    "elbow",
    tr("Elbow"),
    tr(
        "The sum of squares within clusters always falls as k grows. Look for the bend "
        "after which more clusters gain little."
    ),
    "lower",
)
GAP = Score(
    "gap",
    tr("Gap"),
    tr(
        "How much tighter the clusters are than in evenly spread data. Take the first k after "
        "which it stops rising; 1 means no groups."
    ),
)
BIC = Score(
    "bic",
    tr("BIC"),
    tr("How well k bell-shaped groups fit, with a charge for each further one. Lower is better."),
    "lower",
)
_MEASURED = ("kmeans", "silhouette", "calinski_harabasz", "davies_bouldin")


@dataclass(frozen=True, eq=False)
class Curve:
    score: Score
    values: Floats
    """One for each k; NaN where the score is not defined."""
    errors: Floats | None
    suggested: int | None


@dataclass(frozen=True, eq=False)
class Choice:
    ks: tuple[int, ...]
    curves: tuple[Curve, ...]
    method: str
    """The title of the method that was run for each k."""
    sample: int | None
    """How many rows it was run on, if not all."""


def choose_k(run: Run, monitor: Monitor) -> Choice:
    """Scores for each k: of the run's own method if that takes a k, otherwise of k-means."""
    monitor.stage(tr("Trying each number of clusters"))
    whole = run.prepared.space
    with monitor.active():
        rows: Ints = np.arange(len(whole))
        if whole.graph is None:  # a sample of a network loses its links
            rows = sample_rows(len(whole), affordable(whole, _CHARTED_ROWS))
        space = whole if len(rows) == len(whole) else whole.take(rows)
        ks = _charted_ks(space, run.clustering.clusters)
        algorithm = recipe_with_k(run, 1).algorithm
        measured = np.full((len(_MEASURED), len(ks)), np.nan)
        reported = np.full(len(ks), np.nan)
        points, squares = leading_components(space.vectors(), 50), np.full(len(ks), np.nan)
        merits = np.full(len(ks), np.nan)
        results = algorithm.each_k(space, ks, monitor.quiet())
        if searches(run):  # it draws its own sample, and must draw the run's
            results = algorithm.each_k(plain(run.prepared).space, ks, monitor.quiet())
        for place, found in enumerate(results):
            if searches(run):
                merits[place] = found.candidates[0].merit if found.clusters > 1 else np.nan
                found = Clustering(compacted(found.labels[rows]))
            monitor.progress(place, 2 * len(ks))
            scorer = Scorer(space, found.labels, monitor.quiet(), exact=False, extremes=False)
            for line, name in zip(measured, _MEASURED, strict=True):
                line[place] = scorer.measure(name).value if scorer.applies(name) else np.nan
            squares[place] = spread_of_points(points, scorer.labels).squares.sum()
            reported[place] = found.figures.get("BIC", np.nan)
        gap = _gap(points, ks, squares, monitor.part(0.5, 0.7))
        bic = _bic(points, ks, monitor.part(0.7, 1)) if np.isnan(reported).all() else reported
    curves = (
        *([_peaked(MERIT, ks, merits)] if searches(run) else []),
        Curve(ELBOW, measured[0], None, _bend(ks, measured[0])),
        *(_peaked(SCORES[name], ks, measured[line]) for line, name in enumerate(_MEASURED) if line),
        gap,
        _peaked(BIC, ks, bic),
    )
    sample = None if space is whole else len(space)
    return Choice(tuple(ks), curves, method_of(algorithm).title, sample)


def recipe_with_k(run: Run, k: int) -> Recipe:
    """What a click on the chart runs."""
    algorithm = run.recipe.algorithm
    if searches(run):
        return replace(run.recipe, algorithm=Auto(k, seed=run.settings["seed"]))
    if run.recipe.method.name == DEFAULT_METHOD or not algorithm.takes_k:
        method = method_named("kmeans" if run.prepared.space.graph is None else "spectral")
        algorithm = method.build({"seed": run.settings.get("seed", 0)})
    return replace(run.recipe, algorithm=algorithm.with_k(k))


def each_k(run: Run, ks: Sequence[int], monitor: Monitor) -> Iterator[Run]:
    """The run of `recipe_with_k`, for each of `ks`."""
    prepared = plain(run.prepared)
    results = recipe_with_k(run, 1).algorithm.each_k(prepared.space, ks, monitor)
    for k in ks:
        with monitor.active(), serial_blas():
            found = next(results)
        yield numbered_run(run.dataset, recipe_with_k(run, k), prepared, found)


def searches(run: Run) -> bool:
    """Whether it is Find groups on a table, which has a best grouping for every k."""
    space, found = run.prepared.space, run.unedited or run.clustering
    return found.judgement is not None and space.graph is None and not are_texts(space)


def recipe_of(run: Run, candidate: Candidate) -> Recipe:
    """What a click on a runner-up runs."""
    return replace(run.recipe, algorithm=method_named(candidate.method).build(candidate.settings))


def _charted_ks(space: Space, current: int) -> list[int]:
    is_within_reach = current <= (100 if space.graph is None else MOST_SPECTRAL)
    nearby = range(current - _NEARBY_KS, current + _NEARBY_KS + 1) if is_within_reach else ()
    wanted = sorted({*range(1, _USUAL_KS + 1), *nearby})
    most = min(space.distinct_rows(wanted[-1]), max(len(space) - 1, 2))
    return [k for k in wanted if 1 <= k <= most]


def _peaked(score: Score, ks: Sequence[int], values: Floats) -> Curve:
    merits = values if score.better == "higher" else -values
    return Curve(
        score, values, None, None if np.isnan(values).all() else ks[int(np.nanargmax(merits))]
    )


def _bend(ks: Sequence[int], squares: Floats) -> int | None:
    """Where the logarithmic curve lies farthest below the line between its ends."""
    if len(ks) < 3 or not squares[0]:
        return None
    along, heights = np.array(ks), np.log(np.maximum(squares, 1e-9 * squares[0]))
    chord = np.interp(along, along[[0, -1]], heights[[0, -1]])
    return ks[int((chord - heights).argmax())]


def _gap(points: Floats, ks: Sequence[int], squares: Floats, monitor: Monitor) -> Curve:
    """The reference fills the box along the principal axes, and is clustered by k-means."""
    if len(points) <= ks[-1] or not squares[0]:
        return Curve(GAP, np.full(len(ks), np.nan), None, None)
    sides, count = np.ptp(points, axis=0), min(len(points), _REFERENCE_ROWS)

    def reference(seed: int) -> list[float]:
        box = DenseSpace(np.random.default_rng(seed).random((count, len(sides))) * sides)
        fits = (KMeans(k, restarts=2, tol=1e-3).run(box, monitor.quiet()) for k in ks)
        return [(fit.objective or 0.0) / count for fit in fits]

    expected = np.log(in_parallel(reference, range(_REFERENCES), monitor))
    gaps = expected.mean(axis=0) - np.log(np.maximum(squares, 1e-9 * squares[0]) / len(points))
    errors = expected.std(axis=0) * np.sqrt(1 + 1 / _REFERENCES)
    enough: Ints = np.flatnonzero(gaps[:-1] >= gaps[1:] - errors[1:])
    return Curve(GAP, gaps, errors, ks[enough[0] if len(enough) else -1])


def _bic(points: Floats, ks: Sequence[int], monitor: Monitor) -> Floats:
    space = DenseSpace(points[sample_rows(len(points), _CHARTED_ROWS), :_MODELLED_COLUMNS])
    covariance = "full" if len(space) >= 10 * space.points.shape[1] ** 2 else "diagonal"

    def fitted(k: int) -> float:
        mixture = method_named("gmm").build({"k": k, "covariance": covariance, "restarts": 2})
        try:
            return mixture.run(space, monitor.quiet()).figures["BIC"]
        except CoveyError:
            return np.nan

    return np.array(in_parallel(fitted, ks, monitor))
