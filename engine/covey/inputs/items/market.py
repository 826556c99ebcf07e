"""Matrix Market files."""

import io
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from covey.core.arrays import Sparse
from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.core.notice import Notice
from covey.data.dataset import Dataset
from covey.data.options import ReadOptions
from covey.data.reading import read_bytes
from covey.data.table import Table
from covey.inputs.counts import name_table, summed
from covey.inputs.matrix.reading import matrix_of
from covey.inputs.network.building import network_of
from covey.inputs.squares import MOST_THINGS, Square
from covey.spaces.from_array import LARGEST_VALUE

MARKET_SUFFIXES = (".mtx", ".mm")
MOST_ROWS = 10_000_000


def read_market(path: Path, options: ReadOptions, monitor: Monitor) -> Dataset:
    """Rows of items, or any kind of square matrix that `options` asks for."""
    from scipy.io import mminfo, mmread
    from scipy.sparse import coo_array

    name, data = path.name, read_bytes(path).removeprefix(b"\xef\xbb\xbf") + b"\n"
    try:
        rows, columns, entries, *_ = mminfo(io.BytesIO(data))
        if rows > MOST_ROWS or columns >= 2**31 or entries > len(data):
            raise CoveyError(
                tr(
                    "{file} declares {rows:,} × {columns:,} cells with {values:,} values: more "
                    "than the file holds, or more than Covey's limit of {most:,} rows.",
                    file=name,
                    rows=rows,
                    columns=columns,
                    values=entries,
                    most=MOST_ROWS,
                )
            )
        cells = coo_array(mmread(io.BytesIO(data), spmatrix=False))
    except CoveyError:
        raise
    except (ValueError, OverflowError, RuntimeError, IndexError) as error:
        raise CoveyError(
            tr("{file} could not be read as Matrix Market: {cause}", file=name, cause=error)
        ) from None
    return sparse_dataset(name, cells, options)


def sparse_dataset(name: str, cells: Sparse, options: ReadOptions) -> Dataset:
    """Of a matrix in coordinate form."""
    rows, columns = cells.shape
    if cells.dtype.kind == "c" or not (np.abs(cells.data.astype(np.float64)) < LARGEST_VALUE).all():
        raise CoveyError(
            tr("{file} has complex, missing or infinite values. Covey needs real ones.", file=name)
        )

    read = Dataset(name, "items", Table(()), reading=ReadOptions("items"))
    names = pl.int_range(1, rows + 1, eager=True).cast(pl.String)
    if options.kind in ("edges", "distances", "similarities"):
        if rows != columns:
            raise CoveyError(
                tr(
                    "{file} is {rows:,} × {columns:,}, not square. Open it as items.",
                    file=name,
                    rows=rows,
                    columns=columns,
                )
            )
        if options.kind == "edges":
            return network_of(read, names, cells.row, cells.col, cells.data.astype(np.float64), [])
        if rows > MOST_THINGS:
            raise CoveyError(
                tr("A matrix can have at most {most:,} rows. Open it as edges.", most=MOST_THINGS)
            )
        return matrix_of(
            read, Square(names.to_list(), cells.toarray().astype(np.float64), True), options.kind
        )
    used, places = np.unique(cells.col, return_inverse=True)
    notice = Notice(
        tr(
            "Read as a sparse table of {rows:,} rows and {columns:,} columns.",
            rows=rows,
            columns=columns,
        ),
        code="read-as",
    )
    return replace(
        read,
        table=name_table("row", names, [notice]),
        matrix=summed(cells.row, places, cells.data, (rows, len(used))),
        feature_names=tuple(tr("Column {number}", number=column + 1) for column in used.tolist()),
    )
