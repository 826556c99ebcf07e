"""Topics within topics: fine ones, and the order in which they join into broad themes."""

from typing import NamedTuple

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.core.clustering import NOISE, Clustering
from covey.core.sampling import compacted


class TopicTree(NamedTuple):
    leaves: Ints
    """Each row's finest topic, or `NOISE`."""
    merges: Ints
    """Pairs of leaves, in order: the topic that has the second joins that of the first."""

    @staticmethod
    def of(clustering: Clustering) -> "TopicTree | None":
        leaves, merges = (clustering.details.get(name) for name in TopicTree._fields)
        return None if leaves is None or merges is None else TopicTree(leaves, merges)

    @property
    def counts(self) -> range:
        """The numbers of clusters that it can be cut into."""
        finest = int(self.leaves.max()) + 1
        return range(finest - len(self.merges), finest + 1)

    def cut(self, k: int) -> Ints:
        topics = np.arange(self.counts[-1])
        for first, second in self.merges[: len(topics) - k]:
            topics[topics == topics[second]] = topics[first]
        return np.append(compacted(topics), NOISE).astype(np.int32)[self.leaves]


def ward_merges(gram: Floats, sizes: Floats, topics: Ints) -> Ints:
    """Joins leaves within their `topics` first, and then the topics.

    `gram` has the products of the leaves' sums. The cost is Ward's, between their directions.
    """
    gram, sizes = gram.astype(np.float64), sizes.astype(np.float64)
    closed, merges = np.tri(len(sizes), dtype=np.bool_), []
    apart = topics[:, None] != topics
    for _ in range(len(sizes) - 1):
        lengths = np.sqrt(gram.diagonal()) + 1e-9
        costs = (1 - gram / np.outer(lengths, lengths)) / np.add.outer(1 / sizes, 1 / sizes)
        barred = closed if (closed | apart).all() else closed | apart
        first, second = divmod(int(np.where(barred, np.inf, costs).argmin()), len(sizes))
        gram[first] += gram[second]
        gram[:, first] += gram[:, second]
        sizes[first] += sizes[second]
        closed[second] = closed[:, second] = True
        merges.append((first, second))
    return np.array(merges, np.int32).reshape(-1, 2)
