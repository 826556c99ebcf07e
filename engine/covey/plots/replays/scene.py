"""One picture of a replay."""

from dataclasses import dataclass

from covey.core.arrays import Ints, Mask
from covey.core.monitor import Snapshot


@dataclass(frozen=True, eq=False)
class Scene(Snapshot):
    """Rows that the method has not come to yet are `UNPLACED`."""

    caption: str = ""
    links: Ints | None = None
    """Pairs of rows that have been joined."""
    fresh_links: int = 0
    """How many of the last `links` this step made."""
    border: Mask | None = None
