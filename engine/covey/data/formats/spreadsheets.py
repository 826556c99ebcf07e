"""Excel and OpenDocument workbooks."""

import datetime
import io
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from functools import cache
from typing import Any, TypeVar

import python_calamine as calamine

from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.data.content import Content
from covey.data.formats.sheet_limits import check_archive, check_area
from covey.data.formats.sheets import choose_sheet
from covey.data.grid import blocks_of_rows, grid_of
from covey.data.options import ReadOptions

OLD_EXCEL_MARK = b"\xd0\xcf\x11\xe0"

T = TypeVar("T")

_NOTES_COUNT_FOR = 0.2


def read_spreadsheet(data: bytes, options: ReadOptions, monitor: Monitor) -> Content:
    has_merges = data.startswith(OLD_EXCEL_MARK) or check_archive(data, monitor.part(0, 0.15))
    book = _stoppable(lambda: calamine.load_workbook(io.BytesIO(data)), monitor)
    sheets = [each for each in book.sheets_metadata if each.typ == calamine.SheetTypeEnum.WorkSheet]
    shown = [each.name for each in sheets if each.visible == calamine.SheetVisibleEnum.Visible]
    names = tuple(each.name for each in sheets)

    @cache
    def load(name: str) -> calamine.CalamineSheet:
        return _stoppable(
            lambda: book.get_sheet_by_name(name, load_merged_cells=has_merges), monitor
        )

    candidates = shown if shown and options.sheet is None else names
    name, notices = choose_sheet(candidates, options.sheet, lambda name: _size(load(name)))
    sheet = load(name)
    if sheet.end is None:
        raise CoveyError(tr("Its sheet “{name}” is empty.", name=name))
    check_area(sheet.end[0] + 1, sheet.width)
    blocks = blocks_of_rows(_rows(sheet, has_merges), sheet.width)
    grid = grid_of(blocks, sheet.end[0] + 1, monitor.part(0.5, 1))
    return Content(grid, sheet=name, sheets=names, notices=notices)


def _stoppable(work: Callable[[], T], monitor: Monitor) -> T:
    """calamine cannot be interrupted, so it works in a thread that Stop leaves behind."""
    result: Future[T] = Future()

    def run() -> None:
        try:
            result.set_result(work())
        except BaseException as error:  # a panic in Rust is no Exception
            result.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    while not wait([result], 0.03).done:
        monitor.check()
    if isinstance(result.exception(), calamine.PasswordError):
        raise CoveyError(tr("It is protected by a password. Save a copy without one."))
    if result.exception():
        raise CoveyError(
            tr(
                "It is damaged, too large or not a workbook. If it opens in Excel, save it "
                "from there as xlsx or CSV."
            )
        ) from result.exception()
    return result.result()


def _size(sheet: calamine.CalamineSheet) -> float:
    """Its cells, of which those in a sheet of mere words count for less."""
    if sheet.end is None:
        return 0
    top = [cell for row in sheet.to_python(nrows=30) for cell in row if cell != ""]
    numeric = sum(not isinstance(cell, str) or cell[-1:].isdigit() for cell in top) * 5 > len(top)
    return len(top) * max(sheet.height / 30, 1) * (1 if numeric else _NOTES_COUNT_FOR)


def _rows(sheet: calamine.CalamineSheet, has_merges: bool) -> Iterator[list[Any]]:
    """Every line from the sheet's first. Words in a cell merged down over rows belong to each."""
    left = sheet.start[1] if sheet.start else 0
    merges = defaultdict(list)
    for (top, column), (bottom, _) in sheet.merged_cell_ranges if has_merges else ():
        if bottom > top and 0 <= column - left < sheet.width:
            merges[top].append((column - left, bottom))
    carried: dict[int, tuple[Any, int]] = {}
    for index, row in enumerate(sheet.iter_rows(preserve_errors=True, empty_as_none=True)):
        cells = [cell if type(cell) in (float, str) else _spelled(cell) for cell in row]
        for column, (value, bottom) in carried.items():
            if index <= bottom and any(each is not None for each in row):
                cells[column] = value
        carried |= {column: (cells[column], bottom) for column, bottom in merges.get(index, ())}
        yield cells


def _spelled(cell: Any) -> str | None:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, calamine.CellError):
        return cell.value
    if isinstance(cell, datetime.timedelta):
        minutes, seconds = divmod(round(cell.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return None if cell is None else str(cell)
