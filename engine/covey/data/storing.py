"""A table as plain values and Parquet, for keeping in a project file."""

import io
from dataclasses import MISSING, asdict, fields
from functools import partial
from typing import Any, get_args

import numpy as np
import polars as pl

from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.monitor import active_monitor, paced
from covey.core.notice import Notice
from covey.data import limits
from covey.data.cells import LONG, Cells
from covey.data.coding import Coding
from covey.data.overlap import overlapped
from covey.data.table import Column, ColumnType, Table

_ARRAYS = {
    "missing": pl.Boolean,
    "numbers": pl.Float64,
    "codes": pl.Int32,
    "forms": pl.UInt8,
    "values": pl.Float64,
    "texts": pl.String,
}
_DEFAULT_FACTS: dict[str, Any] = {
    field.name: field.default
    for field in fields(Column)
    if field.default is not MISSING and field.name not in _ARRAYS
}
_MANY = 1000
_NOTICE_FACTS: dict[str, Any] = {field.name: field.default for field in fields(Notice)}
_DAMAGE = (
    pl.exceptions.PolarsError,
    pl.exceptions.PanicException,
    LookupError,
    TypeError,
    ValueError,
    OSError,
)


def stored(table: Table) -> tuple[dict[str, Any], bytes]:
    """A description fit for JSON, and Parquet files end to end.

    Each file holds one kind of array for all the columns, so that a wide table is as quick as a
    long one.
    """
    arrays: dict[str, list[Any]] = {kind: [] for kind in _ARRAYS}
    columns = []
    for column in paced(table.columns):
        held = {kind: array for kind, array in _arrays_of(column).items() if array is not None}
        for kind, array in held.items():
            arrays[kind] += [array] if len(array) else []
        facts = {"name": column.name, "type": column.type} | _stated(column, _DEFAULT_FACTS)
        columns.append(facts | {"sizes": {kind: len(array) for kind, array in held.items()}})
    jobs = (partial(_parquet, kind, parts) for kind, parts in arrays.items())
    data = io.BytesIO()
    files = dict(zip(arrays, map(data.write, overlapped(jobs, 2)), strict=True))
    notices = [_stated(notice, _NOTICE_FACTS) for notice in table.notices]
    description = {"rows": len(table), "columns": columns, "files": files, "notices": notices}
    if table.hidden_rows is not None:  # as the rows at which hiding starts and stops
        edges = np.diff(table.hidden_rows, prepend=False)
        description["hidden_rows"] = np.flatnonzero(edges).tolist()
    return description, data.getvalue()


def restored(description: dict[str, Any], data: bytes) -> Table:
    """The table that `stored` was given."""
    try:
        rows, described = description["rows"], description["columns"]
        limits.check_shape(rows, len(described))
        arrays, start = {}, 0
        for kind in _ARRAYS:
            active_monitor().check()
            size = sum(each["sizes"].get(kind, 0) for each in described)
            stop = start + description["files"][kind]
            whole = pl.read_parquet(data[start:stop], n_rows=min(size, limits.MOST_CELLS))[kind]
            arrays[kind], start = whole.rename("") if kind == "texts" else whole.to_numpy(), stop
        taken, no_texts = dict.fromkeys(_ARRAYS, 0), pl.Series(dtype=pl.String)
        columns = []
        for facts in described:
            own = {}
            for kind, size in facts["sizes"].items():
                none = kind == "texts" and not size
                own[kind] = no_texts if none else arrays[kind][taken[kind] : taken[kind] + size]
                taken[kind] += size
                if len(own[kind]) != (
                    size if kind == "texts" and "forms" in facts["sizes"] else rows
                ):
                    raise ValueError(f"{kind} is cut short")
            columns.append(_column(facts, own))
        notices = [Notice(**_facts(each, _NOTICE_FACTS)) for each in description["notices"]]
        hidden = None
        if edges := description.get("hidden_rows"):
            hidden = np.searchsorted(edges, np.arange(rows), side="right") % 2 == 1
        return Table(tuple(columns), tuple(notices), hidden)
    except (*_DAMAGE, AttributeError) as error:
        raise CoveyError(
            tr("The table in this project is damaged. Open the data file again.")
        ) from error


def _parquet(kind: str, parts: list[Any]) -> memoryview:
    active_monitor().check()
    if kind != "texts" and len(parts) > _MANY:
        # A few at a time, since joining short arrays holds the GIL.
        starts = paced(range(0, len(parts), _MANY))
        parts = [np.concatenate(parts[at : at + _MANY]) for at in starts]
    series = [pl.Series(kind, each, _ARRAYS[kind]) for each in parts or [[]]]
    whole = pl.concat(series, rechunk=len(parts) > _MANY)
    whole.to_frame().write_parquet(file := io.BytesIO(), compression="lz4", statistics=False)
    return file.getbuffer()


def _arrays_of(column: Column) -> dict[str, Any]:
    arrays = {"missing": column.missing, "numbers": column.numbers, "codes": column.codes}
    cells = column.cells
    if not isinstance(cells, Cells):
        return arrays | {"texts": column.series()}
    values = None if cells.numbers is column.numbers else np.ascontiguousarray(cells.numbers)
    return arrays | {"forms": cells.forms, "values": values, "texts": cells.kept}


def _column(facts: dict[str, Any], arrays: dict[str, Any]) -> Column:
    numbers, cells = arrays.get("numbers"), arrays["texts"]
    if "forms" in arrays:
        if np.count_nonzero(arrays["forms"] >= LONG) != len(cells):
            raise ValueError("texts are lacking")
        cells = Cells(arrays["forms"], arrays["values" if "values" in arrays else "numbers"], cells)
    given = _facts(facts, _DEFAULT_FACTS)
    if "coding" in given:
        given["coding"] = Coding(**{key: _frozen(each) for key, each in given["coding"].items()})
    name, kind, codes = str(facts["name"]), facts["type"], arrays.get("codes")
    if kind not in get_args(ColumnType) or (kind in ("number", "date") and numbers is None):
        raise ValueError(f"{name} has no values of its type")
    if (kind == "category" or "answers" in given) and not (
        -1 <= arrays["codes"].min() <= arrays["codes"].max() < len(given.get("levels", ()))
    ):
        raise ValueError(f"{name} has codes without a level")
    return Column(name, kind, cells, arrays["missing"], numbers, codes, **given)


def _stated(source: object, defaults: dict[str, Any]) -> dict[str, Any]:
    return {
        name: asdict(value) if isinstance(value, Coding) else value
        for name, usual in defaults.items()
        if (value := getattr(source, name)) != usual
    }


def _facts(stated: dict[str, Any], defaults: dict[str, Any]) -> dict[str, Any]:
    """What `_stated` gave, each of the same type as its default."""
    facts = {name: _frozen(value) for name, value in stated.items() if name in defaults}
    for name, value in facts.items():
        if defaults[name] not in (None, MISSING) and type(value) is not type(defaults[name]):
            raise TypeError(name)
    return facts


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list | tuple) else value
