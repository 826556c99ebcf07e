"""Adding the columns of a second file, by a key."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Self

import numpy as np

from covey.core.errors import CoveyError
from covey.core.messages import tr, trn
from covey.core.monitor import Monitor, active_monitor
from covey.core.notice import Notice
from covey.core.wording import listed
from covey.data.dataset import Dataset
from covey.data.names import distinct_names
from covey.data.options import ReadOptions
from covey.data.reading import read_table
from covey.data.step import ColumnParam, Step, with_columns
from covey.data.steps.keys import Keys, gathered
from covey.data.steps.matching import key_matches, matches, suggested_keys
from covey.data.table import Column, Table


@dataclass(frozen=True)
class Join(Step):
    """Every row stays once and in its place, with empty cells where it has no match."""

    name = "join"
    title = tr("Join a file")
    help = tr("Add the columns of a second file to the rows with the same key.")
    flag, shape = "--join", "FILE"
    options = {"--on": "on"}  # noqa: RUF012
    keeps_rows = True

    other: Dataset
    on: Annotated[
        str, ColumnParam(tr("Key"), tr("The column to match by; A=B if the files name it apart."))
    ] = ""
    to: Annotated[
        str, ColumnParam(tr("Key in the second file"), tr("The column that holds the same values."))
    ] = ""
    must_match: bool = field(default=True, compare=False)
    """False for new rows, which may all be new to the second file too."""
    annotates: bool = field(default=False, compare=False)
    """Whether the keys are the table's column names, as for samples beside genes."""

    @classmethod
    def parsed(cls, text: str) -> Self:
        return cls(read_table(Path(text), ReadOptions(), active_monitor()))

    def spelled(self) -> str:
        return self.other.name

    def with_option(self, flag: str, text: str) -> Self:
        on, _, to = (text, "", "") if text in self.other.table.names else text.partition("=")
        return replace(self, on=on.strip(), to=to.strip())

    def arguments(self) -> Iterator[tuple[str, str | None]]:
        yield self.flag, self.spelled()
        yield "--on", self.on if self.to in ("", self.on) else f"{self.on}={self.to}"

    def summary(self) -> str:
        return tr("{file} was joined by {key}.", file=self.other.name, key=self.on)

    def fitted(self, dataset: Dataset) -> Self:
        table, other = dataset.described, self.other.table
        on, to = self.on, self.to or self.on
        if not on:
            keys = suggested_keys(table, other) or suggested_keys(_headings(dataset), other)
            if keys is None:
                raise CoveyError(
                    tr("No column of {file} holds the rows' keys.", file=self.other.name)
                )
            on, to = keys
        to = _key(self.other, other, to)
        if on.casefold() not in map(str.casefold, table.names):
            headings = _headings(dataset).columns[0]
            if 2 * (matches(headings, other.column(to)) >= 0).sum() >= len(headings):
                return replace(self, on=to, to=to, annotates=True)
        named_by_covey = dataset.matrix is not None or any(each.reshapes for each in dataset.steps)
        if named_by_covey and self.to in ("", self.on) and on not in table.names:
            on = table.names[0]
        return replace(self, on=_key(dataset, table, on), to=to, annotates=False)

    def apply(self, dataset: Dataset, monitor: Monitor) -> Dataset:
        if self.annotates:
            return self._annotated(dataset)
        table, file = dataset.described, self.other.name
        own, key = table.column(self.on), self.other.table.column(self.to)
        keys = Keys.of(key)
        found = key_matches(own, key, keys)
        matched = keys.count(keys.firsts[found[found >= 0]]) > 0
        added = [each for each in self.other.table.columns if each is not key]
        taken, stem = {name.casefold() for name in table.names}, file.partition(".")[0]
        names = [f"{c.name} ({stem})" if c.name.casefold() in taken else c.name for c in added]
        names = distinct_names([*table.names, *names])[len(table.columns) :]
        renamed = dict(zip((each.name for each in added), names, strict=True))
        unclear, columns = np.zeros(len(keys), np.bool_), list[Column]()
        for column in added:
            monitor.progress(len(columns) + 1, len(added) + 1)
            rows = keys.firsts
            if len(keys) < len(key):
                differs = keys.disagreeing(column) & matched
                rows, unclear = (
                    np.where(differs, -1, keys.representatives(column)),
                    unclear | differs,
                )
            column = gathered(column, np.append(rows, -1)[found])
            part_of = renamed.get(column.part_of, "")
            columns.append(replace(column, name=renamed[column.name], part_of=part_of))
        if self.must_match and not matched.any():
            raise CoveyError(
                tr(
                    "No {key} was found in {file}. The rows have “{own}”, where {to} has "
                    "“{other}”. Choose other keys.",
                    key=self.on,
                    file=file,
                    own=_examples(own),
                    to=self.to,
                    other=_examples(key),
                )
            )
        text = trn(
            "{matched} of {count} row found its {key} in {file}.",
            "{matched} of {count} rows found their {key} in {file}.",
            len(found),
            matched=f"{np.count_nonzero(found >= 0):,}",
            key=self.on,
            file=file,
        )
        notices = [Notice(text, code="joined")]
        if unclear.any():
            notices.append(self._unclear(key.take(keys.firsts[unclear]), int(matched.sum())))
        return self._with(dataset, columns, *notices)

    def _annotated(self, dataset: Dataset) -> Dataset:
        key = self.other.table.column(self.to)
        rows = matches(Column.of_texts("", dataset.table.names), key)
        said = {c.name: c.texts(rows[rows >= 0]) for c in self.other.table.columns if c is not key}
        found = [each for each, row in zip(dataset.table.columns, rows, strict=True) if row >= 0]
        columns = [
            replace(each, annotations=(*each.annotations, *((n, said[n][at]) for n in said)))
            for at, each in enumerate(found)
        ]
        text = trn(
            "{count} column was found in {file}.",
            "{count} columns were found in {file}.",
            len(found),
            file=self.other.name,
        )
        return self._with(dataset, columns, Notice(text, code="joined"))

    def _with(self, dataset: Dataset, columns: list[Column], *notices: Notice) -> Dataset:
        joined = with_columns(dataset, columns, *notices)
        return replace(joined, sources=tuple(dict.fromkeys(dataset.sources + self.other.sources)))

    def for_new_rows(self, dataset: Dataset) -> Self:
        return replace(self, must_match=False)

    def _unclear(self, keys: Column, matched: int) -> Notice:
        said = {"file": self.other.name, "key": self.to, "examples": _examples(keys)}
        if 2 * len(keys) > matched:
            raise CoveyError(
                tr(
                    "{file} has several different rows for one {key}, such as “{examples}”, so "
                    "joining it would repeat rows. Choose a key that has one row each there.",
                    **said,
                )
            )
        text = trn(
            "{count} {key} has rows that disagree in {file}: “{examples}”. Those cells are empty.",
            "{count} values of {key} have rows that disagree in {file}, such as “{examples}”. "
            "Those cells are empty.",
            len(keys),
            **said,
        )
        return Notice(text, code="join-repeated-key")


def _headings(dataset: Dataset) -> Table:
    names = [each.name for each in dataset.table.columns if each.type == "number"] or [""]
    return Table((Column.of_texts("", names, "identifier"),))


def _key(dataset: Dataset, table: Table, name: str) -> str:
    try:
        return table.column(name).name
    except CoveyError:
        raise CoveyError(
            tr(
                "{file} has no column called “{name}” to join by. Its columns are {names}.",
                file=dataset.name,
                name=name,
                names=listed(table.names, 30),
            )
        ) from None


def _examples(column: Column) -> str:
    return ", ".join(dict.fromkeys(column.texts(np.flatnonzero(~column.missing)[:3])))
