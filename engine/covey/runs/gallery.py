"""Quick trials of every method on the same rows."""

import numpy as np

from covey.algorithms.base import Algorithm
from covey.algorithms.catalog import CATALOG, DEFAULT_METHOD, Method
from covey.algorithms.running import run_algorithm
from covey.core.arrays import Ints
from covey.core.clustering import UNPLACED, relabel
from covey.core.monitor import Monitor
from covey.core.sampling import sample_rows
from covey.prepare.prepared import Prepared

MOST_ROWS = 2000


def gallery_methods() -> list[Method]:
    """Those that do not fit the data refuse when they are tried."""
    return [each for each in CATALOG.values() if each.name != DEFAULT_METHOD]


def gallery_rows(prepared: Prepared) -> Ints:
    """The rows of the space to try. A sample would tear a network apart, so it is kept whole."""
    count = len(prepared.rows)
    if count <= MOST_ROWS or prepared.space.graph is not None:
        return np.arange(count)
    return np.sort(sample_rows(count, MOST_ROWS, 0))


def with_clusters(method: Method, k: int) -> Algorithm:
    algorithm = method.build({})
    return algorithm.with_k(k) if algorithm.takes_k else algorithm


def trial(algorithm: Algorithm, prepared: Prepared, table_rows: Ints, monitor: Monitor) -> Ints:
    """Labels for these rows of the table, numbered by first row so that like groupings match."""
    _, wanted, rows = np.intersect1d(table_rows, prepared.rows, return_indices=True)
    space = prepared.space if len(rows) == len(prepared.rows) else prepared.space.take(rows)
    found = run_algorithm(algorithm, space, monitor).labels
    first_rows = np.unique(found[found >= 0], return_index=True)[1]
    labels = np.full(len(table_rows), UNPLACED, np.int32)
    labels[wanted] = relabel(found, np.argsort(np.argsort(first_rows)))
    return labels
