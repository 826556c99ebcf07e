"""The verdict on a network: its modularity against that of networks rewired by chance."""

import numpy as np

from covey.algorithms.spectral import Spectral
from covey.auto.judgement import LINKS, Evidence, Judgement, judgement_from
from covey.core.arrays import Floats, Ints, Sparse
from covey.core.clustering import Clustering
from covey.core.errors import CoveyError
from covey.core.monitor import active_monitor
from covey.graphs.communities import communities_at, merged_to, planted_fit
from covey.graphs.cuts import modularity
from covey.kernels import in_parallel
from covey.scores.agreement import best_overlaps
from covey.spaces.graph import GraphSpace

MOST_SPECTRAL = 50

_MOST_TRIALS, _FEWEST_TRIALS = 6, 2
_LINKS_TO_SPEND = 300_000
_KEPT_SHARE = 0.9
_JITTER = 0.1
_DENSE = 0.5
_REPAIRS, _FEW_FAULTS = 40, 0.01
_DEVIATIONS = 3.0
_SLIGHT, _CLEAR = 1.1, 1.3


def judge_network(
    graph: Sparse, clustering: Clustering, seed: int, resolution: float | None = None
) -> Judgement:
    """Each network is divided as this one was: by Leiden, given a resolution, or spectrally."""
    from scipy.sparse import triu

    labels = clustering.labels
    if "resolution" in clustering.details:
        resolution = float(clustering.details["resolution"][0])
    elif resolution is None and clustering.clusters > MOST_SPECTRAL:
        resolution = planted_fit(graph, labels).resolution
    sizes, links = np.bincount(labels + 1, minlength=1)[1:], triu(graph, 1, format="coo")
    k = max(len(sizes), 2)
    trials = range(int(np.clip(_LINKS_TO_SPEND // max(links.nnz, 1), _FEWEST_TRIALS, _MOST_TRIALS)))
    complete = graph.nnz >= _DENSE * graph.shape[0] ** 2  # then only the weights can vary

    def divided(network: Sparse) -> Ints:
        if resolution is None:
            return _spectral(network, k, seed)
        # Below 1, Leiden leaves a network with no communities whole, which is no fair rival.
        found = communities_at(network, max(resolution, 1), seed).labels
        return found if k > MOST_SPECTRAL and resolution >= 1 else merged_to(network, found, k)

    def by_chance(trial: int) -> float:
        random, ends = np.random.default_rng([seed, trial]), np.append(links.row, links.col)
        if not complete:
            _rewire(ends, random)
        starts, stops = ends.reshape(2, -1)
        rewired = _network(graph, starts, stops, random.permutation(links.data))
        return modularity(rewired, divided(rewired))

    def resampled(trial: int) -> Floats:
        random = np.random.default_rng([seed, trial, 1])
        kept = complete | (random.random(links.nnz) < _KEPT_SHARE)
        weights = links.data * (random.normal(1, _JITTER, links.nnz).clip(0.5) if complete else 1)
        found = divided(_network(graph, links.row[kept], links.col[kept], weights[kept]))
        return best_overlaps(np.where(found < 0, -1, labels), found, len(sizes))

    chance = np.maximum(in_parallel(by_chance, trials), 0)
    own = modularity(graph, labels)
    best = max(own, modularity(graph, divided(graph)))
    beyond = max(_SLIGHT * chance.mean(), chance.mean() + _DEVIATIONS * chance.std()) + 0.005
    evidence = Evidence(best > beyond, own > max(beyond, _CLEAR * chance.mean(), 0.2))
    return judgement_from(evidence, np.mean(in_parallel(resampled, trials), axis=0), sizes, LINKS)


def _rewire(ends: Ints, random: np.random.Generator) -> None:
    """Pair the links' ends by chance, then again where that made a loop or a double link."""
    random.shuffle(ends)
    starts, stops = ends.reshape(2, -1)
    for _ in range(_REPAIRS):
        active_monitor().check()
        keys = np.minimum(starts, stops).astype(np.int64) * (int(ends.max()) + 1)
        faulty = np.ones(len(keys), np.bool_)
        faulty[np.unique(keys + np.maximum(starts, stops), return_index=True)[1]] = False
        faulty |= starts == stops
        if faulty.mean() < _FEW_FAULTS:
            break
        faulty[random.integers(len(faulty), size=np.count_nonzero(faulty) // 2 + 1)] = True
        both = np.tile(faulty, 2)
        ends[both] = random.permutation(ends[both])


def _network(like: Sparse, starts: Ints, ends: Ints, weights: Floats) -> Sparse:
    from scipy.sparse import csr_array

    apart = starts != ends
    half = csr_array((weights[apart], (starts[apart], ends[apart])), shape=like.shape)
    return half + half.T


def _spectral(graph: Sparse, k: int, seed: int) -> Ints:
    try:
        return Spectral(k, seed=seed).run(GraphSpace(graph), active_monitor().quiet()).labels
    except CoveyError:  # too few links are left for that many
        return np.zeros(graph.shape[0], np.int32)
