"""A result on its way into a file."""

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from covey.core.errors import CoveyError
from covey.core.files import InputFile, require_writable
from covey.core.monitor import Monitor
from covey.export.catalog import Purpose, format_of
from covey.runs.recipe import Run

if TYPE_CHECKING:
    from covey.profiles.profiles import Profiles
    from covey.quality.assessment import Assessment
    from covey.runs.assign import Assignment


@dataclass(frozen=True, eq=False)
class ExportJob:
    run: Run
    assessment: "Assessment | None" = None
    profiles: "Profiles | None" = None
    """A format that needs these two works them out if they are not given."""
    assignment: "Assignment | None" = None
    """New rows, which a format of rows then writes in place of the run's own."""

    @property
    def inputs(self) -> tuple[Path | InputFile, ...]:
        """What must not be overwritten."""
        new = self.assignment.dataset.sources if self.assignment else ()
        return (*self.run.dataset.sources, *new)

    def write(self, path: Path, wanted: Purpose | str, monitor: Monitor) -> None:
        """In the format that the suffix names, among those of a purpose or of an option."""
        chosen = format_of(path, wanted)
        if refusal := chosen.refusal(self.run):
            raise CoveyError(refusal)
        require_writable(path, self.inputs)
        with monitor.active():
            import_module(f"covey.export.{chosen.module}").write(path, self, monitor)
