"""Weka's ARFF, dense and sparse."""

import re
from collections.abc import Iterator

from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.data import limits
from covey.data.content import Content, Variable
from covey.data.grid import blocks_of_rows, grid_of

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_VALUE = re.compile(rf"{_QUOTED}|%.*|[^\s,{{}}]+(?: +[^\s,{{}}%]+)*")
_TOKEN = re.compile(rf"{_QUOTED}|%.*|[^\s,{{}}]+")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}


def read_arff(text: str, monitor: Monitor) -> Content:
    count = text.count("\n") + 1
    lines = _lines(text)
    names, levels = [], []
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
            levels.append(_values(found[2], _VALUE) if found[2].startswith("{") else [])
    if not names:
        raise CoveyError(tr("It declares no @attribute, so it has no columns."))
    limits.check_shape(count - len(names), len(names))
    unsaid = [each[0] if each else "0" for each in levels]
    rows = (_row(number, line, unsaid) for number, line in lines)
    grid = grid_of(blocks_of_rows(rows, len(names)), count, monitor)
    return Content(
        [
            Variable(name, cells, type="category" if nominal else None)
            for name, cells, nominal in zip(names, grid.columns, levels, strict=False)
        ]
    )


def _lines(text: str) -> Iterator[tuple[int, str]]:
    for number, found in enumerate(re.finditer(r"[^\r\n]*(?:\r\n?|\n|$)", text), 1):
        if (line := found[0].strip()) and not line.startswith("%"):
            yield number, line


def _row(number: int, line: str, unsaid: list[str]) -> list[str]:
    line = re.sub(r",\s*\{[\d.]+\}$", "", line) if line.endswith("}") else line  # a row's weight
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
