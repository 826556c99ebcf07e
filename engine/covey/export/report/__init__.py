"""Reports on a run, for someone who was not there: a workbook, a web page or a PDF."""

from pathlib import Path

from covey.core.errors import CoveyError
from covey.core.files import REPORT_SUFFIXES, atomic_write, require_writable
from covey.core.monitor import Monitor
from covey.export.report.content import Content
from covey.profiles.profiles import Profiles, profile
from covey.quality.assessment import Assessment, assess
from covey.runs.recipe import Run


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
            from covey.export.report.workbook import write_findings

            write_findings(path, content, monitor.part(0.5, 1))
            return
        if suffix == ".pdf":
            from covey.export.report.pdf import render
        else:
            from covey.export.report.web_page import render
        rendered = render(content.document(monitor.quiet()))
    with atomic_write(path, run.dataset.source) as scratch:
        scratch.write_bytes(rendered)
