"""Reports on a run, for someone who was not there: a workbook, a web page or a PDF."""

from pathlib import Path

from covey.errors import CoveyError
from covey.files import REPORT_SUFFIXES, atomic_write, require_writable
from covey.monitor import Monitor
from covey.quality.assessment import Assessment, assess
from covey.quality.profiles import Profiles, profile
from covey.recipe import Run
from covey.report.content import Content


def write_report(
    path: Path,
    run: Run,
    monitor: Monitor,
    assessment: Assessment | None = None,
    profiles: Profiles | None = None,
) -> None:
    """Write the kind of report that the suffix names. Pass whatever is worked out already."""
    suffix = path.suffix.lower()
    if suffix not in REPORT_SUFFIXES:
        raise CoveyError(f"A report is saved as .xlsx, .html or .pdf, not as {path.name}.")
    require_writable(path, run.dataset.source)
    with monitor.active():
        content = Content(
            run,
            assessment or assess(run, monitor.part(0, 0.3)),
            profiles or profile(run, monitor.part(0.3, 0.5)),
        )
        monitor.stage("Writing the report")
        if suffix == ".xlsx":
            from covey.report.workbook import write_findings

            write_findings(path, content, monitor.part(0.5, 1))
            return
        if suffix == ".pdf":
            from covey.report.pdf import render
        else:
            from covey.report.web_page import render
        rendered = render(content.document(monitor.quiet()))
    with atomic_write(path, run.dataset.source) as scratch:
        scratch.write_bytes(rendered)
