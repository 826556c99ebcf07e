"""The topic of each row's text, as a column."""

from dataclasses import dataclass, field, replace
from pkgutil import resolve_name
from typing import Annotated, Any, Self

import numpy as np
import polars as pl

from covey.core.messages import tr
from covey.core.monitor import Monitor, active_monitor
from covey.core.params import Param
from covey.data.dataset import Dataset
from covey.data.step import ColumnParam, Step, with_columns
from covey.data.table import Column, Table


@dataclass(frozen=True)
class Topics(Step):
    """Topics are found once. Later texts, such as next month's, are placed among them."""

    name = "topics"
    title = tr("Topics of a text column")
    help = tr("Group the texts of a column into topics, and add each row’s topic as a column.")
    flag, shape = "--topics", "COLUMN"
    options = {"--topic-count": "count"}  # noqa: RUF012
    keeps_rows = True

    column: Annotated[
        str, ColumnParam(tr("Texts"), tr("The column of texts."), types=("text",))
    ] = ""
    count: Annotated[
        int | None,
        Param(tr("Topics"), tr("How many to make. Automatic finds the number."), minimum=2),
    ] = None
    known: Table | None = field(default=None, compare=False)
    """The texts that the topics were found in, and the topic of each."""
    known_for: tuple[str, int | None] = ("", None)
    """The settings behind `known`."""
    heading: str = field(default=tr("Topic of {column}"), compare=False)
    """In the language of the first run, so that new rows get the same column in any other."""

    @classmethod
    def parsed(cls, text: str) -> Self:
        return cls(text.strip())

    def spelled(self) -> str:
        return self.column

    def summary(self) -> str:
        return tr("The texts in {column} were grouped into topics.", column=self.column)

    def fitted(self, dataset: Dataset) -> Self:
        if self.known is not None and self.known_for == (self.column, self.count):
            return self
        texts = dataset.described.column(self.column)
        return self.knowing(texts, _engine().topics_of(texts, self.count, active_monitor()))

    def knowing(self, texts: Column, topics: pl.Series) -> Self:
        """With each text's topic settled: its name, or null."""
        known = Table((replace(texts, name="text"), Column.of_texts("topic", topics)))  # type: ignore[arg-type]
        return replace(self, known=known, known_for=(self.column, self.count))

    def apply(self, dataset: Dataset, monitor: Monitor) -> Dataset:
        assert self.known is not None
        texts = dataset.described.column(self.column)
        cells, (old, topics) = texts.series(), (each.series() for each in self.known.columns)
        if not cells.equals(old):
            topics = _engine().placed_among(cells, old, topics, monitor)
        levels = (
            topics.drop_nulls()
            .rename("topic")
            .value_counts()
            .sort(["count", "topic"], descending=[True, False])["topic"]
        )
        codes = topics.cast(pl.Enum(levels)).to_physical().cast(pl.Int32).fill_null(-1).to_numpy()
        name = self.heading.replace("{column}", texts.name)
        return with_columns(
            dataset,
            [Column(name, "category", topics, codes < 0, None, np.array(codes), tuple(levels))],
        )


def _engine() -> Any:
    """Found by name, as methods are: clustering lies in the layers above the data."""
    return resolve_name("covey.profiles.topic_column")
