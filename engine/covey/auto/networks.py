"""Find groups on a network or a matrix of similarities."""

from dataclasses import replace

from covey.algorithms.spectral import Spectral
from covey.auto.candidates import Finalist, Request
from covey.auto.communities import judge_network
from covey.auto.families import FAMILIES, Proposal
from covey.core.clustering import Clustering
from covey.core.monitor import Monitor
from covey.core.wording import counted
from covey.graphs.cuts import modularity
from covey.spaces.space import Space

_FEWEST_NODES = 2
_PATIENCE = 5


def find_communities(space: Space, request: Request, monitor: Monitor) -> Clustering:
    """Spectral clustering, for the number of clusters with the highest modularity."""
    monitor.stage("Trying each number of communities")
    most = max(min(FAMILIES["spectral"].most, len(space) // _FEWEST_NODES), 2)
    ks = list(range(2, most + 1))
    if request.k not in (None, *ks):
        ks = [request.k or 1]
    results: dict[Finalist, Clustering] = {}
    for found in Spectral(seed=request.seed).each_k(space, ks, monitor.quiet()):
        value = modularity(space.graph, found.labels)
        finalist = Finalist(
            Proposal("spectral", found.labels), max(value, 0), f"Modularity {value:.2f}"
        )
        results[finalist] = found
        monitor.candidate(request.candidate(finalist))
        monitor.progress(len(results), 1.5 * len(ks))
        peak = max(results, key=lambda each: each.merit).proposal.k
        if found.clusters >= max(peak + _PATIENCE, request.k or 0):
            break
    ranked = sorted(results, key=lambda each: -each.merit)
    best = request.first_allowed(ranked)
    monitor.stage("Checking whether the groups are real")
    verdict = judge_network(space.graph, best.proposal.labels, request.seed).verdict
    made = counted(
        best.proposal.k, *(("segment",) if verdict == "none" else ("community", "communities"))
    )
    explanation = f"Spectral clustering made {made}, as asked."
    if request.k is None:
        explanation = (
            f"Spectral clustering made {made}, which keep more of the links inside them, beyond "
            f"chance, than any other number tried (modularity {best.merit:.2f})."
        )
    found = replace(results[best], verdict=verdict, explanation=explanation)
    return request.result(found, best, ranked)
