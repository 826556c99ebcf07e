"""Communities of high modularity, by the Leiden algorithm.

Traag, Waltman and van Eck (2019), "From Louvain to Leiden", doi:10.1038/s41598-019-41695-z.
Refinement takes the best merge, which is the paper's random choice as its θ goes to zero.
"""

import numpy as np

from covey.core.arrays import Array, Floats, Ints, Sparse
from covey.core.monitor import active_monitor
from covey.kernels import kernel, stopped
from covey.linalg.parts import Links, totals_by

_LINKS_TO_SPEND = 2_000_000
_FEWEST_ROUNDS, _MOST_ROUNDS = 2, 10
_BLOCKS = 2048
_ROUNDING = 1e-12


def leiden(
    graph: Sparse,
    resolution: float = 1.0,
    seed: int = 0,
    start: Ints | None = None,
    rounds: int | None = None,
) -> Ints:
    """Each node's community, numbered by first node. Every community is connected.

    `graph` is symmetric, with positive weights. Each round starts from the last one's answer,
    the first from `start`; by default a small graph gets more rounds than a large one.
    """
    links, random = Links.of(graph), np.random.default_rng(seed)
    strengths = _strengths(links)
    labels = np.arange(len(strengths), dtype=np.uint32)
    if not strengths.any():
        return labels.view(np.int32)
    if start is not None:
        labels = _renumbered(start.astype(np.uint32))[0]
    rounds = rounds or int(np.clip(_LINKS_TO_SPEND // graph.nnz, _FEWEST_ROUNDS, _MOST_ROUNDS))
    for _ in range(rounds):
        before = labels
        labels = _round(links, strengths, labels.copy(), resolution / strengths.sum(), random)
        if np.array_equal(before, labels):
            break
    return labels.view(np.int32)


def community_graph(graph: Sparse, labels: Ints) -> Sparse:
    """One node for each community. The diagonal holds the links inside it, counted both ways."""
    count = int(labels.max()) + 1
    return _aggregated(Links.of(graph), labels.astype(np.uint32), count, True).graph()


def _round(
    links: Links, strengths: Floats, labels: Ints, scale: float, random: np.random.Generator
) -> Ints:
    """Move nodes, refine, aggregate; and again, until each community is one node."""
    monitor, nodes = active_monitor(), np.arange(len(labels))
    while True:
        order = _shuffled(len(labels), random)
        _move_nodes(links, strengths, labels, order, scale, monitor.flag)
        monitor.check()
        labels, communities = _renumbered(labels)
        if communities == len(labels):
            break
        parts, count = _renumbered(_refined(links, strengths, labels, order, scale))
        if count == len(labels):  # no merge gains anything, so every node may as well stand alone
            labels = parts
            break
        links, strengths = _aggregated(links, parts, count, False), totals_by(parts, strengths)
        above = np.empty(count, np.uint32)
        above[parts] = labels
        labels, nodes = above, parts[nodes]
    return _renumbered(labels[nodes])[0]


def _shuffled(count: int, random: np.random.Generator) -> Ints:
    """A large graph is shuffled in blocks, so that its links are still read in runs."""
    size = max(count // _BLOCKS, 1)
    order = np.add.outer(random.permutation(-(-count // size)) * size, np.arange(size)).ravel()
    return np.asarray(order[order < count], np.uint32)


@kernel
def _strengths(links: Links) -> Floats:
    strengths = np.zeros(len(links.starts) - 1)
    for node in range(len(strengths)):
        total = 0.0
        for at in range(links.starts[node], links.starts[node + 1]):
            total += links.weights[at]
        strengths[node] = total
    return strengths


@kernel
def _renumbered(labels: Ints) -> tuple[Ints, int]:
    numbers, out = np.full(len(labels), -1, np.int32), np.empty(len(labels), np.uint32)
    count = 0
    for node in range(len(labels)):
        if numbers[labels[node]] < 0:
            numbers[labels[node]] = count
            count += 1
        out[node] = numbers[labels[node]]
    return out, count


@kernel
def _move_nodes(
    links: Links, strengths: Floats, labels: Ints, order: Ints, scale: float, flag: Array
) -> None:
    """Fast local moving: a node is visited again only after a neighbour has moved."""
    starts, others, weights = links
    count = len(labels)
    volumes, sizes = np.zeros(count), np.zeros(count, np.int32)
    for node in range(count):
        volumes[labels[node]] += strengths[node]
        sizes[labels[node]] += 1
    unused, spare = np.empty(count, np.uint32), 0
    for label in range(count):
        unused[spare] = label
        spare += sizes[label] == 0
    queue, queued = np.empty(count + 1, np.uint32), np.ones(count, np.bool_)
    for place in range(count):
        queue[place] = order[place]
    shared, touched = np.zeros(count), np.empty(count + 1, np.uint32)
    head, tail = 0, count
    while head != tail and not stopped(flag):
        visited = queue[head]
        head = head + 1 if head < count else 0
        queued[visited] = False
        found = np.uint64(0)
        for at in range(starts[visited], starts[visited + 1]):
            if others[at] != visited:
                theirs = labels[others[at]]
                touched[found] = theirs
                found += np.uint64(shared[theirs] == 0)
                shared[theirs] += weights[at]
        own, cost = labels[visited], scale * strengths[visited]
        volumes[own] -= strengths[visited]
        best, most = own, shared[own] - cost * volumes[own] + _ROUNDING * strengths[visited]
        for at in range(found):
            theirs = touched[at]
            gain = shared[theirs] - cost * volumes[theirs]
            shared[theirs] = 0.0
            if gain > most:
                best, most = theirs, gain
        if most < 0 and sizes[own] > 1:
            spare -= 1
            best = unused[spare]
        volumes[best] += strengths[visited]
        if best == own:
            continue
        labels[visited] = best
        sizes[own] -= 1
        sizes[best] += 1
        if sizes[own] == 0:
            unused[spare], volumes[own] = own, 0.0
            spare += 1
        for at in range(starts[visited], starts[visited + 1]):
            other = others[at]
            wanted = (labels[other] != best) & (not queued[other])
            queue[tail] = other
            queued[other] |= wanted
            tail += wanted
            tail = tail if tail <= count else 0


@kernel
def _refined(links: Links, strengths: Floats, labels: Ints, order: Ints, scale: float) -> Ints:
    """Parts of the communities, grown from single nodes that are well connected to theirs."""
    starts, others, weights = links
    count = len(labels)
    wholes, leaving, volumes = np.zeros(count), np.zeros(count), np.empty(count)
    parts, alone = np.empty(count, np.uint32), np.ones(count, np.bool_)
    for node in range(count):
        inside = 0.0
        for at in range(starts[node], starts[node + 1]):
            inside += weights[at] * ((labels[others[at]] == labels[node]) & (others[at] != node))
        parts[node], volumes[node], leaving[node] = node, strengths[node], inside
        wholes[labels[node]] += strengths[node]
    shared, touched = np.zeros(count), np.empty(count + 1, np.uint32)
    for visited in order:
        own, cost = labels[visited], scale * strengths[visited]
        if not alone[visited] or leaving[visited] < cost * (wholes[own] - strengths[visited]):
            continue
        found = np.uint64(0)
        for at in range(starts[visited], starts[visited + 1]):
            other = others[at]
            part, weight = parts[other], weights[at] * ((labels[other] == own) & (other != visited))
            touched[found] = part
            found += np.uint64((shared[part] == 0) & (weight > 0))
            shared[part] += weight
        best, most, joining = visited, 0.0, 0.0
        for at in range(found):
            part = touched[at]
            gain = shared[part] - cost * volumes[part]
            rest = wholes[own] - volumes[part]
            if gain >= most and leaving[part] >= scale * volumes[part] * rest:
                best, most, joining = part, gain, shared[part]
            shared[part] = 0.0
        if best != visited:
            parts[visited], alone[best] = best, False
            volumes[best] += strengths[visited]
            leaving[best] += leaving[visited] - 2 * joining
    return parts


@kernel
def _aggregated(links: Links, parts: Ints, count: int, loops: bool) -> Links:
    starts, others, weights = links
    firsts, nexts = np.full(count, -1, np.int32), np.empty(len(parts), np.int32)
    for node in range(len(parts) - 1, -1, -1):
        nexts[node], firsts[parts[node]] = firsts[parts[node]], node
    room = min(len(others), count * count) + 1
    new_starts, new_others = np.zeros(count + 1, np.uint64), np.empty(room, np.uint32)
    new_weights, shared = np.empty(room), np.zeros(count)
    to = np.uint64(0)
    for part in range(count):
        node = firsts[part]
        shared[part] = 0.0 if loops else 1.0  # a part that seems met already is not listed
        while node >= 0:
            for at in range(starts[node], starts[node + 1]):
                theirs = parts[others[at]]
                new_others[to] = theirs
                to += np.uint64(shared[theirs] == 0)
                shared[theirs] += weights[at]
            node = nexts[node]
        for at in range(new_starts[part], to):
            new_weights[at] = shared[new_others[at]]
            shared[new_others[at]] = 0.0
        shared[part], new_starts[part + 1] = 0.0, to
    return Links(new_starts, new_others[:to], new_weights[:to])
