"""A new column from a formula."""

from dataclasses import dataclass, field, replace
from typing import Annotated, Self

import numpy as np

from covey.core.errors import CoveyError
from covey.core.messages import tr, trn
from covey.core.monitor import Monitor
from covey.core.notice import Notice
from covey.core.params import Param
from covey.data.dataset import Dataset
from covey.data.formulas.parser import Evaluation
from covey.data.names import tidy_name
from covey.data.step import Step, with_columns
from covey.data.table import Column, Table

_ROWS_TO_PREVIEW_BY = 20_000


@dataclass(frozen=True)
class Compute(Step):
    name = "compute"
    title = tr("Compute a column")
    help = tr("Add a column from a formula, as in Excel, with [Column name] for a column.")
    flag, shape = "--compute", '"NAME = FORMULA"'
    keeps_rows = True

    column: Annotated[str, Param(tr("Name"), tr("What the new column is called."))] = ""
    formula: Annotated[str, Param(tr("Formula"), tr("Such as [Price] * [Quantity]."))] = ""
    summaries: tuple[float | None, ...] = field(default=(), compare=False)
    """What each function of a whole column, such as SUM([x]), came to. New rows get the same."""

    @classmethod
    def parsed(cls, text: str) -> Self:
        name, sign, formula = text.partition("=")
        if not (sign and name.strip()):
            raise CoveyError(
                tr(
                    "Write a name, an equals sign and a formula, like “Total = [Price] * "
                    "[Quantity]”; not “{text}”.",
                    text=text[:200],
                )
            )
        name = name.strip()
        return cls(name[1:-1] if name[0] + name[-1] == "[]" else name, formula.strip())

    def spelled(self) -> str:
        return f"{self.column} = {self.formula}"

    def summary(self) -> str:
        return tr("{column} was computed as {formula}.", column=self.column, formula=self.formula)

    def fitted(self, dataset: Dataset) -> Self:
        if not (name := tidy_name(self.column)):
            raise CoveyError(tr("Give the new column a name."))
        evaluation = Evaluation(self.formula, dataset.described)
        summaries = evaluation.whole_column_values() if evaluation.may_summarise else ()
        return replace(self, column=name, summaries=summaries)

    def apply(self, dataset: Dataset, monitor: Monitor) -> Dataset:
        evaluation = Evaluation(self.formula, dataset.described, self.summaries, monitor)
        column, notices = evaluation.column(self.column), []
        if count := int(np.count_nonzero(column.missing)):
            text = trn(
                "{column} has no value in {count} row, for an empty cell or a division by zero.",
                "{column} has no value in {count} rows, for empty cells or divisions by zero.",
                count,
                column=self.column,
            )
            notices.append(Notice(text, column=self.column, code="formula-gaps"))
        return with_columns(dataset, [column], *notices)


def preview(table: Table, formula: str, rows: int = 10) -> Column:
    """The first cells that a formula gives, quickly. Raises what computing it would."""
    start = Table(tuple(each.take(slice(0, _ROWS_TO_PREVIEW_BY)) for each in table.columns))
    whole = Evaluation(formula, table)
    return (
        (whole if whole.may_summarise else Evaluation(formula, start))
        .column("")
        .take(slice(0, rows))
    )
