"""Every format that a result can be saved in. The command line and the menus derive from it.

It loads nothing heavy: a format's module is imported when it is written.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from covey.core.errors import CoveyError
from covey.core.messages import tr, trc
from covey.core.wording import listed

if TYPE_CHECKING:
    from covey.runs.recipe import Run


@dataclass(frozen=True)
class Purpose:
    """One line of the Export menu, with one or more formats behind it."""

    name: str
    option: str
    """The command line's option that names the file."""
    caption: str
    stem: str
    """Follows the data's name in the file name that is suggested."""


@dataclass(frozen=True)
class ExportFormat:
    purpose: Purpose
    suffixes: tuple[str, ...]
    """The usual one first."""
    title: str
    module: str
    """In `covey.export`. It has `write(path, job, monitor)`, which writes all or nothing."""
    refusal: Callable[["Run"], str | None] = lambda run: None
    """Why it does not apply to a run, if it does not."""


def _needs_tree(run: "Run") -> str | None:
    if run.clustering.linkage is None:
        return tr("This result has no tree to save. Use a hierarchical method.")
    return None


def _needs_image(run: "Run") -> str | None:
    if run.kind.layout != "image":
        return tr("Only the clusters of an image can be saved as .png. Use .csv or .xlsx.")
    return None


def _needs_network(run: "Run") -> str | None:
    if run.kind.layout != "network":
        return tr("Only a network can be saved as .gexf or .graphml. Use .csv or .xlsx.")
    return None


def _needs_questions(run: "Run") -> str | None:
    if run.kind.described_by != "columns" or run.clustering.clusters < 2:
        return tr("A typing tool needs two or more clusters, formed from the columns of a table.")
    return None


def _needs_rows(run: "Run") -> str | None:
    return None if run.kind.lists_rows else tr("An image's pixels cannot be saved for SPSS.")


SECTIONS = {
    "overview": tr("Overview"),
    "segments": tr("Each cluster in turn"),
    "comparison": tr("Side by side"),
    "figures": tr("Figures"),
    "method": tr("Verdict and method"),
}
"""The parts of a deck, a PDF and a web page, in order."""

DECK = Purpose("deck", "--report", tr("PowerPoint &deck…"), trc("file name", "deck"))
TYPING = Purpose("typing", "--typing-tool", tr("T&yping tool…"), trc("file name", "typing tool"))
WORKBOOK = Purpose(
    "workbook", "--report", tr("Excel &workbook with cross-tabs…"), trc("file name", "workbook")
)
ROWS = Purpose("labels", "--out", tr("&Rows with their cluster…"), trc("file name", "clusters"))
REPORT = Purpose("report", "--report", tr("Re&port as PDF or HTML…"), trc("file name", "report"))
TREE = Purpose("tree", "--out", tr("&Tree as Newick…"), trc("file name", "tree"))
NETWORK = Purpose("network", "--out", tr("&Network for Gephi…"), trc("file name", "communities"))
IMAGE = Purpose("image", "--out", tr("Clustered &image as PNG…"), trc("file name", "clustered"))

FORMATS = (
    ExportFormat(WORKBOOK, (".xlsx",), tr("Excel workbook"), "report.workbook"),
    ExportFormat(DECK, (".pptx",), tr("PowerPoint deck"), "deck.slides"),
    ExportFormat(REPORT, (".pdf",), tr("PDF"), "report.pdf"),
    ExportFormat(REPORT, (".html", ".htm"), tr("Web page"), "report.web_page"),
    ExportFormat(ROWS, (".csv",), tr("CSV"), "rows"),
    ExportFormat(ROWS, (".xlsx",), tr("Excel workbook"), "rows"),
    ExportFormat(ROWS, (".tsv", ".txt"), tr("Tab-separated text"), "rows"),
    ExportFormat(ROWS, (".sav",), tr("SPSS data"), "spss", _needs_rows),
    ExportFormat(TYPING, (".xlsx",), tr("Excel typing tool"), "typing_workbook", _needs_questions),
    ExportFormat(TREE, (".nwk",), tr("Newick tree"), "tree", _needs_tree),
    ExportFormat(NETWORK, (".gexf",), tr("GEXF"), "network", _needs_network),
    ExportFormat(NETWORK, (".graphml",), tr("GraphML"), "network", _needs_network),
    ExportFormat(IMAGE, (".png",), tr("PNG image"), "image", _needs_image),
)
PURPOSES = tuple(dict.fromkeys(each.purpose for each in FORMATS))


def formats_for(wanted: Purpose | str) -> list[ExportFormat]:
    """Those of a purpose, or of an option such as `--out`."""
    return [each for each in FORMATS if wanted in (each.purpose, each.purpose.option)]


def suffixes_for(wanted: Purpose | str) -> list[str]:
    return [suffix for each in formats_for(wanted) for suffix in each.suffixes]


def choices_for(purpose: Purpose, run: "Run") -> dict[str, str]:
    """The title of each usual suffix that applies to the run, for a file dialog."""
    return {each.suffixes[0]: each.title for each in formats_for(purpose) if not each.refusal(run)}


def format_of(path: Path, wanted: Purpose | str) -> ExportFormat:
    for each in formats_for(wanted):
        if path.suffix.lower() in each.suffixes:
            return each
    raise CoveyError(
        tr(
            "{option} needs a name ending in {suffixes}, not {file}.",
            option=wanted if isinstance(wanted, str) else wanted.option,
            suffixes=listed(suffixes_for(wanted), 20, "or"),
            file=path.name,
        )
    )
