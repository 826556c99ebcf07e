"""The pieces of a report, before it takes any format. All text in them is plain."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from covey.profiles.highlights import Highlight

INK, QUIET, RULE, OTHERS = "#1c2430", "#5b6573", "#e3e6ea", "#b9bfc8"
"""The colours of text, of asides, of ruled lines, and of everyone else's bars."""


@dataclass(frozen=True)
class Text:
    text: str
    style: Literal["title", "heading", "subheading", "lead", "body", "quiet", "code"] = "body"
    dot: str | None = None
    """The colour of the cluster it is about."""
    new_page: bool = False


@dataclass(frozen=True)
class Cell:
    text: str
    value: float | None = None
    """What a spreadsheet holds in place of the text."""
    fill: str | None = None
    dot: str | None = None


@dataclass(frozen=True)
class TableBlock:
    header: Sequence[Cell]
    rows: Sequence[Sequence[Cell]]
    widths: Sequence[float]
    """In characters, or in proportion where the page is narrower."""
    numeric: Sequence[int] = ()
    """The columns that are set to the right."""


class Bar(NamedTuple):
    length: float
    """From 0 to 1."""
    text: str
    color: str


class BarLine(NamedTuple):
    title: str
    bars: Sequence[Bar]
    remark: str = ""


@dataclass(frozen=True)
class Bars:
    lines: Sequence[BarLine]
    legend: Sequence[tuple[str, str]] = ()
    """Captions and their colours."""

    @staticmethod
    def of(highlights: Sequence[Highlight], color: str, captions: tuple[str, str]) -> "Bars":
        lines = [
            BarLine(
                each.title,
                (Bar(each.bar, each.text, color), Bar(each.others_bar, each.others_text, OTHERS)),
            )
            for each in highlights
        ]
        return Bars(lines, list(zip(captions, (color, OTHERS), strict=True)))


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

    title: str
    width: float
    height: float
    png: bytes
    box: tuple[float, float, float, float]
    """The picture's left, top, width and height."""
    labels: Sequence[Label] = ()
    caption: str = ""
    legend: Sequence[tuple[str, str]] = ()


Block = Text | TableBlock | Bars | Figure


@dataclass(frozen=True)
class Document:
    title: str
    blocks: Sequence[Block]
