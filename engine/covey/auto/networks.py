"""Find groups on a network or a matrix of similarities."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from covey.algorithms.spectral import Spectral
from covey.auto.candidates import Finalist, Request
from covey.auto.communities import MOST_SPECTRAL, judge_network
from covey.auto.families import FamilyName, Proposal
from covey.core.arrays import Sparse
from covey.core.clustering import Clustering
from covey.core.messages import tr, trn
from covey.core.monitor import Monitor
from covey.core.wording import paragraph
from covey.graphs.communities import Communities, communities_at, communities_in_number, planted_fit
from covey.graphs.core import fragment_notices
from covey.graphs.cuts import modularity
from covey.kernels import in_parallel
from covey.spaces.space import Space

_RESOLUTIONS = (1.0, 2.0, 0.5, 1.4, 0.7, 0.35)
_FITTING_STEPS = 4
_SETTLED = 1.15
_SPECTRAL_KS = range(2, 21)
_MOST_LINKS_FOR_SPECTRAL = 100_000
_FEWEST_NODES = 2
_PATIENCE = 5


def find_communities(space: Space, request: Request, monitor: Monitor) -> Clustering:
    """Leiden and spectral clustering compete to give the network its shortest description."""
    graph = space.graph
    results: dict[Finalist, Clustering] = {}
    savings: dict[Finalist, float] = {}

    def enter(family: FamilyName, found: Clustering) -> None:
        value = modularity(graph, found.labels)
        remark = tr("Modularity {value:.2f}", value=value)
        finalist = Finalist(Proposal(family, found.labels), max(value, 0), remark)
        results[finalist] = found
        # Where most pairs are linked, the links' number says nothing of how much is known.
        savings[finalist] = (
            0 if _is_dense(graph) else max(planted_fit(graph, found.labels).saving, 0)
        )
        monitor.candidate(request.candidate(finalist))

    monitor.stage(tr("Trying Leiden at several resolutions"))
    ladder = _leiden_ladder(graph, request.seed, monitor.part(0, 0.5))
    for each in ladder:
        if each.clusters > 1 or each is ladder[0]:
            enter("leiden", _as_clustering(graph, each))
    if (k := request.k) and all(each.clusters != k for each in ladder):
        start = min(ladder, key=lambda each: (each.clusters < k, abs(each.clusters - k)))
        enter(
            "leiden",
            _as_clustering(graph, communities_in_number(graph, k, start, request.seed)),
        )
    for found in _spectral(space, request, ladder[0].clusters, monitor.part(0.5, 0.75)):
        enter("spectral", found)

    ranked = sorted(results, key=lambda each: (-savings[each], -each.merit))
    best = request.first_allowed(ranked)
    if request.k and best is not ranked[0]:
        best = request.first_allowed(sorted(ranked, key=lambda each: -each.merit))
    monitor.part(0.75, 1).stage(tr("Checking whether the groups are real"))
    found = results[best]
    judgement = judge_network(graph, found, request.seed)
    found = replace(found, verdict=judgement.verdict, judgement=judgement)
    explanation = _explained(best, request, savings[best] > 0)
    return request.result(replace(found, explanation=explanation), best, ranked)


def _is_dense(graph: Sparse) -> bool:
    return bool(graph.nnz >= 0.5 * graph.shape[0] ** 2)


def _leiden_ladder(graph: Sparse, seed: int, monitor: Monitor) -> list[Communities]:
    """Fixed resolutions, 1 first; then fitted ones, which reach communities of any smallness."""
    ladder = in_parallel(
        lambda each: communities_at(graph, each, seed), _RESOLUTIONS, monitor.part(0, 0.5)
    )
    last = ladder[1]
    for step in range(0 if _is_dense(graph) else _FITTING_STEPS):
        monitor.progress(_FITTING_STEPS + step, 2 * _FITTING_STEPS)
        resolution = planted_fit(graph, last.labels).resolution
        if resolution < _SETTLED * last.resolution:
            break
        ladder.append(last := communities_at(graph, resolution, seed))
    return ladder


def _spectral(space: Space, request: Request, usual: int, monitor: Monitor) -> Iterator[Clustering]:
    """Left out, unless asked for, where it is slow or the communities are far too many for it."""
    ks = [k for k in _SPECTRAL_KS if k <= max(len(space) // _FEWEST_NODES, 2)]
    graph: Sparse = space.graph
    small = graph.nnz <= 2 * _MOST_LINKS_FOR_SPECTRAL or _is_dense(graph)
    if request.family != "spectral" and not (small and (request.k or usual) <= MOST_SPECTRAL):
        return
    monitor.stage(tr("Trying spectral clustering"))
    values = {}
    for found in Spectral(seed=request.seed).each_k(
        space, ks if request.k in (None, *ks) else [request.k or 1], monitor.quiet()
    ):
        yield found
        values[found.clusters] = modularity(space.graph, found.labels)
        monitor.progress(len(values), len(ks))
        if found.clusters >= max(max(values, key=values.__getitem__) + _PATIENCE, request.k or 0):
            break


def _as_clustering(graph: Sparse, found: Communities) -> Clustering:
    alone = int(np.count_nonzero(np.diff(graph.indptr) == 0))
    return Clustering(
        found.labels,
        modularity(graph, found.labels),
        details={"resolution": np.array([found.resolution])},
        notices=tuple(fragment_notices(alone, int((found.labels < 0).sum()) - alone, True)),
    )


def _explained(best: Finalist, request: Request, by_length: bool) -> str:
    k = best.proposal.k
    made = trn("Leiden made {count} cluster.", "Leiden made {count} clusters.", k)
    if best.proposal.family == "spectral":
        made = trn(
            "Spectral clustering made {count} cluster.",
            "Spectral clustering made {count} clusters.",
            k,
        )
    why = tr(
        "Of all the groupings tried, it keeps the most links inside clusters, beyond chance "
        "(modularity {value:.2f}).",
        value=best.merit,
    )
    if request.k or request.family:
        why = tr("That is as asked (modularity {value:.2f}).", value=best.merit)
    elif by_length:
        why = tr(
            "Of all the groupings tried, it explains the links best for its size "
            "(modularity {value:.2f}).",
            value=best.merit,
        )
    return paragraph(made, why)
