"""A pandas or polars table, opened as a file of it would be."""

import io
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.data.dataset import Dataset
from covey.data.names import distinct_names
from covey.data.options import ReadOptions
from covey.data.step import with_columns
from covey.data.table import Column
from covey.inputs.opening import open_dataset


def open_frame(frame: Any, monitor: Monitor) -> Dataset:
    """One row for each of the frame's. A pandas index is left out."""
    if not isinstance(frame, pl.DataFrame | pl.LazyFrame):
        names = distinct_names(str(name) for name in frame.columns)
        frame = pl.DataFrame([_series(name, frame.iloc[:, at]) for at, name in enumerate(names)])
    # Parquet declares each column's type, as the frame does.
    frame.lazy().collect().write_parquet(file := io.BytesIO(), compression="uncompressed")
    dataset = open_dataset(file.getvalue(), ReadOptions(kind="table"), monitor)
    return replace(dataset, name=tr("The table"))


def with_weights(dataset: Dataset, weights: Any) -> tuple[Dataset, str]:
    """The dataset with a column of row weights, given as values or by name; and its name."""
    if isinstance(weights, str):
        return dataset, dataset.table.column(weights).name
    values = np.asarray(weights)
    if values.shape != (len(dataset),) or values.dtype.kind not in "biuf":
        raise CoveyError(tr("Give one weight for each row, or the name of a column."))
    # A column that is handed in as the weights is not also a measure.
    given = getattr(weights, "name", None)
    name = given or distinct_names([*dataset.table.names, "weight"])[-1]
    return with_columns(dataset, [Column.of_numbers(str(name), values)]), str(name)


def _series(name: str, column: Any) -> pl.Series:
    """Without pyarrow, which polars would need for anything but NumPy's types."""
    if getattr(column.dtype, "tz", None):
        column = column.dt.tz_localize(None)
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "mM":
        unit = "datetime64[us]" if column.dtype.kind == "M" else "timedelta64[us]"
        return pl.Series(name, column.to_numpy().astype(unit))
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "biuf":
        return pl.Series(name, column.to_numpy(), nan_to_null=True)
    if column.dtype.kind in "iuf":
        return pl.Series(name, column.to_numpy(np.float64, na_value=np.nan), nan_to_null=True)
    cells = zip(column.tolist(), column.isna().tolist(), strict=True)
    texts = pl.Series(name, [None if absent else str(cell) for cell, absent in cells], pl.String)
    if not hasattr(column, "cat"):
        return texts
    return texts.cast(pl.Enum(list(dict.fromkeys(map(str, column.cat.categories)))))
