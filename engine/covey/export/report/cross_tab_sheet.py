"""The cross-tabs as one sheet: clusters across, every column of the file down."""

from functools import lru_cache

from covey.core.messages import tr
from covey.data.workbook import Cell, Sheet, Value
from covey.export.report.blocks import INK, QUIET, RULE
from covey.export.report.content import Content
from covey.export.report.sheets import (
    HEADER_FILL,
    figure_cell,
    heading_cell,
    name_cell,
    printed_sheet,
    text_cell,
)
from covey.profiles.cross_tabs import CrossTabs, Line

_HIGH, _LOW = 120, 80
_SLIGHT = 0.03  # a rare answer has a wild index
_HIGH_FILL, _LOW_FILL = "#f8dfdb", "#dce8f5"


def cross_tab_sheet(content: Content, tabs: CrossTabs) -> Sheet:
    labels, letters = range(tabs.clusters), tabs.letters
    tags = letters or [str(label + 1) for label in labels]
    beside = 1 + bool(letters)  # each figure has a column for its letters
    own = [14, max(len(letters) + 0.5, 4)][:beside]
    widths = [46, 11, *own * tabs.clusters, 2, *[6] * tabs.clusters]
    blank = heading_cell(Cell(""))
    names: list[Value] = [blank, heading_cell(Cell(tr("All rows"), align="center"))]
    under: list[Value] = [blank, blank]
    for label, tag in enumerate(tags):
        name = name_cell(content.run.name_of(label), content.color(label))
        names += [name._replace(align="center", span=beside), None][:beside]
        under += [heading_cell(Cell(tag, align="center", span=beside)), None][:beside]
    names += [None, heading_cell(Cell(tr("Index"), align="center", span=tabs.clusters))]
    under += [None, *(heading_cell(Cell(tag, align="right")) for tag in tags)]
    rows: list[list[Value]] = [names, under, *(_row(each, beside) for each in tabs.sizes), []]
    rows += [[text_cell(tabs.note, "quiet", len(widths))], []]
    for table in tabs.tables:
        form = tr("{column}  (formed the clusters)") if table.used else "{column}"
        title = form.format(column=table.title)
        if _letters(table.name) not in _letters(table.title):
            title = f"{title}  [{table.name}]"
        rows.append([Cell(title[:2000], True, HEADER_FILL, True, rule=INK, span=len(widths))])
        rows += [*(_row(each, beside) for each in table.lines), []]
    return printed_sheet(tr("Cross-tabs"), rows, widths, heading=2)


def _row(line: Line, beside: int) -> list[Value]:
    bold, ink = (
        line.kind in ("box", "mean", "share-of-total"),
        QUIET if line.kind == "base" else None,
    )
    row: list[Value] = [Cell(line.caption, bold, wrap=True, ink=ink, rule=RULE)]
    for at, (text, value) in enumerate(zip(line.texts, line.values.tolist(), strict=True)):
        share = text and line.kind in ("share", "box", "share-of-total")
        shown = Cell(value, number_format="0%") if share else figure_cell(text, value)
        row.append(
            Cell(shown.value, bold, None, False, shown.number_format, "right", ink, rule=RULE)
        )
        if at and beside > 1:
            row.append(_letter_cell(line.letters[at]))
    row.append(None)
    for at, index in enumerate([] if line.index is None else line.index[1:].round().tolist(), 1):
        fill = _HIGH_FILL if index >= _HIGH else _LOW_FILL if index <= _LOW else None
        slight = line.kind != "mean" and abs(line.values[at] - line.values[0]) < _SLIGHT
        row.append(_index_cell(index, None if slight else fill))
    return row


# Shared, since collecting so many objects would stall the window.
@lru_cache(256)
def _letter_cell(letters: str) -> Cell:
    return Cell(letters, True, align="center", rule=RULE)


@lru_cache(1024)
def _index_cell(index: float, fill: str | None) -> Cell:
    return Cell(index, fill=fill, number_format="0", rule=RULE)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
