"""Parquet."""

import io
import json
from collections.abc import Iterator

import numpy as np
import polars as pl

from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.data import limits
from covey.data.cells import Cells
from covey.data.clock import SECONDS, clock_text
from covey.data.content import Content, Variable
from covey.data.number_formats import CellFormats

_CELLS_AT_A_TIME = 2_000_000


def read_parquet(data: bytes, monitor: Monitor) -> Content:
    variables: list[Variable] = []
    try:
        scan = pl.scan_parquet(io.BytesIO(data))
        names, rows = scan.collect_schema().names(), scan.select(pl.len()).collect().item()
        limits.check_shape(rows, len(names))
        limits.check_memory(rows * len(names) * 12)
        step = max(_CELLS_AT_A_TIME // max(rows, 1), 1)
        for start in range(0, len(names), step):
            for series in scan.select(
                pl.nth(range(start, min(start + step, len(names))))
            ).collect():
                monitor.progress(start, len(names))
                variables += _variables(series)
                limits.check_shape(rows, len(variables))
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise CoveyError(tr("It is a damaged Parquet file. Export it again.")) from error
    return Content(variables)


def _variables(series: pl.Series) -> Iterator[Variable]:
    """One for a plain column; one for each field of a record or each place in a vector."""
    kind = series.dtype
    if isinstance(kind, pl.List | pl.Array) and kind.inner.is_numeric():
        lists = series.arr.to_list() if isinstance(kind, pl.Array) else series
        if len(sizes := lists.list.len().drop_nulls().unique()) == 1:
            limits.check_shape(len(series), sizes[0])
            for place in range(sizes[0]):
                yield from _variables(lists.list.get(place).rename(f"{series.name}.{place + 1}"))
            return
    if kind == pl.Struct:
        for field in series.struct.unnest():
            yield from _variables(field.rename(f"{series.name}.{field.name}"))
    elif kind == pl.Float64:
        yield Variable(series.name, Cells.of_numbers(series.to_numpy()))
    else:
        clock = (
            CellFormats((SECONDS,), np.zeros(len(series), np.uint8))
            if kind == pl.Duration
            else None
        )
        yield Variable(
            "" if series.name == "__index_level_0__" else series.name,
            Cells.of_texts(_texts(series)),
            type="category" if kind in (pl.Categorical, pl.Enum, pl.Boolean) else None,
            levels=tuple(kind.categories) if isinstance(kind, pl.Enum) else (),
            literal=not kind.is_numeric(),
            pointed=kind.is_numeric(),
            formats=clock,
        )


def _texts(series: pl.Series) -> pl.Series:
    if series.dtype == pl.List(pl.String):  # several answers
        return series.list.join("; ")
    if series.dtype.is_nested():
        spelled = [
            None if each is None else json.dumps(each, ensure_ascii=False, default=str)
            for each in series.to_list()
        ]
        return pl.Series(spelled, dtype=pl.String)
    if series.dtype == pl.Binary:
        return series.bin.encode("hex")
    if series.dtype == pl.Duration:
        ticks = series.dt.total_microseconds()
        return pl.Series(
            [None if e is None else clock_text(e / 1e6) for e in ticks], dtype=pl.String
        )
    if series.dtype == pl.Datetime:
        return series.cast(pl.String).str.replace(r"\.0+(\+|-|$)", "$1")
    return series.cast(pl.String)
