"""Data that is ready to cluster."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

from covey.core.arrays import Array, Floats, Ints, Sparse
from covey.core.monitor import Monitor
from covey.core.notice import Notice
from covey.data.dataset import Dataset
from covey.data.table import Column
from covey.prepare.reasons import REASONS
from covey.prepare.settings import ColumnChoice, Role
from covey.spaces.space import Space

_LONGEST_NAME = 40


@dataclass(frozen=True, eq=False)
class PlannedColumn:
    """A column with every decision about it made, by the user or by Covey."""

    column: Column
    """With the chosen type, and with missing codes counted as missing."""
    role: Role
    reason: str = ""
    """Why Covey gave it that role, if it is not used: a key of `REASONS`."""
    log: bool = False
    weight: float = 1.0
    missing_codes: tuple[float, ...] = ()
    suspected_code: float | None = None
    """A value such as 999 that looks like a code for missing, but is not treated as one."""
    title: str = ""
    """What people read in place of its name."""
    battery: str = ""
    """The heading that it shares with the rest of its battery or series."""
    period: float = 0.0
    """After how much its numbers wrap round; 0 if they do not."""
    step: tuple[float, str] | None = None
    """In a series: its position, and that position's label."""
    order: tuple[str, ...] = ()
    """The order that the user gave to its answers."""

    @property
    def name(self) -> str:
        return self.column.name

    @property
    def called(self) -> str:
        """In a notice: its name, by which it can be found, unless that is a whole question."""
        return self.name if len(self.name) <= _LONGEST_NAME else self.title or self.name

    @property
    def why(self) -> str:
        """The reason, in words."""
        return REASONS.get(self.reason, "")

    @property
    def choice(self) -> ColumnChoice:
        """What a user would have to say to get exactly this."""
        return ColumnChoice(
            self.name,
            self.role,
            self.column.shown_type,
            self.log,
            self.weight,
            self.missing_codes,
            title=self.title,
            order=self.order,
            period=self.period,
        )


class Fitted(Protocol):
    """What was learned in preparing, as plain data that can be saved."""

    def restore(
        self,
        dataset: Dataset,
        plan: tuple[PlannedColumn, ...],
        rows: Ints,
        stored: Mapping[str, Array | Sparse],
        monitor: Monitor,
    ) -> "Prepared":
        """Rows that were prepared before, or some of them, as they were. It learns nothing."""


@dataclass(frozen=True, eq=False)
class Prepared:
    space: Space
    rows: Ints
    """The table row behind each row of the space, rising."""
    plan: tuple[PlannedColumn, ...]
    """Every column of the table, used or not."""
    columns: tuple[str, ...]
    """The names of the columns used."""
    feature_names: tuple[str, ...] = ()
    """The columns of `space.sparse` if there is one, otherwise of `space.vectors()`."""
    description: str = ""
    """What was done, in sentences fit for a report's methods paragraph."""
    notices: tuple[Notice, ...] = ()
    in_file_units: Mapping[str, Callable[[Floats], Floats]] = field(default_factory=dict)
    """By number column: from points in the space of `vectors()` to that column's own values.
    Empty where the preparation cannot be undone, as under cosine."""
    stand_ins: Ints | None = None
    """Where similar table rows are clustered as one, as pixels are: for each table row, the row
    of the space whose label it takes, or -1."""
    extend: Callable[[Dataset, Monitor], tuple[Space, Ints]] | None = None
    """Prepares new rows just as these were. Gives a space of these rows followed by the new ones
    that can be placed, and the new table's row behind each of those."""
    fitted: Fitted | None = None
    stored: Mapping[str, Array | Sparse] = field(default_factory=dict)
    """Features that are costly to make, which projects keep: a line for each row of the space."""
    plain: "Prepared | None" = None
    """If this is seen through a lens of Find groups: what it was before."""

    def title_of(self, name: str) -> str:
        """A column's title; any other name, such as a word's, as it is."""
        return self._titles.get(name) or name

    @cached_property
    def _titles(self) -> dict[str, str]:
        return {each.name: each.title for each in self.plan}
