"""A square of numbers as distances or similarities."""

from dataclasses import replace

import numpy as np
import polars as pl

from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.notice import Notice
from covey.data.dataset import Dataset
from covey.data.options import Kind
from covey.inputs.counts import name_table
from covey.inputs.squares import ROUNDING, Square, is_symmetric, mirrored


def matrix_of(read: Dataset, square: Square, kind: Kind) -> Dataset:
    names, notices = pl.Series(square.names, dtype=pl.String), []
    values = mirrored(square.values)
    own = values.diagonal()
    if kind == "distances":
        if (
            np.nanmin(values, initial=0) < 0
            or (own > ROUNDING * np.nanmax(values, initial=0)).any()
        ):
            raise CoveyError(
                tr(
                    "{file} has negative cells, or a diagonal that is not zero, so it does not "
                    "hold distances. Open it as similarities.",
                    file=read.name,
                )
            )
        np.fill_diagonal(values, 0)
    elif not np.nan_to_num(own).any():
        np.fill_diagonal(values, np.nanmax(values, initial=1))
    if not np.isfinite(values).all():
        row, column = np.argwhere(~np.isfinite(values))[0]
        raise CoveyError(
            tr(
                "{file} has no number for {first} and {second}. Fill it in, or open the file as "
                "edges or as a table.",
                file=read.name,
                first=square.names[row],
                second=square.names[column],
            )
        )
    if not is_symmetric(values):
        notices.append(
            Notice(
                tr("The two halves of the matrix differ, so their mean is used."), code="asymmetric"
            )
        )
    told = tr("Read as a matrix of similarities between {rows:,} rows.", rows=len(names))
    if kind == "distances":
        told = tr("Read as a matrix of distances between {rows:,} rows.", rows=len(names))
    notices.insert(0, Notice(told, code="read-as"))
    return replace(
        read,
        kind=kind,
        table=name_table("name", names, notices),
        matrix=(values + values.T) / 2,
        reading=replace(read.reading, kind=kind),
    )
