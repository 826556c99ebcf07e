"""What the lines around the header say of each column: its name, question and annotations."""

import re
from dataclasses import dataclass, field

import numpy as np

from covey.core.messages import tr
from covey.data.grid import CellGrid
from covey.data.header import UNIT, Line, Outline

_STOCK_CAPTIONS = {"response", "open-ended response"}
"""What SurveyMonkey puts under a question that has one column."""
_SAMPLE_LINE = "!Sample_"


@dataclass
class Heading:
    name: str
    question: str = ""
    description: str = ""
    annotations: dict[str, str] = field(default_factory=dict)


def headings(outline: Outline, header: Line | None, start: int) -> list[Heading]:
    """One for each of the grid's columns. The rows begin at line `start`."""
    grid = outline.grid
    if not header:
        return [Heading("") for _ in grid.columns]
    found = _named(grid, header)
    for index in range(header.index + 1, min(start, header.index + 20, len(grid))):
        _add_line(found, [text.strip() for text in grid.line(index)], outline)
    for index in outline.preamble.tolist():  # the Gene Expression Omnibus describes samples above
        key = grid.columns[0].texts(np.array([index]))[0]
        if key.startswith(_SAMPLE_LINE) and len(set((cells := grid.line(index))[1:])) > 1:
            for heading, text in zip(found[1:], cells[1:], strict=True):
                name, colon, value = text.partition(": ")
                heading.annotations[name if colon else key.removeprefix(_SAMPLE_LINE)] = (
                    value or text
                )
    return found


def _named(grid: CellGrid, header: Line) -> list[Heading]:
    """The header's cells, completed from a line of group names above where they need it."""
    names = [name.strip() for name in grid.line(header.index)]
    if names[0].startswith("# ") and not names[0].startswith("# of") and len(names) > 1:
        names[0] = names[0][2:]
    given = [name for name in names if name]
    repeats = len(set(given)) < len(given) or not _STOCK_CAPTIONS.isdisjoint(map(str.lower, given))
    repeats |= any(re.fullmatch(r"[(\[].*[)\]]", name) for name in given)  # units are no names
    if not header.index or grid.filled[header.index - 1] < 2 or not (repeats or "" in names):
        return list(map(Heading, names))
    group, found = "", []
    for name, above in zip(names, grid.line(header.index - 1), strict=True):
        group = above.strip() or group
        if not name or name.lower() in _STOCK_CAPTIONS or name == group:
            found.append(Heading(above.strip() or name))
        else:
            found.append(
                Heading(
                    f"{group} {name}" if repeats else name, group, name if repeats and group else ""
                )
            )
    return found


def _add_line(found: list[Heading], texts: list[str], outline: Outline) -> None:
    """A line under the header holds questions, or else a value that describes each column."""
    if any(text.startswith('{"ImportId"') for text in texts):
        return
    measured = {outline.places[column] for column in outline.values}
    label = "" if 0 in measured or texts[0].isdigit() else texts[0]
    said = [text for text in texts[bool(label) :] if text.strip(" -=_:+")]
    are_units = bool(said) and sum(bool(UNIT.fullmatch(text)) for text in said) * 2 >= len(said)
    repeated = len(set(said)) * 2 <= len(said) or all(
        re.fullmatch(r"[\d./-]+", each) for each in said
    )
    for place, (heading, text) in enumerate(zip(found, texts, strict=True)):
        if not text.strip(" -=_:+"):
            continue
        if not heading.name and len(text) > 2:
            heading.name = text
        elif are_units or repeated:
            if place or not label:
                key = tr("unit") if are_units else label or tr("second header")
                heading.annotations.setdefault(key, text)
        elif not heading.description:
            heading.description = " ".join(text.split())
