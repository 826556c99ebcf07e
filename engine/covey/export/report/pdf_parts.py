"""What a PDF is drawn with: text in any bundled font, bars, pictures and a command."""

import re
from collections.abc import Iterator, Sequence
from copy import copy
from functools import cache
from importlib import import_module
from io import BytesIO
from itertools import groupby
from typing import Any, Literal
from xml.sax.saxutils import escape

from reportlab.lib.enums import TA_LEFT
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.platypus import Flowable, Paragraph

from covey.export.report.blocks import INK, QUIET, Bar, Figure
from covey.export.report.fonts import BOLD, PLAIN, face, fallback_for, is_wide

WIDTH = 490

# fmt: off
_STYLES: dict[str, dict[str, Any]] = {
    "title": {"fontName": BOLD, "fontSize": 26, "spaceAfter": 4},
    "heading": {"fontName": BOLD, "fontSize": 16, "spaceBefore": 22, "spaceAfter": 6,
                "keepWithNext": True},
    "subheading": {"fontName": BOLD, "fontSize": 11, "spaceBefore": 14, "keepWithNext": True},
    "lead": {"fontSize": 12, "textColor": QUIET},
    "name": {"fontName": BOLD, "fontSize": 10.5},
    "body": {},
    "quiet": {"fontSize": 8.5, "textColor": QUIET},
    "cell": {"fontSize": 8},
    "header": {"fontName": BOLD, "fontSize": 7.5},
}
# fmt: on
# reportlab knows only the Japanese marks that may not start a line.
vars(import_module("reportlab.platypus.paragraph"))["ALL_CANNOT_START"] += "，：；？！”》"


@cache
def registered(name: str | None) -> str:
    pdfmetrics.registerFont(face(name or PLAIN))
    return name or PLAIN


def paragraph(text: str, style: str, dot: str | None = None, alignment: int = TA_LEFT) -> Paragraph:
    wide = not text.isascii() and any(map(is_wide, text))
    return Paragraph((_dot(dot) if dot else "") + _marked(text), _style(style, alignment, wide))


def legend(entries: Sequence[tuple[str, str]], indent: float = 0) -> Paragraph:
    marked = " &nbsp; &nbsp; ".join(_dot(color) + _marked(text) for text, color in entries)
    return Paragraph(
        marked, ParagraphStyle("key", _style("quiet", TA_LEFT, False), leftIndent=indent)
    )


def draw_text(
    canvas: Any,
    x: float,
    y: float,
    text: str,
    size: float,
    anchor: Literal["start", "middle", "end"] = "start",
) -> None:
    pen = canvas.beginText(
        x - {"start": 0, "middle": 0.5, "end": 1}[anchor] * _width(text, size), y
    )
    for font, letters in groupby(text, fallback_for):
        pen.setFont(registered(font), size)
        pen.textOut("".join(letters))
    canvas.drawText(pen)


class BarPair(Flowable):
    def __init__(self, bars: Sequence[Bar], width: float) -> None:
        super().__init__()
        self._bars, self.width, self.height = bars, width, 13 * len(bars)

    def draw(self) -> None:
        room = self.width - max(
            90 if len(self._bars) == 1 else 62, *(_width(each.text, 8.5) for each in self._bars)
        )
        for place, bar in enumerate(reversed(self._bars)):
            length = max(bar.length * room, 0.75)
            self.canv.setFillColor(bar.color)
            self.canv.rect(0, 13 * place + 1, length, 11, stroke=0, fill=1)
            self.canv.setFillColor(INK if place == len(self._bars) - 1 else QUIET)
            draw_text(self.canv, length + 5, 13 * place + 3.5, bar.text, 8.5)


