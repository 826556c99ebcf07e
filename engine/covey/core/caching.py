"""A cached property that several threads can work out at once, each for its own object."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class unlocked_property(Generic[T]):
    """Before Python 3.12, `functools.cached_property` has one lock for all instances."""

    def __init__(self, make: Callable[[Any], T]) -> None:
        self._make, self.__doc__ = make, make.__doc__

    def __get__(self, instance: Any, owner: type | None = None) -> T:
        if instance is None:
            raise AttributeError(self._make.__name__)
        value: T = vars(instance).setdefault(self._make.__name__, self._make(instance))
        return value
