"""Excel and OpenDocument workbooks."""

import datetime
import io
import threading
import zipfile
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import cache
from typing import Any, TypeVar

import python_calamine as calamine

from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.data.clock import clock_text
from covey.data.content import Content, Looks
from covey.data.formats.ods_looks import ods_looks
from covey.data.formats.sheet_limits import check_archive, check_area
from covey.data.formats.sheets import choose_sheet, with_merges_filled
from covey.data.formats.xls_looks import xls_looks
from covey.data.formats.xlsx_looks import xlsx_looks
from covey.data.grid import blocks_of_rows, grid_of
from covey.data.options import ReadOptions

OLD_EXCEL_MARK = b"\xd0\xcf\x11\xe0"

T = TypeVar("T")

_NOTES_COUNT_FOR = 0.2


def read_spreadsheet(data: bytes, options: ReadOptions, monitor: Monitor) -> Content:
    is_excel = data.startswith(OLD_EXCEL_MARK) or check_archive(data, monitor.part(0, 0.15))
    book = _stoppable(lambda: calamine.load_workbook(io.BytesIO(data)), monitor)
    sheets = [each for each in book.sheets_metadata if each.typ == calamine.SheetTypeEnum.WorkSheet]
    shown = [each.name for each in sheets if each.visible == calamine.SheetVisibleEnum.Visible]
    names = tuple(each.name for each in sheets)

    @cache
    def load(name: str) -> calamine.CalamineSheet:
        return _stoppable(lambda: book.get_sheet_by_name(name, load_merged_cells=is_excel), monitor)

    candidates = shown if shown and options.sheet is None else names
    name, notices = choose_sheet(candidates, options.sheet, lambda name: _size(load(name)))
    sheet = load(name)
    if sheet.end is None:
        raise CoveyError(tr("Its sheet “{name}” is empty.", name=name))
    check_area(sheet.end[0] + 1, sheet.width)
    height, left = sheet.end[0] + 1, sheet.start[1] if sheet.start else 0
    if data.startswith(OLD_EXCEL_MARK):
        looks = _stoppable(lambda: xls_looks(data, name), monitor)
    else:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if is_excel:
                looks = xlsx_looks(archive, name, sheet.end, monitor)
            else:
                looks = ods_looks(archive, name, height, monitor)
    for (top, column), (bottom, _) in sheet.merged_cell_ranges if is_excel else ():
        if bottom > top:
            looks.merges.append((top, bottom, column))
    looks = _from_column(looks, left)
    rows = (
        [cell if type(cell) in (float, str) else _spelled(cell) for cell in row]
        for row in sheet.iter_rows(preserve_errors=True, empty_as_none=True)
    )
    blocks = blocks_of_rows(with_merges_filled(rows, looks), sheet.width)
    grid = grid_of(blocks, height, monitor.part(0.5, 1))
    return Content(grid, sheet=name, sheets=names, notices=notices, looks=looks)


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


def _from_column(looks: Looks, left: int) -> Looks:
    """calamine's lines start at the first column that is used."""
    return Looks(
        looks.codes,
        {column - left: places for column, places in looks.formats.items()},
        looks.hidden_rows,
        {column - left for column in looks.hidden_columns},
        [(top, bottom, column - left) for top, bottom, column in looks.merges if column >= left],
    )


def _spelled(cell: Any) -> str | float | None:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, calamine.CellError):
        return cell.value
    if isinstance(cell, datetime.timedelta):
        return clock_text(cell.total_seconds())
    if isinstance(cell, int):
        return float(cell)
    return None if cell is None else str(cell)
