"""Weka's ARFF, dense and sparse."""

import re
from collections.abc import Iterator
from contextlib import suppress

import numpy as np
import polars as pl

from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.data import limits
from covey.data.cells import Cells
from covey.data.content import Content, Variable
from covey.data.grid import blocks_of_rows, grid_of

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_VALUE = re.compile(rf"{_QUOTED}|%.*|[^\s,{{}}]+(?: +[^\s,{{}}%]+)*")
_TOKEN = re.compile(rf"{_QUOTED}|%.*|[^\s,{{}}]+")
_WEIGHT = re.compile(r",\s*\{\s*([0-9]*\.?[0-9]+(?:[eE][-+]?[0-9]+)?)\s*\}$")
_DATE_FIELDS = {
    "y": "%Y", "yy": "%y", "M": "%m", "MMM": "%b", "MMMM": "%B", "d": "%d", "D": "%j", "H": "%H",
    "h": "%I", "m": "%M", "s": "%S", "S": "%3f", "a": "%p", "E": "%a", "EEEE": "%A", "Z": "%z",
}  # fmt: skip
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}


def read_arff(text: str, monitor: Monitor) -> Content:
    count = text.count("\n") + 1
    lines = _lines(text)
    names, types, levels = [], [], []
    for number, line in lines:
        if line.lower().startswith("@data"):
            break
        if found := _ATTRIBUTE.match(line):
            if found[2].lower().startswith("relational"):
                raise CoveyError(
                    tr(
                        "Line {line} declares a table within a cell. Flatten it in Weka.",
                        line=number,
                    )
                )
            names.append(_unquoted(found[1]))
            types.append(found[2])
            levels.append(_values(found[2], _VALUE) if found[2].startswith("{") else [])
    if not names:
        raise CoveyError(tr("It declares no @attribute, so it has no columns."))
    limits.check_shape(count - len(names), len(names))
    unsaid = [each[0] if each else "0" for each in levels]
    weights: list[float] = []
    rows = (_row(number, _without_weight(line, weights), unsaid) for number, line in lines)
    grid = grid_of(blocks_of_rows(rows, len(names)), count, monitor)
    variables = list(map(_variable, names, types, levels, grid.columns))
    if any(weight != 1 for weight in weights):
        variables.append(
            Variable("weight", Cells.of_numbers(np.array(weights)), declared_weight=True)
        )
    return Content(variables)


def _variable(name: str, type: str, levels: list[str], cells: Cells) -> Variable:
    if type.lower().startswith(("numeric", "real", "integer")):
        return Variable(name, cells, pointed=True)
    texts = cells.series()
    missing = (texts == "?").fill_null(True).to_numpy()
    if type.lower().startswith("date") and (pattern := _unquoted(type[4:].strip())):
        shape = re.sub("'([^']*)'|([A-Za-z])\\2*", _strptime_field, pattern.replace("%", "%%"))
        with suppress(pl.exceptions.PolarsError):  # a pattern that only Java knows
            moments = texts.str.to_datetime(shape, strict=False).dt.to_string("%Y-%m-%d %H:%M:%S")
            cells = Cells.of_texts(moments.str.strip_suffix(" 00:00:00").fill_null(texts))
    return Variable(name, cells, "", "category" if levels else None, missing, tuple(levels), True)


def _strptime_field(found: re.Match[str]) -> str:
    if found[2] is None:
        return found[1]
    return _DATE_FIELDS.get(found[0]) or _DATE_FIELDS.get(found[2], found[0])


def _without_weight(line: str, weights: list[float]) -> str:
    found = _WEIGHT.search(line) if line.endswith("}") else None
    weights.append(float(found[1]) if found else 1.0)
    return line[: found.start()] if found else line


def _lines(text: str) -> Iterator[tuple[int, str]]:
    for number, found in enumerate(re.finditer(r"[^\r\n]*(?:\r\n?|\n|$)", text), 1):
        if (line := found[0].strip()) and not line.startswith("%"):
            yield number, line


def _row(number: int, line: str, unsaid: list[str]) -> list[str]:
    if line.startswith("{"):
        row, tokens = unsaid.copy(), _values(line, _TOKEN)
        places = [
            int(each) if re.fullmatch("[0-9]{1,9}", each) else len(row) for each in tokens[::2]
        ]
        if len(tokens) % 2 or max(places, default=0) >= len(row):
            raise CoveyError(
                tr(
                    "Line {line:,} gives a value for an attribute that is not declared.",
                    line=number,
                )
            )
        for place, value in zip(places, tokens[1::2], strict=True):
            row[place] = value
        return row
    row = line.split(",")
    if len(row) != len(unsaid) or re.search("""['"% \t]""", line):
        row = _values(line, _VALUE if "," in line else _TOKEN)
    if len(row) != len(unsaid):
        raise CoveyError(
            tr(
                "Line {line:,} has {found:,} values, but {declared:,} attributes are declared.",
                line=number,
                found=len(row),
                declared=len(unsaid),
            )
        )
    return row


def _values(text: str, pattern: re.Pattern[str]) -> list[str]:
    return [_unquoted(each) for each in pattern.findall(text) if not each.startswith("%")]


def _unquoted(text: str) -> str:
    if len(text) < 2 or text[0] not in "'\"" or text[-1] != text[0]:
        return text
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), text[1:-1])
