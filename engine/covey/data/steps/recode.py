"""Changing what a column's cells stand for."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated, Self, cast, get_args

import numpy as np
import polars as pl

from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.core.wording import listed
from covey.data.columns import in_order, retyped
from covey.data.dataset import Dataset
from covey.data.step import ColumnParam, Step, as_items, items_in, with_columns
from covey.data.table import Column, ShownType


@dataclass(frozen=True)
class Recode(Step):
    name = "recode"
    title = tr("Merge or rename categories")
    help = tr("Give categories new names. Those given one name are merged.")
    flag, shape = "--recode", "COLUMN,OLD=NEW,…"
    keeps_rows = True

    column: Annotated[str, ColumnParam(tr("Column"), tr("The column of categories."))] = ""
    mapping: tuple[tuple[str, str], ...] = ()
    """Old names with their new ones. An empty new name makes the cells missing."""

    @classmethod
    def parsed(cls, text: str) -> Self:
        column, *pairs = items_in(text) or ("",)
        if not pairs or not all("=" in each for each in pairs):
            raise CoveyError(tr("Write a column and its changes, like “region,N=North,NE=North”."))
        parts = (each.rpartition("=") for each in pairs)
        return cls(column, tuple((old.strip(), new.strip()) for old, _, new in parts))

    def spelled(self) -> str:
        return as_items([self.column, *(f"{old}={new}" for old, new in self.mapping)])

    def summary(self) -> str:
        changes = listed([f"{old} → {new or '–'}" for old, new in self.mapping])
        return tr("{column} was recoded: {changes}.", column=self.column, changes=changes)

    def fitted(self, dataset: Dataset) -> Self:
        levels = self._category(dataset).levels
        known = {level.casefold() for level in levels}
        if self.mapping and known.isdisjoint(old.casefold() for old, _ in self.mapping):
            raise CoveyError(
                tr(
                    "{column} has no “{value}”. It has {values}.",
                    column=self.column,
                    value=self.mapping[0][0],
                    values=listed(levels, 20),
                )
            )
        return self

    def apply(self, dataset: Dataset, monitor: Monitor) -> Dataset:
        column, exact = self._category(dataset), dict(self.mapping)
        present = set(column.levels)
        folded = {old.casefold(): new for old, new in self.mapping if old not in present}
        names = [exact.get(each, folded.get(each.casefold(), each)) for each in column.levels]
        places = {name: place for place, name in enumerate(dict.fromkeys(filter(None, names)))}
        renumbered = np.array([*(places.get(name, -1) for name in names), -1], np.int32)
        codes, levels = renumbered[np.asarray(column.codes)], tuple(places)
        cells = pl.Series([*levels, None], dtype=pl.String).gather(codes)
        new = Column(column.name, "category", cells, codes < 0, None, codes, levels)
        new = replace(new, description=column.description, question=column.question)
        if column.answers in ("ordered", "yes-no") and len(levels) > 1:
            renamed_only = len(levels) == len(names)
            values = column.level_values if renamed_only else range(1, len(levels) + 1)
            new = new.as_answers(column.answers, codes, levels, values)
        return with_columns(dataset, [new])

    def _category(self, dataset: Dataset) -> Column:
        column = dataset.described.column(self.column)
        return column if column.levels else retyped(column, "category")


@dataclass(frozen=True)
class Meaning:
    """How one column is to be taken."""

    column: str
    type: ShownType
    values: tuple[str, ...] = ()
    """For ordered answers, their order; for numbers, the codes that mean missing."""

    def of(self, column: Column) -> Column:
        if self.type == "ordered" and self.values:
            return in_order(column, self.values)
        column = retyped(column, self.type)
        if not self.values or column.numbers is None:
            return column
        coded = np.isin(column.numbers, pl.Series(self.values).cast(pl.Float64, strict=False))
        numbers = np.where(coded, np.nan, column.numbers)
        return replace(column, numbers=numbers, missing=column.missing | coded)


@dataclass(frozen=True)
class Retype(Step):
    """Carries the columns' types and missing codes into the steps that follow."""

    name = "retype"
    title = tr("Set column types")
    help = tr("Give a column a type, with its order or its missing codes, for later steps.")
    flag, shape = "--retype", "COLUMN,TYPE,…"
    keeps_rows = True

    meanings: tuple[Meaning, ...] = ()

    @classmethod
    def parsed(cls, text: str) -> Self:
        items, types = items_in(text), get_args(ShownType)
        if len(items) < 2 or items[1] not in types:
            raise CoveyError(
                tr("Write a column and one of these types: {types}.", types=", ".join(types))
            )
        return cls((Meaning(items[0], cast(ShownType, items[1]), items[2:]),))

    def spelled(self) -> str:
        first = self.meanings[0]
        return as_items([first.column, first.type, *first.values])

    def arguments(self) -> Iterator[tuple[str, str | None]]:
        return ((self.flag, Retype((each,)).spelled()) for each in self.meanings)

    def summary(self) -> str:
        names = listed([each.column for each in self.meanings])
        return tr("Types or missing codes were set for {columns}.", columns=names)

    def for_new_rows(self, dataset: Dataset) -> Self:
        names = {name.casefold() for name in dataset.described.names}
        return type(self)(tuple(each for each in self.meanings if each.column.casefold() in names))

    def for_next_file(self, dataset: Dataset) -> Self:
        return self.for_new_rows(dataset)

    def apply(self, dataset: Dataset, monitor: Monitor) -> Dataset:
        table, columns = dataset.described, list[Column]()
        named = dict(zip(table.names, table.columns, strict=True))
        for each in self.meanings:
            monitor.progress(len(columns), len(self.meanings))
            columns.append(each.of(named.get(each.column) or table.column(each.column)))
        return with_columns(dataset, columns)
