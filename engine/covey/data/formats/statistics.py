"""SPSS, Stata and SAS files, with their labels and missing codes."""

import io
import re
from typing import Any

import numpy as np

from covey.core.arrays import Mask
from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.data import limits
from covey.data.cells import Cells
from covey.data.content import Content, Variable
from covey.data.grid import cells_of_values
from covey.data.options import ReadOptions

_MARKS = {
    "sav": rb"\$FL[23]@",
    "dta": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01[\x00\x01]",
    "sas7bdat": rb"\x00{12}\xc2\xea\x81\x60",
    "xport": rb"HEADER RECORD\*{7}LIB",
    "por": rb"(?s).{0,200}SPSS PORT FILE",
}
_BYTES_A_CELL = 50
_MOST_SCALE_POINTS = 11


def statistics_format(start: bytes) -> str | None:
    return next((name for name, mark in _MARKS.items() if re.match(mark, start)), None)


class _WatchedBytes(io.BytesIO):
    """pyreadstat holds the GIL. Reading through Python lets other threads, and Stop, get a turn."""

    def __init__(self, data: bytes, monitor: Monitor) -> None:
        super().__init__(data)
        self._monitor, self._size, self._reported = monitor, len(data), 0

    def read(self, size: int | None = -1) -> bytes:
        if self._monitor.flag[0]:
            return b""
        if self.tell() > self._reported + self._size // 100:
            self._reported = self.tell()
            self._monitor.progress(self._reported, self._size)
        return super().read(size)


def read_statistics(data: bytes, package: str, options: ReadOptions, monitor: Monitor) -> Content:
    import pyreadstat

    settings: dict[str, Any] = {"output_format": "dict"}
    if package in ("sav", "dta"):
        settings["user_missing"] = True
    if options.encoding and package != "por":
        settings["encoding"] = options.encoding
    read = getattr(pyreadstat, f"read_{package}")
    try:
        _, about = read(io.BytesIO(data), metadataonly=True, **settings)
        rows = about.number_rows or 0
        limits.check_shape(rows, about.number_columns)
        limits.check_memory(rows * about.number_columns * _BYTES_A_CELL)
        columns, about = read(_WatchedBytes(data, monitor.part(0, 0.7)), **settings)
    except (
        pyreadstat.ReadstatError,
        pyreadstat.PyreadstatError,
        UnicodeError,
        OverflowError,
    ) as error:
        monitor.check()
        raise CoveyError(
            tr(
                "It is damaged, or its text is in another encoding ({cause}). Export it again.",
                cause=error,
            )
        ) from error
    variables: list[Variable] = []
    for name in about.column_names:
        monitor.part(0.7, 1).progress(len(variables), len(about.column_names))
        variables.append(_variable(name, columns.pop(name), about))
    return Content(variables, options.encoding)


def _variable(name: str, values: list[Any], about: Any) -> Variable:
    description = about.column_names_to_labels.get(name) or ""
    labels = about.variable_value_labels.get(name, {})
    if about.readstat_variable_types[name] == "float":  # single precision: 0.1, not 0.10000000149
        values = [float(f"{each:.7g}") if type(each) is float else each for each in values]
    if codes := set(about.missing_user_values.get(name, ())):  # Stata's .a to .z
        missing = np.array([each in codes for each in values])
        values = [f".{each}" if each in codes else each for each in values]
        cells = cells_of_values(values)
    else:
        cells = cells_of_values(values)
        missing = _in_ranges(values, cells, about.missing_ranges.get(name, ()))
    if labels:
        present = {values[row] for row in np.flatnonzero(~missing)} - {None, ""}
        is_scale = about.variable_measure.get(name) == "scale" and len(present) > _MOST_SCALE_POINTS
        if present and present <= labels.keys() and not is_scale:
            named = cells_of_values([labels.get(each, each) for each in values])
            numbers = {
                label: float(code) for code, label in labels.items() if not isinstance(code, str)
            }
            return Variable(name, named, description, "category", missing, numbers)
    return Variable(name, cells, description, missing=missing)


def _in_ranges(values: list[Any], cells: Cells, ranges: list[dict[str, Any]]) -> Mask:
    missing = np.zeros(len(values), bool)
    for bounds in ranges:
        if isinstance(bounds["lo"], str):
            missing |= np.array([each == bounds["lo"] for each in values])
        else:
            missing |= (cells.numbers >= bounds["lo"]) & (cells.numbers <= bounds["hi"])
    return missing
