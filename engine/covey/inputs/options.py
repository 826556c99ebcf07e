"""How each kind of input that is not a table is prepared."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TextOptions:
    """For text and items."""


@dataclass(frozen=True)
class NetworkOptions:
    """For edges."""


@dataclass(frozen=True)
class ImageOptions:
    """For images."""
