"""What a step is, and how a list of them is carried out."""

import csv
import io
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, ClassVar, Self

from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.core.notice import Notice
from covey.core.params import Param, settings_of
from covey.data.kinds import kind_entry
from covey.data.table import Column, ColumnType, Table

if TYPE_CHECKING:
    from covey.data.dataset import Dataset


@dataclass(frozen=True, eq=False)
class ColumnParam(Param):
    """A setting that names a column or, with `many`, holds a tuple of names."""

    types: tuple[ColumnType, ...] = ()
    """The types that fit; any, if empty."""
    many: bool = False


@dataclass(frozen=True)
class Step(ABC):
    """Makes one dataset of another. Forms, options and projects are made from its fields."""

    name: ClassVar[str]
    """Its key in `STEPS` and in projects."""
    title: ClassVar[str]
    help: ClassVar[str]
    flag: ClassVar[str]
    shape: ClassVar[str] = ""
    """What follows `flag` on the command line, as its help shows it."""
    options: ClassVar[Mapping[str, str]] = {}
    """The setting behind each further option."""
    keeps_rows: ClassVar[bool] = False
    """Whether every row stays in its place, so that a run's labels still hold."""
    reshapes: ClassVar[bool] = False
    """Whether it makes rows of a new kind."""

    @abstractmethod
    def apply(self, dataset: "Dataset", monitor: Monitor) -> "Dataset":
        """Called by `applied`, on what `fitted` or `for_new_rows` gave."""

    @abstractmethod
    def summary(self) -> str:
        """A sentence, for the list of steps and the methods paragraph."""

    @classmethod
    @abstractmethod
    def parsed(cls, text: str) -> Self:
        """From what follows `flag`."""

    @abstractmethod
    def spelled(self) -> str:
        """What `parsed` reads back."""

    def fitted(self, dataset: "Dataset") -> Self:
        """With whatever it decides from the data written in."""
        return self

    def for_new_rows(self, dataset: "Dataset") -> Self:
        """As it must be for `dataset` to be measured like the one that it was fitted to."""
        return self

    def for_next_file(self, dataset: "Dataset") -> Self:
        """As it is for repeating the analysis on `dataset`."""
        return self

    def with_option(self, flag: str, text: str) -> Self:
        setting = settings_of(type(self))[self.options[flag]]
        many = isinstance(setting.param, ColumnParam) and setting.param.many
        change: dict[str, Any] = {setting.name: items_in(text) if many else setting.accept(text)}
        return replace(self, **change)

    def arguments(self) -> Iterator[tuple[str, str | None]]:
        """The options that repeat it, each with its value if it takes one."""
        yield self.flag, self.spelled() if self.shape else None
        for flag, name in self.options.items():
            value = getattr(self, name)
            if value is True:
                yield flag, None
            elif value != settings_of(type(self))[name].default:
                yield flag, as_items(value) if isinstance(value, tuple) else str(value)


def applied(dataset: "Dataset", step: Step, monitor: Monitor, fit: bool = True) -> "Dataset":
    """The dataset after one more step. It keeps the table as read, so that steps can be edited."""
    if kind_entry(dataset.kind).columns == "pixels" or (
        dataset.matrix is not None and not step.keeps_rows
    ):
        raise CoveyError(
            tr("“{step}” needs a table. Open {file} as one.", step=step.title, file=dataset.name)
        )
    monitor.stage(step.title)
    with monitor.active():
        step = step.fitted(dataset) if fit else step
        result = step.apply(dataset, monitor)
    monitor.progress(1, 1)
    original = dataset.original if dataset.steps else dataset
    return replace(result, steps=(*dataset.steps, step), original=original)


def replayed(dataset: "Dataset", steps: Sequence[Step], monitor: Monitor) -> "Dataset":
    """The table that `dataset` was made from, after `steps` in place of its own."""
    if tuple(steps[: len(dataset.steps)]) == dataset.steps:
        steps = steps[len(dataset.steps) :]
    elif dataset.original is not None:
        dataset = dataset.original
    else:
        raise CoveyError(
            tr(
                "This project holds only the reshaped table. Open {file} again to change its "
                "steps.",
                file=dataset.name,
            )
        )
    for done, step in enumerate(steps):
        dataset = applied(dataset, step, monitor.part(done / len(steps), (done + 1) / len(steps)))
    return dataset


def with_columns(dataset: "Dataset", columns: Iterable[Column], *notices: Notice) -> "Dataset":
    """With these columns at the end, or in place of those of their names."""
    new = {column.name: column for column in columns}
    own = tuple(new.pop(each.name, each) for each in dataset.table.columns)
    beside = dataset.attributes.columns if dataset.attributes else ()
    beside = tuple(new.pop(each.name, each) for each in beside)
    if dataset.matrix is None:
        own += tuple(new.values())
    else:
        beside += tuple(new.values())
    table = replace(dataset.table, columns=own, notices=(*dataset.notices, *notices))
    return replace(dataset, table=table, attributes=Table(beside) if beside else None)


def with_table(dataset: "Dataset", columns: Iterable[Column], *notices: Notice) -> "Dataset":
    table = Table(tuple(columns), (*dataset.notices, *notices))
    return replace(dataset, kind="table", table=table, attributes=None)


def items_in(text: str) -> tuple[str, ...]:
    """A list with commas between its items; one that holds a comma is in double quotes."""
    line = next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True), [])
    return tuple(each for each in line if each)


def as_items(items: Iterable[object]) -> str:
    csv.writer(line := io.StringIO(), lineterminator="").writerow(items)
    return line.getvalue()
