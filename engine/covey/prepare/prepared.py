"""Data that is ready to cluster."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from covey.core.arrays import Floats, Ints
from covey.core.monitor import Monitor
from covey.core.notice import Notice
from covey.data.dataset import Dataset
from covey.data.table import Column
from covey.prepare.scaling import Scaler
from covey.prepare.settings import Role
from covey.spaces.space import Space


@dataclass(frozen=True, eq=False)
class PlannedColumn:
    """A column with every decision about it made, by the user or by Covey."""

    column: Column
    """With the chosen type, and with missing codes counted as missing."""
    role: Role
    reason: str = ""
    """Why Covey gave it that role, if it is not used: "identifier", "the same in every row"."""
    log: bool = False
    weight: float = 1.0
    missing_codes: tuple[float, ...] = ()
    suspected_code: float | None = None
    """A value such as 999 that looks like a code for missing, but is not treated as one."""

    @property
    def name(self) -> str:
        return self.column.name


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
    scalers: Mapping[str, Scaler] = field(default_factory=dict)
    """By number column: how it was scaled."""
    extend: Callable[[Dataset, Monitor], tuple[Space, Ints]] | None = None
    """Prepares new rows just as these were. Gives a space of these rows followed by the new ones
    that can be placed, and the new table's row behind each of those."""
