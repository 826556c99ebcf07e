"""Writing a table's rows, as typed, with results beside them."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import polars as pl

from covey.arrays import Array
from covey.data.table import Table
from covey.files import atomic_write
from covey.monitor import Monitor


def write_rows(
    path: Path, table: Table, added: Mapping[str, Array], source: Path | None, monitor: Monitor
) -> None:
    columns = {each.name: each.series() for each in table.columns}
    for name, values in added.items():
        empty = np.flatnonzero(np.ma.getmaskarray(values))
        columns[name] = pl.Series(np.ma.getdata(values), nan_to_null=True).scatter(empty, None)
    with atomic_write(path, source) as scratch:
        pl.DataFrame(columns).write_csv(scratch, include_bom=True)
