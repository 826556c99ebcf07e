"""Formats, merges and hidden rows of an OpenDocument sheet, which calamine does not give."""

import re
import zipfile
from xml.parsers import expat

from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.data.content import Looks

_CHUNK = 200_000
_MOST_COLUMNS = 16_384


def ods_looks(archive: zipfile.ZipFile, sheet: str, height: int, monitor: Monitor) -> Looks:
    walk, parser = _Walk(sheet, height), expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = walk.start, walk.end
    parser.CharacterDataHandler = walk.text
    try:
        with archive.open("content.xml") as stream:
            while chunk := stream.read(_CHUNK):
                monitor.check()
                parser.Parse(chunk)
    except (expat.ExpatError, ValueError) as error:
        monitor.check()
        raise CoveyError(tr("It is a damaged workbook. Save it again from Excel.")) from error
    return walk.looks


class _Walk:
    def __init__(self, sheet: str, height: int) -> None:
        self.looks, self._sheet, self._height = Looks(), sheet, height
        self._wanted = self._in_comment = False
        self._rows = self._columns = self._declared = range(0)
        self._kind = self._shown = ""

    def start(self, tag: str, facts: dict[str, str]) -> None:
        if tag == "table:table":
            self._wanted = facts.get("table:name") == self._sheet
        if not self._wanted:
            return
        hidden = facts.get("table:visibility", "visible") != "visible"
        across = int(facts.get("table:number-columns-repeated", 1))
        if tag == "table:table-column":
            self._declared = _following(self._declared, across, _MOST_COLUMNS)
            self.looks.hidden_columns.update(self._declared if hidden else ())
        elif tag == "table:table-row":
            down = int(facts.get("table:number-rows-repeated", 1))
            self._rows, self._columns = _following(self._rows, down, self._height), range(0)
            self.looks.hidden_rows += self._rows if hidden else ()
        elif tag.endswith("table-cell"):
            self._columns = _following(self._columns, across, _MOST_COLUMNS)
            self._kind, self._shown = facts.get("office:value-type", ""), ""
            if (span := int(facts.get("table:number-rows-spanned", 1))) > 1:
                top = self._rows.start
                self.looks.merges.append((top, top + span - 1, self._columns.start))
        elif tag == "office:annotation":
            self._in_comment = True

    def text(self, text: str) -> None:
        if self._kind and not self._in_comment and len(self._shown) < 100:
            self._shown += text

    def end(self, tag: str) -> None:
        if tag == "office:annotation":
            self._in_comment = False
        elif tag.endswith("table-cell") and self._kind:
            if place := self.looks.place_of(_format_of(self._kind, self._shown.strip())):
                for column in self._columns:
                    self.looks.column(column, self._height)[self._rows.start : self._rows.stop] = (
                        place
                    )
            self._kind = ""


def _following(before: range, count: int, most: int) -> range:
    return range(before.stop, min(before.stop + count, most))


def _format_of(kind: str, shown: str) -> str:
    """The file keeps each cell's text as shown, which tells its format."""
    found = re.fullmatch(r"[-−(]?([^\d-]*)-?(\d[\d.,'\s]*?)([.,]\d{1,2})?\s*([^\d()]*)\)?", shown)
    if kind not in ("float", "percentage", "currency") or not found:
        return ""
    before, digits, decimals, after = (each.strip() for each in found.groups(""))
    places = "." + "0" * (len(decimals) - 1) if decimals else ""
    if kind == "percentage":
        return f"0{places}%"
    if before or after:
        return f'"{before}"#,##0{places}' if before else f'#,##0{places}" {after}"'
    return "0" * len(digits) if re.fullmatch("0[0-9]+", shown) else ""
