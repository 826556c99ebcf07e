"""Writing sheets as an Excel workbook, in which text stays text."""

import math
import re
import shutil
import textwrap
import time
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple, NoReturn, Protocol

from covey.core.errors import CoveyError
from covey.core.files import Inputs, atomic_write, scratch_folder
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.core.wording import width_of
from covey.data.names import distinct_names

MOST_ROWS = 1_048_576
MOST_COLUMNS = 16_384
MOST_CHARACTERS = 32_767

_LOOKS = ("bold", "bg_color", "text_wrap", "num_format", "align", "font_color", "size")
"""xlsxwriter's names for the fields of a `Cell`."""
_LINE_HEIGHT, _TALLEST_ROW = 15, 409


class Formula(NamedTuple):
    """Only ever Covey's own: text from a file is never put into one."""

    text: str
    result: str = ""


class Cell(NamedTuple):
    """A value with a look of its own."""

    value: str | float | Formula | None
    bold: bool = False
    fill: str | None = None
    """A colour, as `#rrggbb`."""
    wrap: bool = False
    number_format: str = ""
    """In Excel's notation, such as `0.00` or `yyyy-mm-dd`."""
    align: str = ""
    """`left`, `center` or `right`; by default, numbers right and text left."""
    ink: str | None = None
    size: float = 0
    rule: str | None = None
    """The colour of a line under it."""
    span: int = 1
    """How many columns it covers. The row has None for the others, or ends."""


Value = str | float | Formula | Cell | None


class Body(Protocol):
    """Very many rows, which write their own XML."""

    formats: list[str]

    def is_vast(self) -> bool:
        """Whether its XML may pass the 2 GB of a plain zip archive."""

    def xml(self, styles: Sequence[int]) -> Iterator[tuple[int, bytes]]:
        """Given the style for each of `formats`."""


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: Iterable[Sequence[Value]]
    """None and NaN leave a cell empty."""
    count: int = 0
    """How many rows there are, if enough to matter to progress."""
    header: bool = True
    """Whether the first row is bold and stays in view."""
    widths: Sequence[float] = ()
    """In characters; by default they fit the first rows."""
    body: Body | None = None
    """The rows under a header, which is then all that `rows` holds."""
    set_up: Callable[[Any, Any], object] | None = None
    """Is given xlsxwriter's workbook and sheet before the rows are written."""


def write_workbook(path: Path, sheets: Sequence[Sheet], monitor: Monitor, *inputs: Inputs) -> None:
    """Write the whole workbook or nothing, and never over one of `inputs`."""
    import xlsxwriter

    for sheet in sheets:
        _check_rows(sheet.count)
    names = distinct_names(
        re.sub(r"[\[\]:*?/\\]", " ", each.name)[:26].strip("' ") or tr("Sheet") for each in sheets
    )
    sizes = [1 if sheet.body else sheet.count + 1 for sheet in sheets]
    total, done = sum(sizes) + sum(sheet.count for sheet in sheets if sheet.body), 0
    with (
        atomic_write(path, *inputs) as scratch,
        scratch_folder() as folder,
    ):
        draft = Path(folder, "draft.xlsx") if any(each.body for each in sheets) else scratch
        bodies = {}
        book = xlsxwriter.Workbook(
            draft, {"constant_memory": True, "tmpdir": folder, "use_zip64": True}
        )
        try:
            for place, (name, sheet) in enumerate(zip(names, sheets, strict=True), 1):
                share = monitor.part(
                    0.9 * done / total, 0.9 * (done := done + sizes[place - 1]) / total
                )
                _Page(book, name).fill(sheet, share)
                if sheet.body:
                    bodies[f"xl/worksheets/sheet{place}.xml"] = sheet
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from error
        finally:
            for page in book.worksheets():
                page.row_data_fh.close()
        if bodies:
            _add_bodies(draft, scratch, bodies, monitor.part(0.9 * done / total, 1))
        monitor.check()


def refuse_long_text(index: int, text: str) -> NoReturn:
    raise CoveyError(
        tr(
            "An Excel cell holds {most:,} characters, and one in row {row:,} has {found:,}. "
            "Save as CSV instead.",
            most=MOST_CHARACTERS,
            row=index + 1,
            found=len(text),
        )
    )


def _add_bodies(draft: Path, path: Path, sheets: dict[str, Sheet], monitor: Monitor) -> None:
    """Copy the workbook, with each body in place of the second row, which shows its styles."""
    with (
        zipfile.ZipFile(draft) as old,
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new,
    ):
        for name in old.namelist():
            sheet = sheets.get(name)
            if not sheet or not sheet.body:
                with old.open(name) as source, new.open(name, "w") as target:
                    shutil.copyfileobj(source, target)
                continue
            top, _, rest = old.read(name).partition(b'<row r="2"')
            probe, _, end = rest.partition(b"</row>")
            styles = [0, *map(int, re.findall(rb'<c [^>]*s="(\d+)"', probe))]
            width = len(next(iter(sheet.rows)))
            extent = f'<dimension ref="A1:{column_letters(width)}{sheet.count}"'.encode()
            with new.open(name, "w", force_zip64=sheet.body.is_vast()) as target:
                target.write(re.sub(rb'<dimension ref="[^"]*"', extent, top, count=1))
                for done, piece in sheet.body.xml(styles):
                    monitor.progress(done, sheet.count)
                    target.write(piece)
                target.write(end)


