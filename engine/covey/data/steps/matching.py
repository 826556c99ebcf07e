"""Finding which rows of two tables have the same key."""

import numpy as np
import polars as pl

from covey.core.arrays import Ints
from covey.core.monitor import active_monitor
from covey.data.cells import evenly_spread, trimmed
from covey.data.steps.keys import Keys
from covey.data.table import Column, Table

_ROWS_TO_TRY = 1000
_COLUMNS_TO_TRY = 12


def matches(own: Column, other: Column) -> Ints:
    """For each row of `own`, the first row of `other` with its key, or -1."""
    keys = Keys.of(other)
    return np.append(keys.firsts, -1)[key_matches(own, other, keys)]


def suggested_keys(table: Table, other: Table) -> tuple[str, str] | None:
    """The pair of columns that matches most rows, each to a row of its own."""
    best, found = 0.0, None
    sample = evenly_spread(len(table), _ROWS_TO_TRY)
    candidates = [each.take(sample) for each in _likely_keys(table)]
    for theirs in _likely_keys(other):
        active_monitor().check()
        keys = Keys.of(theirs)
        if 2 * len(keys) < len(theirs) and theirs.name not in table.names:
            continue
        spellings = _loose_spellings(theirs, keys.firsts)
        for ours in candidates:
            share = _loose_spellings(ours, np.arange(len(ours))).is_in(spellings.implode()).sum()
            # Two columns that count rows match by accident.
            trust = 3 if ours.name.casefold() == theirs.name.casefold() else 1
            trust += ours.numbers is None
            if (merit := float(share) * trust * len(keys) / len(theirs)) > best:
                best, found = merit, (ours.name, theirs.name)
    return found


def _likely_keys(table: Table) -> list[Column]:
    order = ("identifier", "category", "text", "date", "number")
    return sorted(table.columns, key=lambda each: order.index(each.type))[:_COLUMNS_TO_TRY]


def key_matches(own: Column, other: Column, keys: Keys) -> Ints:
    """Each row's index among `keys`: by the same spelling, or else the only one much like it."""
    mine = Keys.of(own)
    found = np.full(len(mine), -1)
    for spell in (_spellings, _loose_spellings):
        if len(lost := np.flatnonzero(found < 0)):
            active_monitor().check()
            theirs = spell(other, keys.firsts).to_frame("key").with_row_index("index")
            ours = spell(own, mine.firsts[lost]).to_frame("key")
            theirs = theirs.filter(pl.col("key").is_unique())
            paired = ours.join(theirs, "key", "left", maintain_order="left")
            found[lost] = paired["index"].cast(pl.Int64).fill_null(-1).to_numpy()
    return np.append(found, -1)[mine.codes]


def _spellings(column: Column, rows: Ints) -> pl.Series:
    return trimmed(column.take(rows).series())


def _loose_spellings(column: Column, rows: Ints) -> pl.Series:
    """Without the differences that saving a file makes: case, leading zeros, 17.0, date order."""
    if column.type == "date" and column.numbers is not None:
        return pl.Series(np.rint(column.numbers[rows] * 86_400)).cast(pl.String) + "s"
    texts = _spellings(column, rows).str.normalize("NFKC").str.to_lowercase()
    return texts.str.replace_all(r"\s+", " ").str.replace(r"^0*([0-9]+?)([.,]0+)?$", "${1}")
