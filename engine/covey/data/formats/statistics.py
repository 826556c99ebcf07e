"""SPSS, Stata and SAS files, with their labels and missing codes."""

import io
import re
from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from covey.core.arrays import Floats, Mask
from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.data import limits
from covey.data.answers.words import is_no_answer
from covey.data.cells import Cells
from covey.data.coding import Coding
from covey.data.content import Content, Variable
from covey.data.formats.package_formats import shown_cells
from covey.data.grid import cells_of_values
from covey.data.number_formats import CellFormats
from covey.data.options import ReadOptions

_MARKS = {
    "sav": rb"\$FL[23]@",
    "dta": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01[\x00\x01]",
    "sas7bdat": rb"\x00{12}\xc2\xea\x81\x60",
    "xport": rb"HEADER RECORD\*{7}LIB",
    "por": rb"(?s).{0,200}SPSS PORT FILE",
}
_MOST_SLIPS = 0.01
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

    settings: dict[str, Any] = {"output_format": "dict", "disable_datetime_conversion": True}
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
        variables.append(_variable(name, columns.pop(name), about, package))
    if package == "sav" and (weight := _weight_place(data, about)) is not None:
        variables[weight] = replace(variables[weight], declared_weight=True)
    return Content(variables, options.encoding)


def _variable(name: str, values: list[Any], about: Any, package: str) -> Variable:
    storage = about.readstat_variable_types[name]
    labels = about.variable_value_labels.get(name, {})
    coding = Coding(
        tuple(
            (code if isinstance(code, str) else float(code), text) for code, text in labels.items()
        ),
        tuple((each["lo"], each["hi"]) for each in about.missing_ranges.get(name, ())),
        about.original_variable_types.get(name) or "",
        about.variable_measure.get(name, "").replace("unknown", ""),
        is_text=storage == "string",
    )
    formats = None
    if coding.is_text:
        cells = Cells.of_texts(pl.Series(values, dtype=pl.String))
        missing = np.isin(np.array(values, object), [low for low, _ in coding.missing])
    else:
        numbers, letters = _numbers(values, storage == "float")
        cells, code = shown_cells(numbers, coding.format, package)
        missing = np.isnan(numbers)
        for low, high in coding.missing:
            missing |= (numbers >= float(low)) & (numbers <= float(high))
        if letters.any():  # Stata's .a to .z
            spelled = [f".{values[row]}" for row in np.flatnonzero(letters)]
            cells = cells.with_texts(letters, pl.Series(spelled))
        formats = CellFormats((code,), np.zeros(len(cells), np.uint8)) if code else None
    if labels and _are_all_labelled(values, missing, coding):
        words, coding, formats = coding.words(), replace(coding, worded=True), None
        cells = cells_of_values([words.get(each, each) for each in values])
    return Variable(
        name,
        cells,
        about.column_names_to_labels.get(name) or "",
        "category" if coding.worded else None,
        missing,
        literal=True,
        formats=formats,
        coding=coding,
    )


def _numbers(values: list[Any], single: bool) -> tuple[Floats, Mask]:
    """The values, and which are letters that stand for missing."""
    letters = np.array([type(each) is str for each in values], np.bool_)
    numbers = np.array(
        [None if type(each) is str else each for each in values] if letters.any() else values,
        np.float64,
    )
    if single:  # 0.1 and not 0.10000000149, but 1234567.25 as it is
        short = pl.Series(numbers.astype(np.float32)).cast(pl.String).cast(pl.Float64).to_numpy()
        numbers = np.where(numbers * 8 == np.floor(numbers * 8), numbers, short)
    return numbers, letters


def _are_all_labelled(values: list[Any], missing: Mask, coding: Coding) -> bool:
    """But for a slip or two, and by more than the labels of refusals."""
    counts = Counter(values[row] for row in np.flatnonzero(~missing) if values[row] != "")
    labels = dict(coding.labels)
    answers = [code for code in counts if code in labels and not is_no_answer(labels[code])]
    slips = sum(count for code, count in counts.items() if code not in labels)
    is_measure = coding.measure == "scale" and len(counts) > _MOST_SCALE_POINTS + 2
    allowed = _MOST_SLIPS * counts.total() if len(answers) > 1 else 0
    return bool(answers) and slips <= allowed and not is_measure


def _weight_place(data: bytes, about: Any) -> int | None:
    """The header names the weight by its place among slots of eight bytes."""
    slot = int.from_bytes(data[76:80], "little" if data[64] else "big") - 1
    for place, name in enumerate(about.column_names):
        if slot == 0 and about.readstat_variable_types[name] != "string":
            return place
        width = about.variable_storage_width[name]
        segments = (width + 251) // 252 - 1 if width > 256 else 0  # of a very long text
        slot -= segments * 32 + -(-(width - segments * 252) // 8)
    return None
