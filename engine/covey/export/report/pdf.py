"""A report as a PDF, with its fonts in it."""

from collections.abc import Iterator, Sequence
from io import BytesIO
from pathlib import Path
from typing import Any

from reportlab.lib.enums import TA_LEFT, TA_RIGHT
from reportlab.lib.pagesizes import A4
from reportlab.platypus import Flowable, KeepTogether, PageBreak, SimpleDocTemplate, Table

from covey.core.files import atomic_write
from covey.core.monitor import Monitor
from covey.export.job import ExportJob
from covey.export.report.blocks import INK, QUIET, RULE, Bars, Block, Cell, Figure, TableBlock, Text
from covey.export.report.content import Content
from covey.export.report.pdf_parts import (
    WIDTH,
    BarPair,
    Command,
    Picture,
    draw_text,
    legend,
    paragraph,
    registered,
)
from covey.export.report.sections import document

_MARGIN = (A4[0] - WIDTH) / 2
_LONGEST_CELL = 600  # a table's row cannot be taller than a page
_TITLES_WIDTH = 250


def write(path: Path, job: ExportJob, monitor: Monitor) -> None:
    report = document(Content.of(job, monitor.part(0, 0.5)), monitor.quiet())

    def footer(canvas: Any, pages: Any) -> None:
        monitor.check()
        canvas.setFillColor(QUIET)
        draw_text(canvas, _MARGIN, 26, report.title[:110] * (pages.page > 1), 7.5)
        draw_text(canvas, _MARGIN + WIDTH, 26, str(pages.page), 7.5, "end")

    sides = ("left", "right", "top", "bottom")
    margins: dict[str, Any] = {f"{side}Margin": _MARGIN - 6 for side in sides}  # 6 is padding
    pdf = BytesIO()
    pages = SimpleDocTemplate(
        pdf, pagesize=A4, title=report.title, author="", initialFontName=registered(None), **margins
    )
    story = [part for at, block in enumerate(report.blocks) for part in _flowables(block, at > 2)]
    pages.build(story, onFirstPage=footer, onLaterPages=footer)
    with atomic_write(path, job.inputs) as scratch:
        scratch.write_bytes(pdf.getvalue())


def _flowables(block: Block, may_turn_page: bool) -> Iterator[Flowable]:
    if isinstance(block, Text):
        if block.new_page and may_turn_page:
            yield PageBreak()
        yield (
            Command(block.text)
            if block.style == "code"
            else paragraph(block.text, block.style, block.dot)
        )
    elif isinstance(block, TableBlock):
        yield _table(block)
    elif isinstance(block, Bars):
        yield from _bars(block)
    else:
        yield _figure(block)


def _figure(figure: Figure) -> Flowable:
    parts = [paragraph(figure.title, "heading"), Picture(figure), legend(figure.legend)]
    return KeepTogether([*parts, paragraph(figure.caption, "quiet")])


def _bars(block: Bars) -> Iterator[Flowable]:
    rows: list[list[Any]] = []
    style = _plain_table(7 if block.lines and block.lines[0].remark else 6)
    for title, bars, remark in block.lines:
        words = paragraph(title[:_LONGEST_CELL], "name" if remark else "body")
        rows.append([words, BarPair(bars, WIDTH - _TITLES_WIDTH - 12)])
        if remark.strip():
            rows.append([paragraph(remark[: 3 * _LONGEST_CELL], "quiet"), ""])
            style += [("SPAN", (0, len(rows) - 1), (1, len(rows) - 1))]
            style += [("TOPPADDING", (0, len(rows) - 1), (1, len(rows) - 1), -4)]
            style += [("NOSPLIT", (0, len(rows) - 2), (1, len(rows) - 1))]
        style.append(("LINEBELOW", (0, len(rows) - 1), (1, len(rows) - 1), 0.5, RULE))
    if block.legend:
        yield legend(block.legend, _TITLES_WIDTH)
    style += [("VALIGN", (0, 0), (-1, -1), "MIDDLE"), ("LEFTPADDING", (0, 0), (-1, -1), 0)]
    style += [("RIGHTPADDING", (0, 0), (-1, -1), 12)]
    if rows:
        yield Table(rows, [_TITLES_WIDTH, WIDTH - _TITLES_WIDTH], style=style, spaceAfter=8)


def _table(block: TableBlock) -> Table:
    def line(cells: Sequence[Cell], style: str) -> list[Flowable]:
        return [
            paragraph(
                cell.text[:_LONGEST_CELL],
                style,
                cell.dot,
                TA_RIGHT if at in block.numeric else TA_LEFT,
            )
            for at, cell in enumerate(cells)
        ]

    style = [
        *_plain_table(3),
        ("VALIGN", (0, 1), (-1, -1), "MIDDLE"),
        ("LEFTPADDING", (0, 0), (-1, -1), 4),
        ("RIGHTPADDING", (0, 0), (-1, -1), 4),
        ("LEFTPADDING", (0, 0), (0, -1), 0),
        ("LINEBELOW", (0, 1), (-1, -1), 0.5, RULE),
        ("LINEBELOW", (0, 0), (-1, 0), 0.6, INK),
    ]
    for down, cells in enumerate(block.rows, 1):
        style += [
            ("BACKGROUND", (across, down), (across, down), cell.fill)
            for across, cell in enumerate(cells)
            if cell.fill
        ]
    lines = [line(block.header, "header"), *(line(each, "cell") for each in block.rows)]
    widths = [WIDTH * width / sum(block.widths) for width in block.widths]
    return Table(lines, widths, style=style, repeatRows=1, spaceBefore=6, spaceAfter=12)


def _plain_table(padding: float) -> list[Any]:
    whole = (0, 0), (-1, -1)
    pads = [(side, *whole, padding) for side in ("TOPPADDING", "BOTTOMPADDING")]
    return [("FONTNAME", *whole, registered(None)), *pads]  # or Helvetica is listed, unembedded
