"""Parquet."""

import io
import json
from collections.abc import Iterator

import polars as pl

from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.data import limits
from covey.data.cells import Cells
from covey.data.content import Content, Variable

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
        is_category = kind in (pl.Categorical, pl.Enum, pl.Boolean)
        name = "" if series.name == "__index_level_0__" else series.name
        yield Variable(
            name, Cells.of_texts(_texts(series)), type="category" if is_category else None
        )


def _texts(series: pl.Series) -> pl.Series:
    if series.dtype.is_nested():
        spelled = [
            None if each is None else json.dumps(each, ensure_ascii=False, default=str)
            for each in series.to_list()
        ]
        return pl.Series(spelled, dtype=pl.String)
    if series.dtype == pl.Binary:
        return series.bin.encode("hex")
    if series.dtype == pl.Duration:
        return (series.dt.total_microseconds() / 1e6).cast(pl.String).str.strip_suffix(".0") + " s"
    if series.dtype == pl.Datetime:
        return series.cast(pl.String).str.replace(r"\.0+(\+|-|$)", "$1")
    return series.cast(pl.String)