class Picture(Flowable):
    def __init__(self, figure: Figure) -> None:
        super().__init__()
        self._figure, self._scale = figure, min(WIDTH / figure.width, 1)
        self.width, self.height = figure.width * self._scale, figure.height * self._scale

    def draw(self) -> None:
        canvas, figure = self.canv, self._figure
        left, top, width, height = figure.box
        canvas.scale(self._scale, self._scale)
        picture = ImageReader(BytesIO(figure.png))
        canvas.drawImage(picture, left, figure.height - top - height, width, height)
        canvas.setFillColor(QUIET)
        for label in figure.labels:
            canvas.saveState()
            canvas.translate(label.x, figure.height - label.y)
            canvas.rotate(90 * label.upright)
            draw_text(canvas, 0, 0, label.text, 7.5, label.anchor)
            canvas.restoreState()


class Command(Flowable):
    """A command that still works when it is copied out of the PDF.

    It is set on one line if that can be read. Otherwise its lines end in the backslash that Unix
    shells join lines by; and readers that honour ActualText, as Windows's do, copy one line.
    """

    _ROOM, _LARGEST, _SMALLEST = WIDTH - 12, 8.0, 6.0

    def __init__(self, command: str) -> None:
        super().__init__()
        self._command, self._size = command, min(self._ROOM / _width(command, 1), self._LARGEST)
        self._lines = [command]
        if self._size < self._SMALLEST:
            self._size, self._lines = self._LARGEST, list(self._continued())
        self.width, self.height = WIDTH, 11 * len(self._lines) + 10

    def draw(self) -> None:
        canvas, several = self.canv, len(self._lines) > 1
        canvas.setFillColor("#f3f5f7")
        canvas.rect(0, 0, self.width, self.height, stroke=0, fill=1)
        canvas.setFillColor(INK)
        if several:
            spelled = self._command.encode("utf-16-be", "replace").hex()
            canvas.addLiteral(f"/Span <</ActualText <feff{spelled}>>> BDC")
        for place, line in enumerate(self._lines, 1):
            draw_text(canvas, 6, self.height - 2.5 - 11 * place, line, self._size)
        if several:
            canvas.addLiteral("EMC")

    def split(self, width: float, height: float) -> list[Flowable]:
        """Only one that is longer than a page is split."""
        fitting = int((height - 10) // 11)
        if len(self._lines) < 60 or fitting < 1:
            return []
        parts = [copy(self), copy(self)]
        for part, lines in zip(parts, (self._lines[:fitting], self._lines[fitting:]), strict=True):
            part._lines, part.height = lines, 11 * len(lines) + 10
            part._command = "\n".join(lines)
            vars(part).pop("_postponed", None)
        return list(parts)

    def _continued(self) -> Iterator[str]:
        line, quote = "", ""
        for piece in re.findall(r"[^ ,]{0,40}[ ,]*", self._command):
            if _width(line + piece, self._LARGEST) > self._ROOM - 10:
                # Inside single quotes a backslash is itself, so they are closed around it.
                yield line + "'" * (quote == "'") + "\\"
                line = "'" * (quote == "'")
            line += piece
            for letter in piece:
                if letter in "'\"" and quote in ("", letter):
                    quote = "" if quote else letter
        yield line


@cache
def _style(name: str, alignment: int, wide: bool) -> ParagraphStyle:
    look: dict[str, Any] = {"fontName": PLAIN, "fontSize": 9.5, "textColor": INK, "spaceAfter": 3}
    look |= _STYLES[name]
    look |= {"leading": 1.38 * look["fontSize"], "alignment": alignment}
    look |= {"bulletFontName": registered(look["fontName"]), "wordWrap": "CJK" if wide else None}
    return ParagraphStyle(name, **look)


def _marked(text: str) -> str:
    pieces = ((font, escape("".join(letters))) for font, letters in groupby(text, fallback_for))
    return "".join(
        f'<font name="{registered(font)}">{piece}</font>' if font else piece
        for font, piece in pieces
    )


def _dot(color: str) -> str:
    return f'<font name="{registered("DejaVuSans")}" color="{color}">●</font>&nbsp;'


def _width(text: str, size: float) -> float:
    pieces = groupby(text, fallback_for)
    return float(sum(face(font or PLAIN).stringWidth("".join(some), size) for font, some in pieces))
