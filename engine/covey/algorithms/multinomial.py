"""Multinomial mixtures."""

from dataclasses import dataclass, replace
from typing import Annotated, ClassVar

import numpy as np

from covey.algorithms.base import Algorithm
from covey.centers.prototypes import cluster_means
from covey.centers.restarts import DEFAULT_CLUSTERS, Clusters, MaxIter, Restarts
from covey.core.arrays import Ints, Sparse
from covey.core.clustering import Clustering
from covey.core.errors import CoveyError
from covey.core.memory import require_memory
from covey.core.messages import tr, trn
from covey.core.monitor import Monitor
from covey.core.notice import Notice
from covey.core.params import Param, Seed
from covey.kernels import in_chunks
from covey.mixtures.counts import CountRows, likeliest
from covey.mixtures.em import EMOptions, Tolerance, fit_mixture
from covey.spaces.dense import DenseSpace
from covey.spaces.space import Space

_MODELS_HELD = 40
_CELLS_PER_CHUNK = 1 << 18


@dataclass(frozen=True)
class MultinomialMixture(Algorithm):
    """Each cluster is a distribution over the columns, from which its rows' counts are drawn.

    Nigam, McCallum, Thrun and Mitchell (2000), doi:10.1023/A:1007692713085.
    """

    takes_k: ClassVar[bool] = True
    uses_row_weights: ClassVar[bool] = True
    uses_counts: ClassVar[bool] = True
    objective_name: ClassVar[str] = tr("Log-likelihood")

    k: Clusters = DEFAULT_CLUSTERS
    smoothing: Annotated[
        float,
        Param(
            tr("Smoothing"),
            tr("A count added to every column in every cluster, so that nothing is impossible."),
            above=0,
            maximum=1e6,
            advanced=True,
        ),
    ] = 0.01
    restarts: Restarts = None
    max_iter: MaxIter = 500
    tol: Tolerance = 1e-5
    seed: Seed = 0

    def run(self, space: Space, monitor: Monitor) -> Clustering:
        counts = _counts_of(space)
        if counts.shape[1] < 2:
            raise CoveyError(
                tr(
                    "A multinomial mixture compares rows by their mix of at least two columns. "
                    "For one column, use k-means or a Gaussian mixture."
                )
            )
        space.require_distinct(self.k)
        size = 8 * self.k * (2 * len(space) + _MODELS_HELD * counts.shape[1])
        require_memory(size, tr("This multinomial mixture"), tr("Ask for fewer clusters."))
        mixture = CountRows(counts, space.weights, self.k, self.smoothing)
        fit = fit_mixture(
            mixture, EMOptions(self.restarts, self.max_iter, self.tol, self.seed), monitor
        )
        if isinstance(space, DenseSpace):
            means = cluster_means(space.vectors(), fit.labels, self.k, space.weights)
            fit = replace(fit, centers=means)
        if empty := int(np.count_nonzero(np.diff(counts.indptr) == 0)):
            text = trn(
                "{count} row with no counts at all went to the largest cluster.",
                "{count} rows with no counts at all went to the largest cluster.",
                empty,
            )
            fit = fit.with_notices(Notice(text, code="empty-rows"))
        if (counts.data != np.rint(counts.data)).any():
            text = tr(
                "Some values are not whole numbers, but were read as counts. "
                "For shares or amounts, k-means with cosine distance suits better."
            )
            fit = fit.with_notices(Notice(text, code="not-counts"))
        return fit

    def place(self, space: Space, fitted_count: int, clustering: Clustering) -> Ints:
        return likeliest(_counts_of(space)[fitted_count:], clustering)


def _counts_of(space: Space) -> Sparse:
    from scipy.sparse import csr_array, vstack

    if space.counts is not None:
        given = space.counts
    elif not space.traits.own_values:
        raise CoveyError(
            tr("A multinomial mixture works on the counts themselves, with no distance.")
        )
    elif space.sparse is not None:
        given = space.sparse
    elif isinstance(space, DenseSpace):
        table = space.vectors()
        chunk = max(_CELLS_PER_CHUNK // table.shape[1], 1)
        given = vstack(in_chunks(lambda a, b: csr_array(table[a:b]), len(table), chunk=chunk))
    else:
        raise CoveyError(
            tr(
                "A multinomial mixture needs a table of counts, text or items. For a network or a "
                "matrix, use spectral clustering or k-medoids."
            )
        )
    counts = csr_array(given, dtype=np.float64)
    if (counts.data < 0).any():
        raise CoveyError(
            tr(
                "A multinomial mixture needs counts, and some values are negative. "
                "Leave those columns out, or use a Gaussian mixture."
            )
        )
    return counts
