"""JSON and JSON Lines."""

import json
import re
from collections.abc import Iterator
from typing import Any

from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.data import limits
from covey.data.content import Content, Variable
from covey.data.formats.sheets import choose_sheet
from covey.data.grid import blocks_of_rows, grid_of
from covey.data.options import ReadOptions

_SPACE = re.compile(r"[\s,\x1e]*")
_NUMBER = re.compile(r"-?[0-9][0-9.eE+-]*")
_SURROGATE = re.compile("[\ud800-\udfff]")
_TOO_DEEP = tr(
    "It is nested more than {most} levels deep, the most that Covey opens. "
    "Export it as a list of records.",
    most=limits.MOST_NESTING,
)

_Cell = str | float | None


def read_records(text: str, options: ReadOptions, monitor: Monitor) -> Content:
    try:
        documents = list(_documents(text, monitor.part(0, 0.3)))
    except json.JSONDecodeError as error:
        raise CoveyError(
            tr(
                "It is not valid JSON at line {line:,}, column {column:,}: {cause}. If it is "
                "not meant to be JSON, choose its separator.",
                line=error.lineno,
                column=error.colno,
                cause=error.msg,
            )
        ) from error
    except RecursionError as error:
        raise CoveyError(_TOO_DEEP) from error
    tables = dict(_tables(documents[0], "", 0)) if len(documents) == 1 else {}
    tables = tables or {"": documents}
    several = len(tables) > 1
    name, notices = choose_sheet(
        list(tables), options.sheet if several else None, lambda name: len(tables[name]) + 0.1
    )
    rows, sheets = tables[name], tuple(tables) if several else ()
    limits.check_shape(len(rows), 1)
    places: dict[str, int] = {}
    are_lines = bool(rows) and all(isinstance(row, list) for row in rows)
    lines = (
        [_cell(cell) for cell in row] if are_lines else _line(row, places) for row in _used_up(rows)
    )
    width = len(rows[0]) if rows and isinstance(rows[0], dict | list) else 1
    grid = grid_of(blocks_of_rows(lines, max(width, 20)), len(rows), monitor.part(0.3, 1))
    variables = [
        Variable(key or "value", cells, literal=True)
        for key, cells in zip(places, grid.columns, strict=False)
        if cells.forms.any() or not any(other.startswith(f"{key}.") for other in places)
    ]
    data = grid if are_lines else variables
    return Content(data, sheet=name if several else None, sheets=sheets, notices=notices)


def _used_up(rows: list[Any]) -> Iterator[Any]:
    """Letting go of each row in turn; freeing them all at once would hold up the window."""
    for index, row in enumerate(rows):
        rows[index] = None
        yield row


def _documents(text: str, monitor: Monitor) -> Iterator[Any]:
    """Each JSON value in the text, with whole numbers left as typed, since ids can be long."""

    def as_typed(digits: str) -> str:  # a call into Python also lets other threads have a turn
        monitor.check()
        return digits

    def fraction(digits: str) -> float:
        monitor.check()
        return float(digits)

    def record(fields: dict[str, Any]) -> dict[str, Any]:
        monitor.check()
        return fields

    few_records = "{" not in text[:100] or text.count("{", 0, 100_000) < 20
    decoder = json.JSONDecoder(
        object_hook=record,
        parse_float=fraction if few_records else float,
        parse_int=as_typed if few_records else str,
        strict=False,
    )
    place = reported = 0
    while (gap := _SPACE.match(text, place)) and gap.end() < len(text):
        document, place = decoder.raw_decode(text, gap.end())
        yield document
        if place > reported + 1_000_000:
            monitor.progress(reported := place, len(text))


def _tables(value: Any, path: str, depth: int) -> Iterator[tuple[str, list[Any]]]:
    """The tables in a document, by path, each as a list of records or of lines."""
    if depth > limits.MOST_NESTING:
        raise CoveyError(_TOO_DEEP)
    if isinstance(value, list):
        if not depth or (value and isinstance(value[0], dict | list)):
            yield path, value
    elif isinstance(value, dict) and value:
        if rows := _rows_of_object(value):
            yield path, rows
        else:
            for key, inner in value.items():
                yield from _tables(inner, f"{path}.{key}" if path else key, depth + 1)


def _rows_of_object(value: dict[str, Any]) -> list[Any]:
    """Rows from the ways in which pandas and R write a table as one object."""
    names, lines = value.get("columns"), value.get("data")
    if (
        isinstance(names, list)
        and isinstance(lines, list)
        and all(isinstance(e, list) for e in lines)
    ):
        keys = [_text(name) or "" for name in names]
        return [dict(zip(keys, line, strict=False)) for line in lines]
    parts = list(value.values())
    if all(isinstance(part, list) and part and len(part) == len(parts[0]) for part in parts):
        inner = dict if len(parts) > 1 else (dict, list)  # which would make each a table itself
        if not any(isinstance(part[0], inner) for part in parts):
            return [dict(zip(value, line, strict=True)) for line in zip(*parts, strict=True)]
    if len(parts) < 2 or not all(isinstance(part, dict) and part for part in parts):
        return []
    if any(parts[0].keys().isdisjoint(part) for part in parts):
        return []
    if all(key.isdigit() for key in parts[0]) and not all(key.isdigit() for key in value):
        return [{name: part.get(key) for name, part in value.items()} for key in parts[0]]
    return [{"key": key} | part for key, part in value.items()]


def _line(record: Any, places: dict[str, int]) -> list[_Cell]:
    """A record's cells, each in the place that `places` has or is given for its field."""
    line: list[_Cell] = [None] * len(places)
    for key, text in _fields(record, "", 0):
        place = places.setdefault(key, len(places))
        if place == len(line):
            limits.check_shape(1, len(places))
            line.append(None)
        line[place] = text
    return line


def _fields(value: Any, path: str, depth: int) -> Iterator[tuple[str, _Cell]]:
    if depth > limits.MOST_NESTING:
        raise CoveyError(_TOO_DEEP)
    if (
        isinstance(value, list)
        and value
        and all(type(e) is float or (type(e) is str and _NUMBER.fullmatch(e)) for e in value)
    ):
        value = {str(place): each for place, each in enumerate(value, 1)}
    if not isinstance(value, dict):
        yield path, _cell(value, depth)
        return
    for key, inner in value.items():
        name = _whole_letters(f"{path}.{key}" if path else key)
        if isinstance(inner, str):
            yield name, _whole_letters(inner)
        elif type(inner) is float:
            yield name, inner
        else:
            yield from _fields(inner, name, depth + 1)


def _cell(value: Any, depth: int = 0) -> _Cell:
    return value if type(value) is float else _text(value, depth)


def _text(value: Any, depth: int = 0) -> str | None:
    if depth > limits.MOST_NESTING:
        raise CoveyError(_TOO_DEEP)
    if isinstance(value, list):
        return "; ".join(_text(each, depth + 1) or "" for each in value)
    if isinstance(value, dict):
        return ", ".join(
            f"{_text(key)}: {_text(each, depth + 1) or ''}" for key, each in value.items()
        )
    if isinstance(value, bool | float):
        return str(value).lower()
    return None if value is None else _whole_letters(value)


def _whole_letters(text: str) -> str:
    """JSON can hold half of an emoji, which no other text can."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)
