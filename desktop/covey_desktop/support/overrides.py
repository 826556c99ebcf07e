"""An error in a method that Qt calls must reach the user as a message, and not as a crash.

Before 3.12, Python leaves the error of an operation such as `[][0]` as a bare string until some
handler asks for it. PySide takes that string for an exception, and the process dies. Passing
through a handler is enough to make it one.
"""

import sys
from collections.abc import Callable, Iterator
from functools import wraps
from inspect import isfunction
from typing import Any

from shiboken6 import Shiboken


def guard_overrides() -> Iterator[None]:
    """Guards those of Covey's classes that have been imported, one at each step."""
    if sys.version_info < (3, 12):
        for kind in dict.fromkeys(_descendants(Shiboken.Object)):
            if _is_ours(kind):
                for name, method in _overrides(kind).items():
                    setattr(kind, name, _guarded(method))
                yield


def _descendants(kind: type) -> Iterator[type]:
    children: list[type] = kind.__subclasses__()
    for child in children:
        yield child
        yield from _descendants(child)


def _is_ours(defined: object) -> bool:
    return defined.__module__.startswith("covey_desktop")


def _overrides(kind: type) -> dict[str, Callable[..., Any]]:
    """Its own, and those of pyqtgraph's that lead to Covey's code."""
    qt_names: set[str] = set()
    members: dict[str, Any] = {}
    for base in reversed(kind.__mro__):
        members |= vars(base)
        if base.__module__.startswith("PySide6"):
            qt_names.update(vars(base))
    return {
        name: method
        for name, method in members.items()
        if name in qt_names and not name.startswith("_")
        if isfunction(method) and not hasattr(method, "__wrapped__")
        if _is_ours(method) or name.endswith(("Event", "paint", "boundingRect"))
    }


def _guarded(method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    def guarded(*arguments: Any, **keywords: Any) -> Any:
        try:
            return method(*arguments, **keywords)
        except Exception:
            raise

    return guarded
