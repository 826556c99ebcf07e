"""Swapping rows and columns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, Self

import numpy as np
import polars as pl

from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.core.notice import Notice
from covey.core.wording import listed
from covey.data.cells import LONG, Cells
from covey.data.columns import column_from_cells, retyped
from covey.data.dataset import Dataset
from covey.data.limits import MOST_COLUMNS
from covey.data.names import distinct_names
from covey.data.step import ColumnParam, Step, with_table
from covey.data.table import Column

_MOST_ANNOTATIONS = 10


@dataclass(frozen=True)
class Transpose(Step):
    """Each number column becomes a row. Annotations become columns, and categories annotations."""

    name = "transpose"
    title = tr("Swap rows and columns")
    help = tr("Make a row of each number column, and a column of each row.")
    flag = "--transpose"
    options = {"--names-from": "names", "--not-swapped": "without"}  # noqa: RUF012
    reshapes = True

    names: Annotated[
        str | None, ColumnParam(tr("Names from"), tr("The column that names the new columns."))
    ] = None
    without: Annotated[
        tuple[str, ...],
        ColumnParam(
            tr("Leave out"), tr("Number columns not to swap."), types=("number",), many=True
        ),
    ] = ()
    headings: tuple[str, str] = field(default=(tr("Column"), tr("Row {number}")), compare=False)
    """In the language of the first run, so that new rows get the same columns in any other."""

    @classmethod
    def parsed(cls, text: str) -> Self:
        return cls()

    def spelled(self) -> str:
        return ""

    def summary(self) -> str:
        return tr("Rows and columns were swapped.")

    def apply(self, dataset: Dataset, monitor: Monitor) -> Dataset:
        columns, without = dataset.table.columns, set(self.without)
        wordy = (each for each in columns if each.type in ("identifier", "text"))
        naming = dataset.table.column(self.names) if self.names else next(wordy, None)
        others = [each for each in columns if each is not naming]
        numbers = [each for each in others if each.type == "number" and each.name not in without]
        if len(numbers) < 2:
            raise CoveyError(tr("Swapping rows and columns needs at least two number columns."))
        if len(dataset) > MOST_COLUMNS:
            raise CoveyError(
                tr(
                    "Rows and columns can be swapped for up to {most} rows; this table has {rows}.",
                    most=f"{MOST_COLUMNS:,}",
                    rows=f"{len(dataset):,}",
                )
            )
        rows = range(len(dataset))
        given = naming.texts(rows) if naming else [""] * len(rows)
        given = [given[row] or self.headings[1].replace("{number}", str(row + 1)) for row in rows]
        described = list(_annotations(numbers))
        names = distinct_names([self.headings[0], *given, *(each.name for each in described)])
        categories = [each for each in others if each.type == "category"][:_MOST_ANNOTATIONS]
        said = {each.name: each.texts(rows) for each in categories}
        swapped = [
            replace(column, annotations=tuple((name, said[name][row]) for name in said))
            if said
            else column
            for row, column in enumerate(_swapped(numbers, names[1 : len(rows) + 1], monitor))
        ]
        described = [
            replace(column, name=name)
            for column, name in zip(described, names[len(rows) + 1 :], strict=True)
        ]
        notices = [Notice(self.summary(), code="transposed")]
        carried = {*numbers, *categories}
        if lost := [each.name for each in others if each not in carried]:
            text = tr("The swap leaves out {columns}.", columns=listed(lost))
            notices.append(Notice(text, code="not-swapped"))
        first = Column.of_texts(names[0], [column.name for column in numbers], "identifier")
        return with_table(dataset, (first, *described, *swapped), *notices)


def _annotations(columns: Sequence[Column]) -> Iterator[Column]:
    said = [dict(column.annotations) for column in columns]
    for name in dict.fromkeys(name for each in said for name in each):
        cells = pl.Series([each.get(name) for each in said], dtype=pl.String)
        yield retyped(column_from_cells(name, cells), "category")


def _swapped(columns: Sequence[Column], names: Sequence[str], monitor: Monitor) -> Iterator[Column]:
    """Each row as a column, with its cells as they were typed."""
    cells = [each.as_cells() for each in columns]
    forms = np.column_stack([each.forms for each in cells])
    numbers = np.column_stack([np.asarray(each.numbers) for each in columns])
    typed = numbers
    if any(each.numbers is not column.numbers for each, column in zip(cells, columns, strict=True)):
        typed = np.column_stack([each.numbers for each in cells])
    owners = np.nonzero(forms.T >= LONG)[1]
    kept = pl.concat([each.kept for each in cells]).gather(np.argsort(owners, kind="stable"))
    starts = np.append(0, np.cumsum(np.bincount(owners, minlength=len(names)))).tolist()
    missing, none = np.isnan(numbers), kept.clear()
    for row, name in enumerate(names):
        if row % 1000 == 0:
            monitor.progress(row, len(names))
        count, line = starts[row + 1] - starts[row], numbers[row]
        texts = kept.slice(starts[row], count) if count else none
        own = Cells(forms[row], line if typed is numbers else typed[row], texts)
        yield Column(name, "number", own, missing[row], line)
