"""A report as one HTML file that needs nothing else."""

from base64 import b64encode
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment

from covey.core.files import atomic_write
from covey.core.monitor import Monitor
from covey.export.job import ExportJob
from covey.export.report.blocks import Document
from covey.export.report.content import Content


def write(path: Path, job: ExportJob, monitor: Monitor) -> None:
    document = Content.of(job, monitor.part(0, 0.5)).document(monitor.quiet())
    with atomic_write(path, job.inputs) as scratch:
        scratch.write_bytes(_rendered(document))


def _rendered(document: Document) -> bytes:
    environment = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters["base64"] = lambda data: b64encode(data).decode()
    environment.filters["kind"] = lambda block: type(block).__name__
    template = files("covey.export.report").joinpath("web_page.html").read_text(encoding="utf-8")
    return environment.from_string(template).render(document=document).encode(errors="replace")