def column_letters(number: int) -> str:
    """A for 1, and AA for 27."""
    return column_letters((number - 1) // 26) + chr(65 + (number - 1) % 26) if number else ""


class _Page:
    def __init__(self, book: Any, name: str) -> None:
        self._book, self._page = book, book.add_worksheet(name)

        @cache
        def style(*look: Any) -> Any:
            given = {key: value for key, value in zip(_LOOKS, look, strict=False) if value}
            if rule := look[len(_LOOKS) :] and look[len(_LOOKS)]:
                given |= {"bottom": 1, "bottom_color": rule}
            return book.add_format(given | {"valign": "top"})

        self._style = style

    def fill(self, sheet: Sheet, monitor: Monitor) -> None:
        rows = iter(sheet.rows)
        first = list(islice(rows, 50))
        widths = sheet.widths or _fitting_widths(first)
        for column, width in enumerate(widths[:MOST_COLUMNS]):
            self._page.set_column(column, column, width)
        if sheet.header:
            self._page.freeze_panes(1, 0)
        if sheet.set_up:
            sheet.set_up(self._book, self._page)
        for index, row in enumerate(chain(first, rows)):
            if index % 50 == 0 or len(row) > 500:
                monitor.progress(index, sheet.count + 1)
                # Each small write drops the GIL and takes it straight back, starving the window.
                time.sleep(1e-4)
            if sheet.header and not index:
                row = [each if isinstance(each, Cell) else Cell(each, bold=True) for each in row]
            if sheet.widths:  # not every program makes room for wrapped text by itself
                self._page.set_row(index, row_height(row, widths))
            self._write(index, row)
        for column, code in enumerate(sheet.body.formats[1:] if sheet.body else ()):
            self._page.write_blank(1, column, None, self._style(False, None, False, code))

    def _write(self, index: int, row: Sequence[Value]) -> None:
        _check_rows(index + 1)
        if len(row) > MOST_COLUMNS:
            raise CoveyError(
                tr(
                    "An Excel sheet holds {most:,} columns, not {found:,}. Save as CSV instead.",
                    most=MOST_COLUMNS,
                    found=len(row),
                )
            )
        write_number = self._page.write_number
        for column, cell in enumerate(row):
            value, style = (
                (cell.value, self._style(*cell[1:])) if isinstance(cell, Cell) else (cell, None)
            )
            if isinstance(cell, Cell) and cell.span > 1:
                self._page.merge_range(index, column, index, column + cell.span - 1, "", style)
            if isinstance(value, str):
                self._write_text(index, column, value, style)
            elif isinstance(value, Formula):
                self._page.write_formula(index, column, value.text, style, value.result)
            elif value is None or math.isnan(value):
                self._page.write_blank(index, column, None, style)
            elif math.isinf(value):
                self._write_text(index, column, str(value), style)
            else:
                write_number(index, column, value, style)

    def _write_text(self, index: int, column: int, text: str, style: Any) -> None:
        if len(text) > MOST_CHARACTERS:
            refuse_long_text(index, text)
        if text.startswith("<r>") and text.endswith("</r>"):  # xlsxwriter would take it for markup
            self._page.write_rich_string(index, column, text[0], text[1], text[2:])
        elif not text:
            self._page.write_blank(index, column, None, style)
        elif not style and text[0] in "0123456789=+-@" and len(text) < 256:
            # The text format keeps 0042 and =1+1 as they are even when the cell is edited.
            self._page.write_string(index, column, text, self._style(False, None, False, "@"))
        else:
            self._page.write_string(index, column, text, style)


def _check_rows(count: int) -> None:
    if count > MOST_ROWS:
        raise CoveyError(
            tr(
                "An Excel sheet holds {most:,} rows, and there are more. Save as CSV instead.",
                most=MOST_ROWS,
            )
        )


def row_height(row: Sequence[Value], widths: Sequence[float]) -> float:
    """In points, with room for its wrapped text."""
    height = float(_LINE_HEIGHT)
    for column, cell in enumerate(row):
        if isinstance(cell, Cell) and (cell.wrap or cell.size):
            scale = (cell.size or 11) / 11
            room = sum(widths[column : column + cell.span]) * (0.9 if cell.bold else 1) / scale
            text = cell.value if isinstance(cell.value, str) else ""
            text = text if text.isascii() else re.sub("[\u2e80-\uffef]", "xx", text)
            lines = len(text) <= room or len(textwrap.wrap(text, max(int(room), 1)))
            height = max(height, _LINE_HEIGHT * scale * (lines + text.count("\n")))
    return min(height + 3, _TALLEST_ROW)


def _fitting_widths(rows: list[Sequence[Value]]) -> list[float]:
    widths = [8.0] * max(map(len, rows), default=0)
    for row in rows:
        for column, each in enumerate(row):
            cell = each if isinstance(each, Cell) else Cell(each)
            value, code = cell.value, cell.number_format
            digits = f"{value:,.2f}" if isinstance(value, int | float) else ""
            size = width_of(value[:50]) if isinstance(value, str) else max(len(digits), len(code))
            widths[column] = max(widths[column], min(size + 2, 50))
    return widths
