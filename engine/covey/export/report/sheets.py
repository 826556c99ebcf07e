"""Blocks as a sheet that reads and prints well."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from covey.core.palette import is_dark
from covey.data.workbook import Cell, Sheet, Value, row_height
from covey.export.report import blocks
from covey.export.report.blocks import QUIET, RULE, TableBlock, Text
from covey.export.report.spelling import number_format

HEADER_FILL = "#eceff3"

_A4, _A4_SIDES = 9, (595, 842)  # Excel's number for the paper, and its points
_MARGINS = 90
_POINTS_A_LETTER = 5.6
_WIDEST_UPRIGHT = 115
_WIDEST_ON_A_PAGE = 260
_SIZES = {"title": 18, "heading": 14, "subheading": 12}


def set_paper(page: Any, widths: Sequence[float]) -> float:
    """As few pages across as can be read. Gives the height of the rows that fit on one."""
    upright, across = sum(widths) <= _WIDEST_UPRIGHT, -(-sum(widths) // _WIDEST_ON_A_PAGE)
    width, height = (each - _MARGINS for each in _A4_SIDES[:: 1 if upright else -1])
    page.set_paper(_A4)
    if not upright:
        page.set_landscape()
    page.set_margins(0.5, 0.5, 0.5, 0.7)
    page.set_footer("&L&A&R&P / &N")
    page.fit_to_pages(int(across), 0)
    return 0.95 * height / min(width * across / (sum(widths) * _POINTS_A_LETTER), 1)


def printed_sheet(
    name: str,
    rows: Sequence[Sequence[Value]],
    widths: Sequence[float],
    heading: int = 0,
    then: Callable[[Any, Any], None] | None = None,
) -> Sheet:
    """Its first `heading` rows stay in view and top each page. Pages turn at empty rows."""

    def set_up(book: Any, page: Any) -> None:
        room = set_paper(page, widths)
        page.hide_gridlines(2)
        if heading:
            page.freeze_panes(heading, 1)
            page.repeat_rows(0, heading - 1)
            page.repeat_columns(0)
        page.set_h_pagebreaks(_breaks(rows, widths, heading, room))
        if then:
            then(book, page)

    return Sheet(name, rows, len(rows), header=False, widths=widths, set_up=set_up)


def sheet_of(name: str, parts: Iterable[blocks.Block], heading: int = 0) -> Sheet:
    parts, rows = list(parts), list[Sequence[Value]]()
    widths: list[float] = []
    for table in (each for each in parts if isinstance(each, TableBlock)):
        widths += table.widths[len(widths) :]
    widths = widths or [100]
    for block in parts:
        if isinstance(block, Text):
            rows += [[]] * bool(block.style in _SIZES and rows and rows[-1])
            rows.append([text_cell(block.text, block.style, len(widths))])
        elif isinstance(block, TableBlock):
            rows.append([heading_cell(each) for each in _line(block.header, block)])
            rows += [*(_line(line, block) for line in block.rows), []]
    return printed_sheet(name, rows, widths, heading)


def text_cell(text: str, style: str, span: int) -> Cell:
    ink, size = QUIET if style == "quiet" else None, _SIZES.get(style, 0)
    return Cell(text[:32_000], style in _SIZES, wrap=True, ink=ink, size=size, span=span)


def heading_cell(cell: Cell) -> Cell:
    return cell._replace(bold=True, wrap=True, fill=cell.fill or HEADER_FILL)


def name_cell(name: str, color: str) -> Cell:
    return Cell(name, True, color, True, ink="#ffffff" if is_dark(color) else None)


def figure_cell(text: str, value: float | None) -> Cell:
    """A number that shows as its text does; or, as for a date, the text itself."""
    code = "" if value is None else "0%" if text in ("<1%", ">99%") else number_format(text, value)
    return Cell(value, number_format=code) if code else Cell(text, wrap=True)


def _line(cells: Sequence[blocks.Cell], table: TableBlock) -> list[Cell]:
    made = (
        name_cell(each.text, each.dot)._replace(
            value=each.text if each.value is None else each.value
        )
        if each.dot
        else figure_cell(each.text, each.value)._replace(fill=each.fill)
        for each in cells
    )
    return [
        each._replace(align="center" if at in table.numeric else "", rule=RULE)
        for at, each in enumerate(made)
    ]


def _breaks(
    rows: Sequence[Sequence[Value]], widths: Sequence[float], heading: int, room: float
) -> list[int]:
    heights = [row_height(each, widths) for each in rows]
    breaks, start, gap, used = [], heading, heading, 0.0
    room -= sum(heights[:heading])
    for at in range(heading, len(rows)):
        used += heights[at]
        if not rows[at]:
            gap = at + 1
        elif used > room and at > start:
            if gap > start:  # a table longer than a page is left to the spreadsheet
                breaks.append(gap)
            start = gap if gap > start else at
            used = sum(heights[start : at + 1])
    return breaks
