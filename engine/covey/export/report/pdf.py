"""A report as a PDF."""

from functools import cache
from io import BytesIO
from itertools import groupby
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

from reportlab.lib.enums import TA_CENTER, TA_LEFT, TA_RIGHT
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.platypus import Flowable, KeepTogether, Paragraph, SimpleDocTemplate, Table

from covey.core.files import atomic_write
from covey.core.monitor import Monitor, active_monitor
from covey.export.job import ExportJob
from covey.export.report.blocks import Block, Cell, Document, Figure, Grid, Text
from covey.export.report.content import Content
from covey_resources import FONTS

_PLAIN, _BOLD = "DejaVuSans", "DejaVuSans-Bold"
# Every PDF reader supplies these, so they need not be shipped. Each is listed with what it covers.
_EAST_ASIAN = {"gbk": "STSong-Light", "shift_jis": "HeiseiMin-W3", "euc_kr": "HYSMyeongJo-Medium"}
_INK, _QUIET, _RULE = "#1c2430", "#5b6573", "#e3e6ea"
_WIDTH = 500
_LONGEST_CELL = 600  # a table's row cannot be taller than a page
# fmt: off
_STYLES: dict[str, dict[str, Any]] = {
    "title": {"fontName": _BOLD, "fontSize": 18},
    "heading": {"fontName": _BOLD, "fontSize": 13, "spaceBefore": 18, "keepWithNext": True},
    "subheading": {"fontName": _BOLD, "fontSize": 9.5, "spaceBefore": 10, "keepWithNext": True},
    "lead": {"fontName": _BOLD, "fontSize": 12, "spaceBefore": 12},
    "body": {},
    "quiet": {"fontSize": 8, "textColor": _QUIET},
    "code": {"fontSize": 8, "backColor": "#f3f5f7", "borderPadding": 5, "spaceBefore": 8,
             "spaceAfter": 10},
    "cell": {"fontSize": 8},
    "header": {"fontName": _BOLD, "fontSize": 7},
    "label": {"fontSize": 7.5, "textColor": _QUIET},
}
# fmt: on


def write(path: Path, job: ExportJob, monitor: Monitor) -> None:
    document = Content.of(job, monitor.part(0, 0.5)).document(monitor.quiet())
    with atomic_write(path, job.inputs) as scratch:
        scratch.write_bytes(_rendered(document))


def _rendered(document: Document) -> bytes:
    _register_fonts()
    pdf, margin = BytesIO(), (A4[0] - _WIDTH) / 2 - 6  # reportlab pads the page by 6 points
    margins: dict[str, Any] = {
        f"{side}Margin": margin for side in ("left", "right", "top", "bottom")
    }
    pages = SimpleDocTemplate(pdf, pagesize=A4, title=document.title, author="", **margins)
    story = [_flowable(block) for block in document.blocks]
    pages.build(story, onFirstPage=_number_page, onLaterPages=_number_page)
    return pdf.getvalue()


@cache
def _register_fonts() -> None:
    for name in (_PLAIN, _BOLD):
        pdfmetrics.registerFont(TTFont(name, FONTS / f"{name}.ttf"))
    for name in _EAST_ASIAN.values():
        pdfmetrics.registerFont(UnicodeCIDFont(name))


def _number_page(canvas: Any, pages: Any) -> None:
    active_monitor().check()
    canvas.setFont(_PLAIN, 7.5)
    canvas.setFillColor(_QUIET)
    canvas.drawCentredString(A4[0] / 2, 24, str(pages.page))


def _flowable(block: Block) -> Flowable:
    if isinstance(block, Text):
        return _paragraph(block.text, block.style, block.dot)
    if isinstance(block, Grid):
        return _table(block)
    return KeepTogether([_Picture(block), _paragraph(block.caption, "quiet")])


def _paragraph(
    text: str, style: str, dot: str | None = None, alignment: int = TA_LEFT
) -> Paragraph:
    pieces = [f'<font color="{dot}">●</font>&nbsp;'] if dot else []
    for font, letters in groupby(text, _other_font):
        piece = escape("".join(letters))
        pieces.append(f'<font name="{font}">{piece}</font>' if font else piece)
    look: dict[str, Any] = {"fontName": _PLAIN, "fontSize": 9, "textColor": _INK, "spaceAfter": 3}
    look |= _STYLES[style]
    look |= {"leading": 1.35 * look["fontSize"], "alignment": alignment}
    return Paragraph("".join(pieces), ParagraphStyle(style, **look))


@cache
def _other_font(letter: str) -> str | None:
    """The font for a letter that the usual one lacks."""
    usual: Any = pdfmetrics.getFont(_PLAIN)
    if ord(letter) in usual.face.charToGlyph or letter.isascii():
        return None
    return next((font for code, font in _EAST_ASIAN.items() if letter.encode(code, "ignore")), None)


def _table(grid: Grid) -> Table:
    def line(cells: list[Cell], style: str) -> list[Paragraph]:
        return [
            _paragraph(
                cell.text[:_LONGEST_CELL],
                style,
                cell.dot,
                TA_RIGHT if at in grid.numeric else TA_LEFT,
            )
            for at, cell in enumerate(cells)
        ]

    style: list[Any] = [
        ("VALIGN", (0, 1), (-1, -1), "TOP"),
        ("LEFTPADDING", (0, 0), (-1, -1), 3),
        ("RIGHTPADDING", (0, 0), (-1, -1), 3),
        ("LINEBELOW", (0, 1), (-1, -1), 0.5, _RULE),
        ("LINEBELOW", (0, 0), (-1, 0), 0.6, _INK),
    ]
    for down, cells in enumerate(grid.rows, 1):
        style += [
            ("BACKGROUND", (across, down), (across, down), cell.fill)
            for across, cell in enumerate(cells)
            if cell.fill
        ]
    lines = [line(list(grid.header), "header"), *(line(list(each), "cell") for each in grid.rows)]
    widths = [_WIDTH * width / sum(grid.widths) for width in grid.widths]
    return Table(lines, widths, style=style, repeatRows=1, spaceBefore=6, spaceAfter=12)


class _Picture(Flowable):
    def __init__(self, figure: Figure) -> None:
        super().__init__()
        self._figure, self.width, self.height = figure, figure.width, figure.height

    def draw(self) -> None:
        canvas, figure = self.canv, self._figure
        left, top, width, height = figure.box
        picture = ImageReader(BytesIO(figure.png))
        canvas.drawImage(picture, left, figure.height - top - height, width, height)
        placings = {"start": (TA_LEFT, 0), "middle": (TA_CENTER, -0.5), "end": (TA_RIGHT, -1)}
        for label in figure.labels:
            alignment, shift = placings[label.anchor]
            text = _paragraph(label.text, "label", alignment=alignment)
            text.wrap(_WIDTH, figure.height)
            canvas.saveState()
            canvas.translate(label.x, figure.height - label.y)
            canvas.rotate(90 * label.upright)
            text.drawOn(canvas, shift * _WIDTH, -2.5)
            canvas.restoreState()
