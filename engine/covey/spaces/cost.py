"""How many rows can be compared pair by pair in a given time."""

from covey.spaces.metrics import PRECOMPUTED
from covey.spaces.space import Space

_NARROW = 16
"""Up to this many columns, the cost of a distance hardly depends on their number."""


def affordable(space: Space, rows: int) -> int:
    """How many of this space's rows cost as much, pair by pair, as `rows` narrow ones."""
    if space.sparse is not None:
        width = 2 * space.sparse.nnz / len(space)
    elif space.metric == PRECOMPUTED or space.graph is not None:
        width = _NARROW
    else:
        width = space.vectors().shape[1] * (3 if space.traits.skips_missing else 1)
    return max(int(rows * min(1.0, _NARROW / max(width, 1)) ** 0.5), min(rows, 300))
