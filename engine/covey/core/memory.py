"""Refusing work that would not fit, before it starts."""

import psutil

from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.wording import size_in_bytes

_USABLE_SHARE = 0.8


def available_memory() -> int:
    """Bytes that one job may take."""
    return int(psutil.virtual_memory().available * _USABLE_SHARE)


def require_memory(size: int, job: str, instead: str) -> None:
    """Refuse `job` if it needs more than is free; `instead` is a sentence naming what would fit."""
    free = available_memory()
    if size > free:
        raise CoveyError(
            tr(
                "{job} needs {size} of memory, and only {free} can be spared. {instead}",
                job=job,
                size=size_in_bytes(size),
                free=size_in_bytes(free),
                instead=instead,
            )
        )
