"""The pieces of a report, before it takes any format. All text in them is plain."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple


@dataclass(frozen=True)
class Text:
    text: str
    style: Literal["title", "heading", "subheading", "lead", "body", "quiet", "code"] = "body"
    dot: str | None = None
    """The colour of the cluster it is about."""


@dataclass(frozen=True)
class Cell:
    text: str
    value: float | None = None
    """What a spreadsheet holds in place of the text."""
    fill: str | None = None
    dot: str | None = None


@dataclass(frozen=True)
class Grid:
    header: Sequence[Cell]
    rows: Sequence[Sequence[Cell]]
    widths: Sequence[float]
    """In characters, or in proportion where the page is narrower."""
    numeric: Sequence[int] = ()
    """The columns that are set to the right."""


class Label(NamedTuple):
    x: float
    y: float
    """Of the baseline, down from the figure's top."""
    text: str
    anchor: Literal["start", "middle", "end"] = "middle"
    upright: bool = False


@dataclass(frozen=True)
class Figure:
    """A picture with text around it, measured in points."""

    width: float
    height: float
    png: bytes
    box: tuple[float, float, float, float]
    """The picture's left, top, width and height."""
    labels: Sequence[Label]
    caption: str


Block = Text | Grid | Figure


@dataclass(frozen=True)
class Document:
    title: str
    blocks: Sequence[Block]
