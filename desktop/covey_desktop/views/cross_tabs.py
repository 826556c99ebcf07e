"""Every column against the clusters, as a market researcher's tables have it."""

import numpy as np

from covey.core.messages import tr
from covey.plots.cross_tabs import shades_of
from covey.profiles.cross_tabs import CrossTabs, Line
from covey.runs.recipe import Run
from covey_desktop.views.heat_cells import Cells, Heading

_MOST_TABLES = 600


def cross_tab_cells(tabs: CrossTabs, run: Run, sought: str, as_index: bool) -> tuple[Cells, int]:
    """The tables whose title or answers hold `sought`, and how many more there was no room for."""
    sought, blank = sought.strip().casefold(), ("",) * (tabs.clusters + 1)
    tables = [
        each
        for each in tabs.tables
        if not sought
        or any(sought in text.casefold() for text in (each.name, each.title))
        or any(sought in line.caption.casefold() for line in each.lines if line.kind == "share")
    ]
    lines: list[Line | None] = [] if sought else list(tabs.sizes)
    rows = [Heading(each.caption, faint=each.kind == "base") for each in lines if each]
    for table in tables[:_MOST_TABLES]:
        rows.append(Heading(table.title, faint=not table.used, section=True))
        rows += [Heading(line.caption, faint=line.kind == "base") for line in table.lines]
        lines += [None, *table.lines]
    columns = [Heading(tr("All rows"), faint=True)]
    for label in range(tabs.clusters):
        columns.append(Heading(run.name_of(label), label, letter="".join(tabs.letters[label:][:1])))
    cells = Cells(
        rows,
        columns,
        [blank if each is None else _indices(each) if as_index else each.texts for each in lines],
        shades_of([None if each in tabs.sizes else each for each in lines], tabs.clusters),
        diverging=True,
        marks=[each.letters if each and each.letters else blank for each in lines],
    )
    return cells, max(len(tables) - _MOST_TABLES, 0)


def _indices(line: Line) -> tuple[str, ...]:
    if line.index is None:
        return line.texts
    return tuple(f"{each:.0f}" if np.isfinite(each) else "" for each in line.index.tolist())
