"""An error in a method that Qt calls must reach the user as a message, and not as a crash.

Before 3.12, Python leaves the error of an operation such as `[][0]` as a bare string until some
handler asks for it. PySide takes that string for an exception, and the process dies. Passing
through a handler is enough to make it one.

While PySide holds an error for the Python code that led to the call, it frees other overrides that
it looks up. So an event's error, for which nothing waits, is reported on the spot.
"""

import sys
from collections.abc import Callable, Iterator
from functools import wraps
from inspect import isfunction
from typing import Any

from shiboken6 import Shiboken


def guard_overrides() -> Iterator[None]:
    """Guards those of Covey's classes that have been imported, one at each step."""
    for kind in dict.fromkeys(_descendants(Shiboken.Object)):
        if _is_ours(kind):
            for name, method in _overrides(kind).items():
                setattr(kind, name, _guarded(method, name.endswith("Event")))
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


def _guarded(method: Callable[..., Any], is_event: bool) -> Callable[..., Any]:
    @wraps(method)
    def guarded(*arguments: Any, **keywords: Any) -> Any:
        try:
            return method(*arguments, **keywords)
        except Exception as error:
            if not is_event:
                raise
            return sys.excepthook(type(error), error, error.__traceback__)

    return guarded
