"""Sparse tables of how often each row has each word, item or link."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import polars as pl

from covey.core.arrays import Ints, Sparse
from covey.core.messages import tr
from covey.core.notice import Notice
from covey.data.table import Column, Table


class Counts(NamedTuple):
    """Rows × features."""

    matrix: Sparse
    names: tuple[str, ...]


def numbered(names: pl.Series) -> tuple[Ints, pl.Series]:
    """Each cell's place among the different names, or -1 if it is null; and those, in order."""
    different = names.drop_nulls().unique(maintain_order=True)
    places = names.cast(pl.Enum(different)).to_physical().cast(pl.Int32).fill_null(-1)
    return places.to_numpy(), different


def summed(
    rows: Ints, columns: Ints, amounts: np.typing.ArrayLike, shape: tuple[int, int]
) -> Sparse:
    """A sparse matrix in which amounts at the same place are added up."""
    from scipy.sparse import csr_array

    places = (rows.astype(np.int32, copy=False), columns.astype(np.int32, copy=False))
    matrix = csr_array((np.asarray(amounts, np.float64), places), shape=shape)
    matrix.eliminate_zeros()
    return matrix


def folded(text: pl.Series) -> pl.Series:
    """One spelling for capitals, accents, full-width letters and apostrophes."""
    return text.str.normalize("NFKC").str.to_lowercase().str.replace_all("’", "'", literal=True)


def name_table(heading: str, names: pl.Series, notices: list[Notice]) -> Table:
    """The table of an input whose rows have nothing but a name."""
    column = Column(heading, "identifier", names, np.zeros(len(names), np.bool_))
    return Table((replace(column, reason=tr("it names the rows")),), tuple(notices))
