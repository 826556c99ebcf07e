"""Leiden's three phases. `scale` is the resolution over the total strength of the nodes."""

import numpy as np

from covey.core.arrays import Array, Floats, Ints
from covey.kernels import kernel, stopped
from covey.linalg.parts import Links

_ROUNDING = 1e-12


@kernel
def strengths_of(links: Links) -> Floats:
    strengths = np.zeros(len(links.starts) - 1)
    for node in range(len(strengths)):
        total = 0.0
        for at in range(links.starts[node], links.starts[node + 1]):
            total += links.weights[at]
        strengths[node] = total
    return strengths


@kernel
def renumbered(labels: Ints) -> tuple[Ints, int]:
    numbers, out = np.full(len(labels), -1, np.int32), np.empty(len(labels), np.uint32)
    count = 0
    for node in range(len(labels)):
        if numbers[labels[node]] < 0:
            numbers[labels[node]] = count
            count += 1
        out[node] = numbers[labels[node]]
    return out, count


@kernel
def move_nodes(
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
def refined(links: Links, strengths: Floats, labels: Ints, order: Ints, scale: float) -> Ints:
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
def aggregated(links: Links, parts: Ints, count: int, loops: bool) -> Links:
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
