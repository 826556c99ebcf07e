"""Tables in HTML and in Excel 2003's XML, which many programs export under the name .xls."""

from html.parser import HTMLParser

from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.data.content import Content
from covey.data.formats.sheets import choose_sheet
from covey.data.grid import blocks_of_rows, grid_of
from covey.data.options import ReadOptions

_CHUNK = 50_000
_WIDEST_SPAN = 16_384


class _Tables(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.tables: dict[str, list[list[str]]] = {}
        self._rows: list[list[str]] = []
        self._in_cell = False
        self._padding = 0
        self._hanging: dict[int, tuple[list[str], int]] = {}
        """For a column with a cell that spans rows: that cell's row, and the row it ends before."""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "table":
            self._rows, self._hanging, self._in_cell = [], {}, False
            self.tables[f"Table {len(self.tables) + 1}"] = self._rows
        elif tag in ("tr", "row"):
            self._rows.append([])
            self._padding, self._in_cell = 0, False
        elif tag in ("td", "th", "cell") and self._rows:
            self._start_cell(
                {
                    key: min(int(text), _WIDEST_SPAN)
                    for key, text in attrs
                    if text and text.isdecimal() and len(text) < 9
                }
            )
        elif tag == "br":
            self.handle_data(" ")

    def handle_endtag(self, tag: str) -> None:
        if tag in ("td", "th", "cell") and self._in_cell:
            self._rows[-1][-1] = " ".join(self._rows[-1][-1].split())
            self._in_cell = False

    def handle_data(self, data: str) -> None:
        if self._in_cell:
            self._rows[-1][-1] += data

    def _start_cell(self, numbers: dict[str, int]) -> None:
        row = self._rows[-1]
        row += [""] * max(self._padding, numbers.get("ss:index", 0) - 1 - len(row))
        while (above := self._hanging.get(len(row))) and len(self._rows) < above[1]:
            row.append(above[0][len(row)])
        self._hanging[len(row)] = row, len(self._rows) + numbers.get("rowspan", 1)
        row.append("")
        self._padding = numbers.get("colspan", 1) - 1 + numbers.get("ss:mergeacross", 0)
        self._in_cell = True


def read_web_page(text: str, options: ReadOptions, monitor: Monitor) -> Content:
    page = _Tables()
    for start in range(0, len(text), _CHUNK):
        monitor.progress(0.8 * start, len(text))
        page.feed(text[start : start + _CHUNK])
    tables = page.tables
    if not tables:
        raise CoveyError(
            tr("It is a web page or XML with no table in it. Save the data as CSV or xlsx.")
        )
    name, notices = choose_sheet(
        list(tables), options.sheet, lambda name: sum(map(len, tables[name]))
    )
    rows = tables[name]
    grid = grid_of(
        blocks_of_rows(rows, max(map(len, rows), default=1)), len(rows), monitor.part(0.8, 1)
    )
    return Content(grid, sheet=name, sheets=tuple(tables), notices=notices)
