"""Tables in HTML and in Excel 2003's XML, which many programs export under the name .xls."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from html.parser import HTMLParser
from typing import Any

from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.data import limits
from covey.data.content import Content, Looks
from covey.data.formats.sheets import choose_sheet, with_merges_filled
from covey.data.grid import blocks_of_rows, grid_of
from covey.data.options import ReadOptions

_CHUNK = 50_000
_WIDEST = 16_384
_WORKBOOK = re.compile(r"<(\w+:)?Workbook[\s>]")
_UNSEEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden")
_BREAKS = {"br", "p", "div", "li", "hr"}
_EMPTY_TAGS = {"br", "hr", "img", "input", "wbr", "meta", "link", "col"}
_NAMED_FORMATS = {
    "Percent": "0.00%",
    "Fixed": "0.00",
    "Standard": "#,##0.00",
    "Currency": "$#,##0.00",
    "Euro Currency": '"€"#,##0.00',
}

Facts = Mapping[str, str]


@dataclass
class _Sheet:
    rows: list[list[Any]] = field(default_factory=list)
    looks: Looks = field(default_factory=Looks)
    in_cell: bool = False
    covered: dict[int, int] = field(default_factory=dict)
    """For each column that a cell spans: the last row that it reaches."""

    def add_cell(self, down: int, across: int, column: int = 0) -> None:
        """Put an empty cell in the last row, at `column` or the next that no span covers."""
        row, line = self.rows[-1], len(self.rows) - 1
        column = max(column, len(row))
        while self.covered.get(column, -1) >= line:
            column += 1
        limits.check_shape(len(self.rows), column + across)
        row += [""] * (column + 1 - len(row))
        if down > 1 or across > 1:
            self.covered |= dict.fromkeys(range(column, column + across), line + down - 1)
        if down > 1:
            self.looks.merges.append((line, line + down - 1, column))
        self.in_cell = True


class _Markup(HTMLParser):
    """Exports are often not well formed, so even the XML goes through the HTML parser."""

    def __init__(self) -> None:
        super().__init__()
        self.sheets: dict[str, _Sheet] = {}
        self._sheet = _Sheet()
        self._skipped: list[str] = []
        """The open tags of something that is no part of its cell's value."""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        facts = {key.rpartition(":")[2]: text or "" for key, text in attrs}
        self._start(tag.rpartition(":")[2], facts)

    def handle_endtag(self, tag: str) -> None:
        tag = tag.rpartition(":")[2]
        if tag in self._skipped[-1:]:
            self._skipped.pop()
        else:
            self._end(tag)

    def handle_data(self, data: str) -> None:
        if self._sheet.in_cell and not self._skipped:
            self._sheet.rows[-1][-1] += data

    def _start(self, tag: str, facts: Facts) -> None:
        raise NotImplementedError

    def _end(self, tag: str) -> None:
        raise NotImplementedError

    def _end_cell(self) -> None:
        sheet, self._skipped = self._sheet, []
        if sheet.in_cell:
            sheet.rows[-1][-1], sheet.in_cell = " ".join(sheet.rows[-1][-1].split()), False


class _WebPage(_Markup):
    def __init__(self) -> None:
        super().__init__()
        self._outer: list[_Sheet] = []

    def _start(self, tag: str, facts: Facts) -> None:
        sheet = self._sheet
        unseen = "hidden" in facts or bool(_UNSEEN.search(facts.get("style", "")))
        if tag == "table":
            self._outer.append(sheet)
            self._sheet = self.sheets[f"Table {len(self.sheets) + 1}"] = _Sheet()
        elif tag == "tr":
            self._end_cell()
            sheet.looks.hidden_rows += [len(sheet.rows)] * unseen
            sheet.rows.append([])
        elif tag in ("td", "th") and sheet.rows:
            self._end_cell()
            sheet.add_cell(
                _count(facts, "rowspan") or 1, min(_count(facts, "colspan") or 1, _WIDEST)
            )
        elif tag in _BREAKS and not unseen and tag not in self._skipped:
            self.handle_data(" ")
        elif sheet.in_cell and tag not in _EMPTY_TAGS:
            is_footnote = tag == "sup" and not sheet.rows[-1][-1][-1:].isalpha()  # and not m²
            if unseen or is_footnote or tag in ("script", "style", *self._skipped[-1:]):
                self._skipped.append(tag)

    def _end(self, tag: str) -> None:
        if tag in ("td", "th", "tr", "table"):
            self._end_cell()
        if tag == "table" and self._outer:
            self._sheet = self._outer.pop()


