"""Communities among rows that share neighbours, for any number of them."""

from collections.abc import Collection, Iterator

import numpy as np

from covey.auto.search_sample import SearchSample
from covey.core.arrays import Ints, Sparse
from covey.core.sampling import compacted
from covey.graphs.leiden import community_graph, leiden

_NEIGHBORS = 15
_RESOLUTIONS = (0.15, 0.4, 1.0, 2.5)


def communities(sample: SearchSample, ks: Collection[int], seed: int) -> Iterator[Ints]:
    """Each k comes from the coarsest resolution that has as many, by joining its communities."""
    graph, wanted = _shared_neighbors(sample), set(ks) - {1}
    for resolution in _RESOLUTIONS:
        if wanted:
            labels = leiden(graph, resolution, seed, rounds=2)
            within = {k for k in wanted if k <= labels.max() + 1}
            wanted -= within
            yield from _joined(graph, labels, within)


def _shared_neighbors(sample: SearchSample) -> Sparse:
    """Neighbours, weighted by the overlap of their own neighbours. Levine et al. (2015)."""
    from scipy.sparse import csr_array

    count = len(sample)
    nearest = sample.neighborhood[0][:, : min(_NEIGHBORS, max(count // 8, 3))]
    circles = np.column_stack((np.arange(count), nearest))
    size = circles.shape[1]
    starts = np.arange(0, circles.size + 1, size)
    members = csr_array((np.ones(circles.size), circles.ravel(), starts), shape=(count, count))
    shared = (members @ members.T).multiply(members).tocsr()
    shared.data /= 2 * size - shared.data
    shared.setdiag(0)
    # The spanning tree's faint links tell which of two separate communities lie closest.
    pairs, lengths = sample.skeleton
    faint = 1e-6 * lengths.min() / lengths
    shared += csr_array((faint, (pairs[:, 0], pairs[:, 1])), shape=shared.shape)
    return (shared + shared.T).tocsr()


def _joined(graph: Sparse, labels: Ints, ks: Collection[int]) -> Iterator[Ints]:
    """The two with the most links for their sizes join first. Bonald et al. (2018)."""
    links = community_graph(graph, labels).toarray()
    volumes, owners = links.sum(axis=1), np.arange(len(links))
    for left in range(len(links), min(ks, default=len(links) + 1) - 1, -1):
        if left in ks:
            yield compacted(owners[labels])
        np.fill_diagonal(links, 0)
        kept, gone = divmod(int((links / np.outer(volumes, volumes)).argmax()), len(links))
        links[kept] = links[:, kept] = links[kept] + links[gone]
        links[gone] = links[:, gone] = 0
        volumes[kept] += volumes[gone]
        owners[owners == gone] = kept
