"""A report as one HTML file that needs nothing else."""

from base64 import b64encode
from importlib.resources import files

from jinja2 import Environment

from covey.export.report.blocks import Document


def render(document: Document) -> bytes:
    environment = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters["base64"] = lambda data: b64encode(data).decode()
    environment.filters["kind"] = lambda block: type(block).__name__
    template = files("covey.export.report").joinpath("web_page.html").read_text(encoding="utf-8")
    return environment.from_string(template).render(document=document).encode(errors="replace")
