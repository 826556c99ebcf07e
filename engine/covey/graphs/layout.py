"""Where to draw a network's nodes: links pull them together and all nodes push each other apart.

The forces are those of Jacomy, Venturini, Heymann and Bastian (2014), "ForceAtlas2",
doi:10.1371/journal.pone.0098679. In a large network, a sample of the nodes does the pushing.
"""

import numpy as np

from covey.core.arrays import Floats, Sparse
from covey.core.monitor import Monitor
from covey.graphs.eigenmap import smoothest_pair
from covey.graphs.packing import part_by_part
from covey.kernels import in_chunks, kernel
from covey.linalg.parts import Links, degrees

_MOST_STEPS, _FEWEST_STEPS = 300, 30
_BUDGET = 1e9  # pairs of nodes, over all steps
_MOST_PUSHING, _FEWEST_PUSHING = 1000, 64
_GRAVITY = 0.03


def network_layout(graph: Sparse, monitor: Monitor) -> Floats:
    """Nodes × 2."""
    return part_by_part(graph, lambda part: _settled(part, monitor))


def _settled(graph: Sparse, monitor: Monitor) -> Floats:
    size, random = graph.shape[0], np.random.default_rng(0)
    graph = graph.sqrt()  # heavy links pull harder, but not so hard that their nodes coincide
    graph.data /= graph.data.mean()
    masses = degrees(graph) + 1
    reach = np.sqrt(masses.sum())
    # Ranks, because a few loose nodes can take up nearly all of an eigenvector's range.
    ranks = smoothest_pair(graph, monitor.quiet()).argsort(axis=0).argsort(axis=0)
    points = np.ascontiguousarray(((ranks + random.random((size, 2))) / size - 0.5) * 2 * reach)
    pushing = min(int(np.clip(_BUDGET / _MOST_STEPS / size, _FEWEST_PUSHING, _MOST_PUSHING)), size)
    steps = int(np.clip(_BUDGET / (size * pushing + 4 * graph.nnz), _FEWEST_STEPS, _MOST_STEPS))
    links, moved = Links.of(graph), np.empty_like(points)
    for step in range(steps):
        monitor.progress(step, steps)
        chosen = random.choice(size, pushing, replace=False)
        pushers = np.vstack(
            (points[chosen].T, masses[chosen] * (masses.sum() / masses[chosen].sum()))
        )
        longest = 0.2 * reach * (1 - step / steps) ** 2
        arguments = (links, masses, np.ascontiguousarray(pushers), longest, points, moved)
        in_chunks(_move, size, *arguments, chunk=(1 << 20) // pushing)
        points, moved = moved, points
    return points


@kernel(reorder=True)
def _move(
    start: int, stop: int, links: Links, masses: Floats, pushers: Floats, longest: float,
    points: Floats, out: Floats,
) -> None:  # fmt: skip
    starts, others, weights = links
    xs, ys, pushes = pushers[0], pushers[1], pushers[2]
    for node in range(start, stop):
        x, y = points[node, 0], points[node, 1]
        across = up = 0.0
        for other in range(len(xs)):
            dx, dy = x - xs[other], y - ys[other]
            push = pushes[other] / (dx * dx + dy * dy + 1.0)
            across += dx * push
            up += dy * push
        across -= _GRAVITY * x
        up -= _GRAVITY * y
        for at in range(starts[node], starts[node + 1]):
            across += weights[at] / masses[node] * (points[others[at], 0] - x)
            up += weights[at] / masses[node] * (points[others[at], 1] - y)
        share = min(0.8, longest / (np.sqrt(across * across + up * up) + 1e-12))
        out[node, 0], out[node, 1] = x + share * across, y + share * up