class _ExcelXml(_Markup):
    CDATA_CONTENT_ELEMENTS = RCDATA_CONTENT_ELEMENTS = ()  # type: ignore[misc]

    def __init__(self) -> None:
        super().__init__()
        self._formats: dict[str, str] = {}
        self._column_styles: dict[int, str] = {}
        self._style = self._type = ""
        self._next_column = 0

    def unknown_decl(self, data: str) -> None:
        self.handle_data(data.removeprefix("CDATA["))

    def _start(self, tag: str, facts: Facts) -> None:
        sheet, hidden = self._sheet, facts.get("hidden") == "1"
        if tag == "style":
            self._style = facts.get("id", "")
            self._formats[self._style] = self._formats.get(facts.get("parent", ""), "")
        elif tag == "numberformat":
            code = facts.get("format", "")
            is_named = re.fullmatch("[A-Z][a-z]{2}[A-Za-z /]*", code)
            self._formats[self._style] = _NAMED_FORMATS.get(code, "") if is_named else code
        elif tag == "worksheet":
            self._sheet = self.sheets[facts.get("name") or f"Table {len(self.sheets) + 1}"] = (
                _Sheet()
            )
            self._column_styles, self._next_column = {}, 0
        elif tag == "column":
            first = max(_count(facts, "index") - 1, self._next_column)
            self._next_column = min(first + 1 + _count(facts, "span"), _WIDEST)
            columns = range(first, self._next_column)
            self._column_styles |= dict.fromkeys(columns, facts.get("styleid", ""))
            sheet.looks.hidden_columns.update(columns if hidden else ())
        elif tag == "row":
            limits.check_shape(_count(facts, "index"), 20)
            sheet.rows += [[] for _ in range(max(_count(facts, "index") - len(sheet.rows), 1))]
            sheet.looks.hidden_rows += [len(sheet.rows) - 1] * hidden
        elif tag == "cell" and sheet.rows:
            self._start_cell(facts)
        elif tag in ("comment", "phonetictext"):
            self._skipped.append(tag)
        elif tag == "data" and not self._skipped:
            self._type = facts.get("type", "")

    def _start_cell(self, facts: Facts) -> None:
        sheet, across = self._sheet, min(_count(facts, "mergeacross"), _WIDEST)
        sheet.add_cell(_count(facts, "mergedown") + 1, across + 1, _count(facts, "index") - 1)
        column, self._type = len(sheet.rows[-1]) - 1, ""
        style = facts.get("styleid") or self._column_styles.get(column, "")
        if place := sheet.looks.place_of(self._formats.get(style, "")):
            sheet.looks.column(column, len(sheet.rows))[len(sheet.rows) - 1] = place

    def _end(self, tag: str) -> None:
        if tag == "cell" and self._sheet.in_cell:
            self._end_cell()
            row = self._sheet.rows[-1]
            row[-1] = _typed_value(row[-1], self._type)


def read_web_page(text: str, options: ReadOptions, monitor: Monitor) -> Content:
    page = _ExcelXml() if _WORKBOOK.search(text, 0, 2000) else _WebPage()
    for start in range(0, len(text), _CHUNK):
        monitor.progress(0.8 * start, len(text))
        page.feed(text[start : start + _CHUNK])
    page.close()
    sheets = page.sheets
    if not sheets:
        raise CoveyError(
            tr("It is a web page or XML with no table in it. Save the data as CSV or xlsx.")
        )
    name, notices = choose_sheet(
        list(sheets), options.sheet, lambda name: sum(map(len, sheets[name].rows))
    )
    rows, looks = sheets[name].rows, sheets[name].looks
    blocks = blocks_of_rows(with_merges_filled(rows, looks), max(map(len, rows), default=1))
    grid = grid_of(blocks, len(rows), monitor.part(0.8, 1))
    return Content(grid, sheet=name, sheets=tuple(sheets), notices=notices, looks=looks)


def _count(facts: Facts, name: str) -> int:
    text = facts.get(name, "").strip()
    return int(text) if text.isdecimal() and len(text) < 9 else 0


def _typed_value(text: str, type: str) -> str | float:
    if type == "Number" and re.fullmatch(r"-?[0-9]*\.?[0-9]+([eE][-+]?[0-9]+)?", text):
        return float(text) if len(text) < 16 or not text.isdigit() else text
    if type == "Boolean":
        return "TRUE" if text == "1" else "FALSE"
    if type != "DateTime":
        return text
    if found := re.fullmatch(r"(?:1899-12-31|1900-01-(\d\d))T(\d\d)(:.*?)(?:\.000)?", text):
        return f"{int(found[1] or 0) * 24 + int(found[2])}{found[3]}"  # a duration since day 0
    return text.removesuffix(".000").removesuffix("T00:00:00").replace("T", " ")
