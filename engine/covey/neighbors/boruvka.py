"""The bookkeeping of Borůvka's method: each round, every component takes its shortest way out.

Most ways out are in the rows' lists of neighbours. A row is searched for only while its `floor`
is below the shortest way known for its component.
"""

from typing import NamedTuple

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.kernels.lean import inner, lean
from covey.kernels.simd import first_lane, item

NONE = -1
CONSULTED = 32
"""No more of a list than this is read."""


class Forest(NamedTuple):
    # For each row.
    component: Ints
    core: Floats
    """No edge of a row is shorter than this."""
    partner: Ints
    """The nearest row known in another component, or `NONE`."""
    length: Floats
    floor: Floats
    """No unlisted row of another component is nearer."""
    # For each component.
    shortest: Floats
    leaver: Ints
    """The row from which the shortest known way out starts."""
    parent: Ints
    size: Ints
    # The edges taken.
    pairs: Ints
    lengths: Floats


def new_forest(count: int, core: Floats, floor: Floats) -> Forest:
    """Every row alone. `core` and `floor` may be padded beyond `count`."""
    rows = np.arange(len(core), dtype=np.int32)
    rows[count:] = 0
    return Forest(
        component=rows,
        core=core,
        partner=rows[:count].copy(),
        length=np.empty(count),
        floor=floor,
        shortest=np.full(count, np.inf),
        leaver=np.full(count, NONE, np.int32),
        parent=np.empty(count, np.int32),
        size=np.ones(count, np.int32),
        pairs=np.empty((count - 1, 2), np.int32),
        lengths=np.empty(count - 1),
    )


@lean
def consult_lists(start: int, stop: int, forest: Forest, listed: Ints, distances: Floats) -> None:
    """Find a listed partner for each row whose last one has joined its component."""
    width = listed.shape[1]
    for row in range(start, stop):
        own, partner = item(forest.component, row), item(forest.partner, row)
        if partner == NONE or item(forest.component, partner) != own:
            continue
        outside = 0  # a bit for each listed row of another component
        for slot in range(min(width, CONSULTED)):
            outside |= (item(forest.component, item(listed, row * width + slot)) != own) << slot
        partner, least, own_core = NONE, np.inf, item(forest.core, row)
        while outside:
            slot = row * width + first_lane(outside)
            outside &= outside - 1
            other, distance = item(listed, slot), item(distances, slot)
            length = max(distance, item(forest.core, other), own_core)
            if length < least:
                partner, least = other, length
            if least <= max(distance, own_core):  # the list is in order, so none can be nearer
                break
        forest.partner[row], forest.length[row] = partner, least


@lean
def find_shortest(forest: Forest) -> None:
    """Bring each component's shortest way out up to date with its rows'."""
    for row in range(len(forest.partner)):
        own = item(forest.component, row)
        if forest.length[row] < item(forest.shortest, own):
            forest.shortest[own], forest.leaver[own] = forest.length[row], row


@inner
def root_of(parent: Ints, node: int) -> int:
    """The representative of a disjoint set, halving the path to it."""
    while item(parent, node) != node:
        above = item(parent, item(parent, node))
        parent[node] = above
        node = above
    return node


@lean
def join(forest: Forest, components: int, resting: int) -> int:
    """Take the way out of each component but `resting`; renumber; give how many are left.

    Ties need no order: ways that close a loop are all equally long, and the last is dropped.
    """
    parent, edges = forest.parent, len(forest.partner) - components
    for component in range(components):
        parent[component] = component
    for component in range(components):
        row = forest.leaver[component]
        if component == resting or row == NONE:
            continue
        partner = item(forest.partner, row)
        own, other = root_of(parent, component), root_of(parent, item(forest.component, partner))
        if own != other:
            parent[max(own, other)] = min(own, other)
            forest.pairs[edges, 0], forest.pairs[edges, 1] = row, partner
            forest.lengths[edges] = forest.shortest[component]
            edges += 1
    left = 0
    for component in range(components):  # a parent comes before its children
        size = forest.size[component]
        if parent[component] == component:
            parent[component], forest.size[left] = left, size
            left += 1
        else:
            parent[component] = item(parent, parent[component])
            forest.size[parent[component]] += size
    for row in range(len(forest.partner)):
        forest.component[row] = item(parent, forest.component[row])
    for component in range(left):
        forest.shortest[component], forest.leaver[component] = np.inf, NONE
    return left
