"""A result on its way into a file."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from covey.core.errors import CoveyError
from covey.core.files import InputFile, require_writable
from covey.core.messages import trc
from covey.core.monitor import Monitor
from covey.export.catalog import SECTIONS, Purpose, format_of
from covey.runs.recipe import Run

if TYPE_CHECKING:
    from covey.profiles.profiles import Profiles
    from covey.quality.assessment import Assessment
    from covey.runs.assign import Assignment


class ShownFigure(NamedTuple):
    """A picture of the view that is on show."""

    name: str
    title: str
    png: bytes


@dataclass(frozen=True)
class ReportOptions:
    title: str = ""
    sections: Collection[str] = tuple(SECTIONS)
    name_rows: bool = False
    """Whether a report may say which rows are typical, borderline or unusual."""
    template: Path | None = None
    """The user's own .pptx or .potx, for a deck."""
    figure: ShownFigure | None = None


def usual_title(file_name: str) -> str:
    """`Airline survey`, for airline_survey.sav."""
    words = " ".join(re.sub(r"(\.[A-Za-z]\w{1,7})+$|_", " ", file_name).split())
    return words[:1].upper() + words[1:] or trc("title", "Clusters")


@dataclass(frozen=True, eq=False)
class ExportJob:
    run: Run
    assessment: "Assessment | None" = None
    profiles: "Profiles | None" = None
    """A format that needs these two works them out if they are not given."""
    assignment: "Assignment | None" = None
    """New rows, which a format of rows then writes in place of the run's own."""
    options: ReportOptions = ReportOptions()
    with_previous: bool = False
    """Whether new rows that the run also had are written with the cluster that they were in."""

    @property
    def inputs(self) -> tuple[Path | InputFile, ...]:
        """What must not be overwritten."""
        new = self.assignment.dataset.sources if self.assignment else ()
        template = (self.options.template,) if self.options.template else ()
        return (*self.run.dataset.sources, *new, *template)

    def write(self, path: Path, wanted: Purpose | str, monitor: Monitor) -> None:
        """In the format that the suffix names, among those of a purpose or of an option."""
        chosen = format_of(path, wanted)
        if refusal := chosen.refusal(self.run):
            raise CoveyError(refusal)
        require_writable(path, self.inputs)
        with monitor.active():
            import_module(f"covey.export.{chosen.module}").write(path, self, monitor)
