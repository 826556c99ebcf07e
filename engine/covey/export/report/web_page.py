"""A report as one HTML file that needs nothing else, not even a font."""

from base64 import b64encode
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment

from covey.core.files import atomic_write
from covey.core.language import language
from covey.core.monitor import Monitor
from covey.export.job import ExportJob
from covey.export.report.content import Content
from covey.export.report.fonts import BOLD, PLAIN, fallback_for, subset
from covey.export.report.sections import document

_FONTS_GO_HERE = "/* fonts */"


def write(path: Path, job: ExportJob, monitor: Monitor) -> None:
    report = document(Content.of(job, monitor.part(0, 0.5)), monitor.quiet())
    environment = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters["base64"] = lambda data: b64encode(data).decode()
    environment.filters["kind"] = lambda block: type(block).__name__
    template = files("covey.export.report").joinpath("web_page.html").read_text(encoding="utf-8")
    page = environment.from_string(template).render(
        document=report, language=language().replace("_", "-")
    )
    page = page.replace(_FONTS_GO_HERE, _font_faces(set(page)), 1)
    with atomic_write(path, job.inputs) as scratch:
        scratch.write_bytes(page.encode(errors="replace"))


def _font_faces(letters: set[str]) -> str:
    faces = [(PLAIN, PLAIN, 400), (PLAIN, BOLD, 700)]
    faces += [(name, name, 400) for name in sorted(filter(None, set(map(fallback_for, letters))))]
    rules = []
    for family, name, weight in faces:
        own = [each for each in letters if (fallback_for(each) or PLAIN) == family]
        data = b64encode(subset(name, own, "woff")).decode()
        source = f"src: url(data:font/woff;base64,{data})"
        rules.append(f"@font-face {{ font-family: {family}; font-weight: {weight}; {source}; }}")
    return "\n".join(rules)
