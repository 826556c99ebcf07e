"""Spaces whose coordinates have to be worked out."""

import threading
from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

from covey.core.arrays import Floats, Ints
from covey.core.notice import Notice
from covey.spaces.space import Space

T = TypeVar("T")


class Once(Generic[T]):
    """A value made when first asked for, and shared by every copy of a space."""

    def __init__(self, make: Callable[[], T]) -> None:
        self._make = make
        self._made: list[T] = []
        self._lock = threading.Lock()

    def __call__(self) -> T:
        if not self._made:
            with self._lock:
                if not self._made:
                    self._made.append(self._make())
        return self._made[0]


class Embedding(NamedTuple):
    points: Floats
    notices: tuple[Notice, ...] = ()


class EmbeddedSpace(Space):
    """Embeds its rows once. Rows taken from it keep the coordinates they have in the whole."""

    _embedding: Once[Embedding]

    def vectors(self) -> Floats:
        return self._embedding().points

    def vector_notices(self) -> tuple[Notice, ...]:
        return self._embedding().notices

    def _keep(self, rows: Ints) -> None:
        whole = self._embedding
        self._embedding = Once(lambda: whole()._replace(points=whole().points[rows]))
