"""Covey finds the groups in data: `covey.cluster(x, "kmeans", k=3).labels`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from covey.core.errors import CoveyError
from covey.core.version import __version__

if TYPE_CHECKING:
    from covey.library import cluster, score

__all__ = ["CoveyError", "__version__", "cluster", "score"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that the window can appear before NumPy and numba are imported.
    if name in ("cluster", "score"):
        return getattr(import_module("covey.library"), name)
    raise AttributeError(f"module 'covey' has no attribute {name!r}")
