"""Networks with planted communities."""

import numpy as np
from scipy.sparse import csr_array


def planted_network(nodes, k, degree, mixing, seed=0):
    """Communities of unequal sizes; `mixing` is the share of links that go to any node at all."""
    random = np.random.default_rng(seed)
    shares = random.uniform(1, 2.5, k)
    ends = np.rint(np.cumsum(shares) / shares.sum() * nodes).astype(int)
    sizes = np.diff(ends, prepend=0)
    truth = np.repeat(np.arange(k), sizes)
    starts = random.integers(nodes, size=nodes * degree // 2)
    inside = ends[truth[starts]] - 1 - random.integers(sizes[truth[starts]])
    stops = np.where(
        random.random(len(starts)) < mixing, random.integers(nodes, size=len(starts)), inside
    )
    places, apart = random.permutation(nodes), starts != stops
    half = csr_array(
        (np.ones(apart.sum()), (places[starts[apart]], places[stops[apart]])), (nodes, nodes)
    )
    return (half + half.T).sign(), truth[np.argsort(places)]
