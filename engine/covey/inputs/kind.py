"""What a kind of input declares, and the way from a dataset to its kind."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from pkgutil import resolve_name
from typing import Literal, NamedTuple

from covey.core.arrays import Array, Floats, Ints
from covey.core.messages import tr, trn
from covey.core.monitor import Monitor
from covey.data.dataset import Dataset
from covey.data.kinds import kind_entry
from covey.data.options import ReadOptions
from covey.data.table import Table
from covey.inputs.readings import Readings
from covey.prepare.prepared import Fitted, PlannedColumn, Prepared
from covey.prepare.settings import Preparation


class FileFormat(NamedTuple):
    """Files that are not laid out in rows and columns."""

    suffixes: tuple[str, ...]
    """Empty for a folder."""
    read: Callable[[Path, ReadOptions, Monitor], Dataset]
    also_as: tuple[str, ...] = ()
    """The other kinds that it may be asked to open as."""
    claims: Callable[[Path, ReadOptions], bool] = lambda path, options: True
    """For a suffix that tables have too."""


class Task(NamedTuple):
    """What is to be prepared."""

    dataset: Dataset
    preparation: Preparation
    plan: tuple[PlannedColumn, ...]
    rows: Ints
    weights: Floats | None
    monitor: Monitor


def count_rows(count: int) -> str:
    return trn("{count} row", "{count} rows", count)


@dataclass(frozen=True)
class InputKind:
    prepare: Callable[[Task], Prepared]
    size: Callable[[Dataset], str]
    """`Network of 34 nodes`."""
    from_table: Callable[[Readings], Dataset] | None = None
    """Makes it of a file of rows and columns, or refuses."""
    recognizes: Callable[[Readings], bool] = lambda readings: False
    formats: tuple[FileFormat, ...] = ()
    count: Callable[[int], str] = count_rows
    first_look: Callable[[Dataset, Preparation, tuple[PlannedColumn, ...]], Preparation | None] = (
        lambda *_: None
    )
    """A quicker preparation to show meanwhile, if the one asked for is slow."""
    settings: str | None = None
    """The field of a `Preparation` that holds its own options."""
    has_features: bool = False
    """Whether rows are compared by columns, words or items, under a distance of one's choice."""
    layout: Literal["components", "scaling", "network", "image"] = "components"
    described_by: Literal["columns", "features", "members", "colors"] = "members"
    feature_title: str = ""
    noise_name: str = tr("Noise")
    cell_title: str = ""
    """What a cell holds, if its matrix can be shown as a grid."""
    cells_are_distances: bool = False
    colors: Callable[[Dataset, Ints], tuple[str, ...]] | None = None
    """The clusters' own colours, given each row's label."""
    table_of: Callable[[Array], Table] | None = None
    """Makes the table from the matrix, so that it is neither saved nor listed."""
    fitted: Mapping[str, type[Fitted]] = field(default_factory=dict)
    """The classes of its `Prepared.fitted`, by the names that projects give them."""

    @property
    def lists_rows(self) -> bool:
        return self.table_of is None


def kind_named(name: str) -> InputKind:
    kind: InputKind = resolve_name(f"covey.inputs.{kind_entry(name).declaration}")
    return kind


def kind_of(dataset: Dataset, plan: Sequence[PlannedColumn] = ()) -> InputKind:
    """With its `plan`, a table of which only text is used counts as text."""
    used = {each.column.type for each in plan if each.role == "use"}
    return kind_named("text" if dataset.matrix is None and used == {"text"} else dataset.kind)
