"""Making a new table to cluster out of the one in the file."""

from dataclasses import replace

import numpy as np
import polars as pl

from covey.core.arrays import Floats, Ints
from covey.core.errors import CoveyError
from covey.core.notice import Notice
from covey.core.wording import counted, listed
from covey.data.dataset import Dataset, Reshape
from covey.data.names import distinct_names
from covey.data.table import Column, Table
from covey.prepare.planning import column_with_role, plan_columns
from covey.prepare.settings import Preparation

MOST_ROWS_TO_TRANSPOSE = 100_000


def reshaped(dataset: Dataset, step: Reshape, preparation: Preparation = Preparation()) -> Dataset:
    if step.by is None:
        return transposed(dataset, preparation)
    return grouped(dataset, step.by, preparation)


def grouped(dataset: Dataset, by: str, preparation: Preparation = Preparation()) -> Dataset:
    """One row for each value of `by`: a count, sums, means, and days since the last date.

    `preparation` supplies the columns' types and missing codes.
    """
    key = dataset.table.column(by)
    cells = key.series().str.strip_chars().scatter(np.flatnonzero(key.missing), None)
    if key.codes is not None:
        cells = pl.Series([*key.levels, None], dtype=pl.String).gather(key.codes)
    ids = cells.drop_nulls().unique(maintain_order=True)
    if len(ids) in (0, len(key)):
        raise CoveyError(f"No value of “{key.name}” repeats, so there is nothing to group.")
    # Rows with no id gather in one more group, which is dropped.
    groups = cells.replace_strict(ids, np.arange(len(ids)), default=len(ids)).to_numpy()
    counts = np.bincount(groups, minlength=len(ids) + 1)
    totals: dict[str, Floats] = {"Number of rows": counts.astype(np.float64)}
    for planned in plan_columns(dataset, preparation):
        if planned.name != key.name:
            totals |= _totals(planned.column, groups, len(counts))
    id_column = replace(
        Column.of_texts(key.name, ids.to_list(), "identifier"), reason="it names the groups of rows"
    )
    columns = [Column.of_numbers(name, totals[name][:-1]) for name in totals if name != key.name]
    text = f"{counted(len(key), 'row')} were grouped by {key.name} into {len(ids):,}."
    if counts[-1]:
        text += f" {counted(int(counts[-1]), 'row')} with no {key.name} could not be grouped."
    return _with_table(dataset, (id_column, *columns), text, Reshape(key.name))


def transposed(dataset: Dataset, preparation: Preparation = Preparation()) -> Dataset:
    """Each number column becomes a row, and each row a column named after it."""
    plan = plan_columns(dataset, preparation)
    numbers = [each.column for each in plan if each.column.type == "number"]
    if len(numbers) < 2:
        raise CoveyError("Swapping rows and columns needs at least two number columns.")
    if len(dataset) > MOST_ROWS_TO_TRANSPOSE:
        raise CoveyError(
            f"Rows and columns can be swapped for up to {MOST_ROWS_TO_TRANSPOSE:,} rows; "
            f"this table has {len(dataset):,}."
        )
    naming = column_with_role(plan, "name") or column_with_role(plan, "label")
    given = naming.texts(range(len(dataset))) if naming else [""] * len(dataset)
    names = distinct_names(
        ["Column", *(name or f"Row {row + 1}" for row, name in enumerate(given))]
    )
    values = np.column_stack([np.asarray(column.numbers) for column in numbers])
    cells = pl.DataFrame([column.series().alias(column.name) for column in numbers]).transpose()
    columns = [
        Column(name, "number", series, np.isnan(line), line)
        for name, series, line in zip(names[1:], cells, values, strict=True)
    ]
    text = "Rows and columns were swapped."
    others = [e.name for e in plan if e.column.type != "number" and e.column is not naming]
    if others:
        text += f" Only numbers can be, which leaves out {listed(others)}."
    first = Column.of_texts(names[0], [column.name for column in numbers], "identifier")
    return _with_table(dataset, (first, *columns), text, Reshape())


def _totals(column: Column, groups: Ints, count: int) -> dict[str, Floats]:
    if column.numbers is None or column.type not in ("number", "date"):
        return {}
    present = ~np.isnan(column.numbers)
    values, owners = column.numbers[present], groups[present]
    if column.type == "date":
        last = np.full(count, np.nan)
        np.fmax.at(last, owners, np.floor(values))
        return {f"Days since last {column.name}": np.fmax.reduce(last) - last}
    filled = np.bincount(owners, minlength=count)
    sums = np.where(filled > 0, np.bincount(owners, values, count), np.nan)
    return {
        f"Sum of {column.name}": _tidied(sums),
        f"Mean of {column.name}": _tidied(sums / np.maximum(filled, 1)),
    }


def _tidied(values: Floats) -> Floats:
    """Without the rounding dust of a long sum, which would show as 59.699999999999996."""
    return pl.Series(values).round_sig_figs(13).to_numpy()


def _with_table(dataset: Dataset, columns: tuple[Column, ...], text: str, step: Reshape) -> Dataset:
    table = Table(columns, (*dataset.notices, Notice(text)))
    return replace(
        dataset, kind="table", table=table, matrix=None, reshapes=(*dataset.reshapes, step)
    )
