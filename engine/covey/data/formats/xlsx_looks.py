"""Number formats and hidden rows and columns of an xlsx sheet, which calamine does not give."""

import posixpath
import re
import zipfile
from xml.etree import ElementTree

import numpy as np
import polars as pl

from covey.core.arrays import Array
from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.data.content import Looks
from covey.data.formats.sheet_limits import pieces_of

BUILT_IN_FORMATS = {
    1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 5: "$#,##0", 6: "$#,##0", 7: "$#,##0.00",
    8: "$#,##0.00", 9: "0%", 10: "0.00%", 11: "0.00E+00", 12: "# ?/?", 13: "# ??/??",
    15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy", 18: "h:mm AM/PM", 19: "h:mm:ss AM/PM", 20: "h:mm",
    21: "h:mm:ss", 37: "#,##0;(#,##0)", 38: "#,##0;[Red](#,##0)", 39: "#,##0.00;(#,##0.00)",
    40: "#,##0.00;[Red](#,##0.00)", 45: "mm:ss", 46: "[h]:mm:ss",
    47: "mm:ss.0", 42: r'_("$"* #,##0_);_("$"* \(#,##0\);_("$"* "-"_);_(@_)',
    44: r'_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)',
}  # fmt: skip

_MOST_COLUMNS = 16_384
_HIDDEN = r"""\s(?:hidden=["'](?:1|true)|(?:width|ht)=["']0(?:\.0*)?["'])"""
_TAG = r"<(?:\w+:)?(?:{})(?:\s[^>]*)?/?>"


def xlsx_looks(
    archive: zipfile.ZipFile, sheet: str, end: tuple[int, int], monitor: Monitor
) -> Looks:
    """`end` is the last row and column that hold a value."""
    looks = Looks()
    try:
        part, styles = _parts(archive, sheet)
        places = _format_places(_xml(archive, styles), looks) if styles else np.zeros(1, np.uint8)
        row, column = 0, 0
        for piece in pieces_of(archive, archive.getinfo(part), monitor):
            for tag in piece.str.extract_all(_TAG.format("col"))[0]:
                if re.search(_HIDDEN, tag):
                    first, last = (
                        int(re.findall(rf"\s{side}=.(\d+)", tag)[0]) for side in ("min", "max")
                    )
                    looks.hidden_columns.update(range(first - 1, min(last, _MOST_COLUMNS)))
            tags = piece.str.extract_all(_TAG.format("row|c" if places.any() else "row"))[0]
            if len(tags):
                row, column = _note(tags, row, column, places, end, looks)
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise CoveyError(tr("It is a damaged workbook. Save it again from Excel.")) from error
    return looks


def _note(
    tags: pl.Series, row: int, column: int, places: Array, end: tuple[int, int], looks: Looks
) -> tuple[int, int]:
    """Note some row and cell tags that follow `row` and `column`, and give those they end at."""
    tag = pl.first()
    found = tags.to_frame().select(
        is_row=tag.str.contains(r"^<(?:\w+:)?row"),
        place=tag.str.extract(r"""\sr=["']([A-Z]{1,3}|[0-9]{1,7})"""),
        style=tag.str.extract(r"""\ss=["']([0-9]{1,6})""").cast(pl.Int32).fill_null(0),
    )
    is_row, place = found["is_row"].to_numpy(), found["place"]
    numbers = {each: _number_of(each) for each in place.filter(~is_row).drop_nulls().unique()}
    columns = place.replace_strict(numbers, default=None, return_dtype=pl.Float64).to_numpy()
    columns = _counted_on(np.where(is_row, 0, columns), column)
    starts = _counted_on(place.filter(is_row).cast(pl.Float64, strict=False).to_numpy(), row)
    rows = np.append(row, starts)[np.cumsum(is_row)]
    looks.hidden_rows += (starts[tags.filter(is_row).str.contains(_HIDDEN).to_numpy()] - 1).tolist()
    formats = places.take(found["style"].to_numpy(), mode="clip")
    height = end[0] + 1
    formats[columns > end[1] + 1] = 0  # empty cells are often formatted to the edge of the sheet
    wanted = np.flatnonzero(~is_row & (formats > 0) & (rows > 0) & (rows <= height))
    wanted = wanted[np.argsort(columns[wanted], kind="stable")]
    for cells in np.split(wanted, np.flatnonzero(np.diff(columns[wanted])) + 1):
        if len(cells):
            looks.column(int(columns[cells[0]]) - 1, height)[rows[cells] - 1] = formats[cells]
    return int(rows[-1]), int(columns[-1])


def _counted_on(stated: Array, before: int) -> Array:
    """A row or cell that does not state its place comes next after the one before it."""
    steps = np.arange(len(stated) + 1)
    stated = np.append(before, stated)
    last = np.maximum.accumulate(np.where(np.isnan(stated), 0, steps))
    return np.asarray(stated[last] + steps - last, np.int64)[1:]


def _number_of(letters: str) -> int:
    return sum((ord(each) - 64) * 26**power for power, each in enumerate(reversed(letters)))


def _parts(archive: zipfile.ZipFile, sheet: str) -> tuple[str, str]:
    """Where the sheet and the styles are in the archive."""
    names = {name.replace("\\", "/").lower(): name for name in archive.namelist()}
    book = next((name for name in names if re.search(r"(^|/)workbook\d*\.xml$", name)), "")
    folder, file = posixpath.split(book)
    links = _xml(archive, names[posixpath.join(folder, "_rels", f"{file}.rels")])
    targets = {
        each.get("Id"): posixpath.normpath(posixpath.join(folder, each.get("Target", ""))).lstrip(
            "/"
        )
        for each in links
    }
    ids = {
        each.get("name"): value
        for each in _xml(archive, names[book]).iterfind(".//{*}sheet")
        for key, value in each.items()
        if key.endswith("}id")
    }
    return names[targets[ids[sheet]].lower()], names.get(posixpath.join(folder, "styles.xml"), "")


def _format_places(styles: ElementTree.Element, looks: Looks) -> Array:
    codes = BUILT_IN_FORMATS | {
        int(each.attrib["numFmtId"]): each.get("formatCode", "")
        for each in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    used = [
        codes.get(int(each.get("numFmtId", 0)), "") for each in styles.iterfind("{*}cellXfs/{*}xf")
    ]
    return np.array([looks.place_of(code) for code in used] or [0], np.uint8)


def _xml(archive: zipfile.ZipFile, name: str) -> ElementTree.Element:
    return ElementTree.fromstring(archive.read(name))
