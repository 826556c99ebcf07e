"""Whatever was opened."""

from dataclasses import dataclass
from pathlib import Path

from covey.core.arrays import Array, Sparse
from covey.core.files import InputFile
from covey.core.notice import Notice
from covey.data.options import Kind, ReadOptions
from covey.data.step import Step
from covey.data.table import Table


@dataclass(frozen=True, eq=False)
class Dataset:
    """A table with one row for each thing to cluster, and whatever else the file holds."""

    name: str
    kind: Kind
    table: Table
    """Records, documents, items, nodes, a matrix's names, or pixels line by line."""
    matrix: Array | Sparse | None = None
    """Items × features, a network's adjacency, a square matrix, or height × width × 3 bytes."""
    feature_names: tuple[str, ...] = ()
    """For items: the matrix's columns."""
    attributes: Table | None = None
    """For a network: what the file says about each node, to compare the clusters with."""
    sources: tuple[InputFile, ...] = ()
    """The file that was read, then any that were joined to it. They are never overwritten."""
    reading: ReadOptions = ReadOptions()
    """How it was read, with every decision filled in."""
    sheets: tuple[str, ...] = ()
    steps: tuple[Step, ...] = ()
    """What was done to the file's table to make this one."""
    original: "Dataset | None" = None
    """The dataset before any step. Projects of format 1 did not keep it."""

    def __len__(self) -> int:
        return len(self.table)

    @property
    def source(self) -> Path | None:
        """Where the file that was read is, if that is known."""
        return self.sources[0].path if self.sources and self.sources[0].name == self.name else None

    @property
    def described(self) -> Table:
        """The table, with any attributes beside it: every column that can be given a role."""
        extra = self.attributes.columns if self.attributes else ()
        return Table((*self.table.columns, *extra), self.table.notices)

    @property
    def notices(self) -> tuple[Notice, ...]:
        return self.table.notices
