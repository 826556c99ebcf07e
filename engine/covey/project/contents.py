"""What a project holds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from covey.core.files import InputFile
from covey.data.dataset import Dataset
from covey.prepare.settings import Preparation
from covey.runs.movers import Roster
from covey.runs.recipe import Run


class Placing(NamedTuple):
    """What placing new rows needs of a project."""

    run: Run | None
    roster: Roster | None
    """If `run` is only a part of the run that was saved: the names and labels of all its rows."""
    sources: tuple[InputFile, ...]


@dataclass(frozen=True, eq=False)
class Project:
    dataset: Dataset
    preparation: Preparation
    """The choices on show, which may have changed since the last run."""
    runs: Sequence[Run] = ()
    """Oldest first. Each has its own dataset, which may be the file read or shaped differently."""
    current: int | None = -1
    """The index of the run on show, if any."""
    notes: Sequence[str] = ()
    """What the history says of each run."""
    window: Mapping[str, Any] = field(default_factory=dict)
    """The views' settings, as JSON values."""

    @property
    def sources(self) -> tuple[InputFile, ...]:
        """The files behind every run."""
        datasets = (self.dataset, *(run.dataset for run in self.runs))
        return tuple(each for dataset in datasets for each in dataset.sources)

    @property
    def run(self) -> Run | None:
        """The run on show, or else the latest."""
        return self.runs[-1 if self.current is None else self.current] if self.runs else None
