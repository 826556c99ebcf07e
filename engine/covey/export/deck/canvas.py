"""Putting text, tables and pictures on a slide, in the template's own fonts and text colour."""

import math
import re
from collections.abc import Sequence
from copy import deepcopy
from io import BytesIO
from typing import Any, NamedTuple

from pptx.dml.color import RGBColor
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.enum.shapes import MSO_SHAPE
from pptx.enum.shapes import PP_PLACEHOLDER as Kind
from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Pt

from covey.core.palette import is_dark
from covey.core.wording import width_of
from covey.export.deck.template import FOOTERS, TITLES, placeholders
from covey.export.report.blocks import INK, OTHERS, Figure, TableBlock

HEIGHT = 540
"""Every slide is measured as if it were this many points high."""

_NO_TABLE_STYLE = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"
_NOT_IN_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
_LETTER_WIDTH, _LEADING = 0.53, 1.22  # of the font's size; a template's font may be wide


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    def cut(
        self, start: float = 0, end: float = 1, top: float = 0, height: float | None = None
    ) -> "Box":
        """Between two shares of its width, and from `top` points down."""
        rest = self.height - top if height is None else height
        return Box(self.left + start * self.width, self.top + top, (end - start) * self.width, rest)


class Words(NamedTuple):
    """One paragraph."""

    text: str
    size: float = 14
    bold: bool = False
    color: str | None = None
    quiet: bool = False
    dot: str | None = None
    gap: float = 0
    """Above it."""


def cleaned(text: str) -> str:
    return _NOT_IN_XML.sub(" ", text)


def height_of(text: str, size: float, width: float) -> float:
    """An estimate, on the safe side."""
    lines = width_of(text) * size * _LETTER_WIDTH / width
    return (1 if lines <= 1 else math.ceil(lines * 1.06)) * size * _LEADING


def row_height(texts: Sequence[str], widths: Sequence[float], size: float) -> float:
    pairs = zip(texts, widths, strict=True)
    return 8 + max(height_of(text, size, max(width - 10, 10)) for text, width in pairs)


def paint(color: Any, spelled: str | None, quiet: bool = False) -> None:
    if spelled:
        color.rgb = RGBColor.from_string(spelled[1:])  # type: ignore[no-untyped-call]
    else:
        color.theme_color = MSO_THEME_COLOR.TEXT_1
        color.brightness = 0.35 * quiet


class Canvas:
    def __init__(self, deck: Any, layout: Any, title: str, title_size: float | None = None) -> None:
        self._layout, self.slide = layout, deck.slides.add_slide(layout)
        self.scale = deck.slide_height.pt / HEIGHT
        heading = placeholders(self.slide, *TITLES)[0]
        if len(deck.slides) > 1 and sum(self._box_of(heading)[1::2]) > HEIGHT / 3:
            top = Box(0.05 * (width := deck.slide_width.pt / self.scale), 24, 0.9 * width, 70)
            heading.left, heading.top, heading.width, heading.height = self.lengths(top)
        self.area = self._content_area(deck, heading)
        self.heading = self._box_of(heading)
        heading.text_frame.text = cleaned(title)
        usual = title_size or self._title_size()
        size = self._fitted([Words(title, usual, True)], self.heading.cut(0, 0.94), 6) * usual
        for run in heading.text_frame.paragraphs[0].runs if title_size or size < usual else ():
            run.font.size = Pt(round(size * self.scale))
        for each in placeholders(layout, Kind.SLIDE_NUMBER) if len(deck.slides) > 1 else ():
            self.slide.shapes._spTree.append(number := deepcopy(each.element))
            number.xpath(".//p:cNvPr")[0].set("id", "900")

    def finish(self) -> None:
        """Empty placeholders would show their prompts."""
        for each in list(self.slide.placeholders):
            empty = not (each.has_text_frame and each.text_frame.text)
            if empty and each.placeholder_format.type not in FOOTERS:
                each.element.getparent().remove(each.element)

    def lengths(self, box: Box) -> list[int]:
        return [Pt(each * self.scale) for each in box]

    def text(
        self, box: Box, *lines: Words, middle: bool = False, align: Any = PP_ALIGN.LEFT
    ) -> Any:
        """It is set smaller if it would not fit."""
        shape = self.slide.shapes.add_textbox(*self.lengths(box))
        frame = shape.text_frame
        frame.word_wrap, frame.vertical_anchor = (
            True,
            MSO_ANCHOR.MIDDLE if middle else MSO_ANCHOR.TOP,
        )
        frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = 0
        shown = [each for each in lines if each.text]
        self._fill(frame, shown, self._fitted(shown, box), align)
        return shape

    def block(self, box: Box, color: str) -> None:
        shape = self.slide.shapes.add_shape(MSO_SHAPE.RECTANGLE, *self.lengths(box))
        shape.element.remove(shape.element.xpath("p:style")[0])  # the theme's shadow and outline
        shape.fill.solid()
        paint(shape.fill.fore_color, color)

    def legend(self, box: Box, entries: Sequence[tuple[str, str]]) -> None:
        paragraph = self.text(box).text_frame.paragraphs[0]
        for caption, color in entries:
            self._add(paragraph, Words(f"{caption}     ", 12, quiet=True, dot=color), 1)

    def table(self, box: Box, block: TableBlock, size: float) -> None:
        widths = [box.width * each / sum(block.widths) for each in block.widths]
        lines = [block.header, *block.rows]
        table = self.slide.shapes.add_table(len(lines), len(widths), *self.lengths(box)).table
        table._tbl.xpath("a:tblPr/a:tableStyleId")[0].text = _NO_TABLE_STYLE
        for column, width in zip(table.columns, widths, strict=True):
            column.width = Pt(width * self.scale)
        for down, (row, line) in enumerate(zip(table.rows, lines, strict=True)):
            row.height = Pt(row_height([each.text for each in line], widths, size) * self.scale)
            for across, (cell, each) in enumerate(zip(row.cells, line, strict=True)):
                fill = each.dot or each.fill
                ink = fill and ("#ffffff" if is_dark(fill) else INK)
                align = PP_ALIGN.CENTER if across in block.numeric else PP_ALIGN.LEFT
                self._fill(
                    cell.text_frame, [Words(each.text or " ", size, not down, ink)], 1, align
                )
                cell._tc.replace(cell._tc.get_or_add_tcPr(), _cell_look(fill, across > 0))

    def figure(self, box: Box, figure: Figure) -> None:
        scale = min(box.width / figure.width, box.height / figure.height)
        left, top, width, height = (each * scale for each in figure.box)
        place = Box(box.left + left, box.top + top, width, height)
        picture = self.slide.shapes.add_picture(BytesIO(figure.png), *self.lengths(place))
        picture.element.xpath(".//p:cNvPr")[0].set("descr", cleaned(figure.caption or figure.title))
        for label in (each for each in figure.labels if each.text):
            length = min(
                width_of(label.text) * 7 + 10, place.height if label.upright else place.width
            )
            shift = {"start": 0.5, "middle": 0, "end": -0.5}[label.anchor] * length
            x, y = box.left + label.x * scale, box.top + label.y * scale
            x, y = (x - 4, y - shift) if label.upright else (x + shift, y - 4)
            align = {"start": PP_ALIGN.LEFT, "middle": PP_ALIGN.CENTER, "end": PP_ALIGN.RIGHT}
            spot, words = Box(x - length / 2, y - 7, length, 14), Words(label.text, 10, quiet=True)
            self.text(spot, words, middle=True, align=align[label.anchor]).rotation = (
                -90 * label.upright
            )

    def _fill(self, frame: Any, lines: Sequence[Words], shrink: float, align: Any) -> None:
        for at, words in enumerate(lines):
            paragraph = frame.add_paragraph() if at else frame.paragraphs[0]
            paragraph.alignment = align
            if at:
                paragraph.space_before = Pt(words.gap * shrink * self.scale)
            self._add(paragraph, words, shrink)

    def _add(self, paragraph: Any, words: Words, shrink: float) -> None:
        for text, color in [("● ", words.dot)] * bool(words.dot) + [(words.text, words.color)]:
            run = paragraph.add_run()
            run.text = cleaned(text)
            font = run.font
            font.size, font.bold = Pt(round(2 * words.size * shrink * self.scale) / 2), words.bold
            paint(font.color, color, words.quiet)

    @staticmethod
    def _fitted(lines: Sequence[Words], box: Box, margin: float = 0) -> float:
        for shrink in (1, 0.92, 0.85, 0.78, 0.7, 0.62, 0.55):
            heights = (
                each.gap * shrink
                + height_of(each.text, each.size * shrink * (1 + 0.04 * each.bold), box.width)
                for each in lines
            )
            if sum(heights) <= box.height - margin:
                break
        return shrink

    def _box_of(self, shape: Any) -> Box:
        lengths = shape.left, shape.top, shape.width, shape.height
        return Box(*((each or 0) / Pt(1) / self.scale for each in lengths))._replace(
            width=max((shape.width or 0) / Pt(1) / self.scale, 100)
        )

    def _content_area(self, deck: Any, heading: Any) -> Box:
        """Where the master puts its text, kept clear of this layout's title."""
        width, title = deck.slide_width.pt / self.scale, self._box_of(heading)
        bodies = map(self._box_of, placeholders(self._layout.slide_master, Kind.BODY))
        body = next(bodies, None)
        if body is None or body.width < 0.6 * width or body.height < HEIGHT / 2:
            body = Box(0.05 * width, 100, 0.9 * width, HEIGHT - 145)
        top = max(body.top, min(title.top + title.height + 6, HEIGHT / 3))
        return Box(body.left, top, body.width, body.top + body.height - top)

    def _title_size(self) -> float:
        own = placeholders(self._layout, *TITLES)[0].element.xpath(".//a:lvl1pPr/a:defRPr/@sz")
        master = self._layout.slide_master.element.xpath(".//p:titleStyle/a:lvl1pPr/a:defRPr/@sz")
        return int((*own, *master, 3200)[0]) / 100 / float(self.scale)


def _cell_look(fill: str | None, indented: bool) -> Any:
    def solid(color: str) -> str:
        return f'<a:solidFill><a:srgbClr val="{color[1:]}"/></a:solidFill>'

    ground = solid(fill) if fill else "<a:noFill/>"
    return parse_xml(
        f'<a:tcPr {nsdecls("a")} marL="{45720 * indented}" marR="45720" marT="27432" marB="27432" '
        f'anchor="ctr"><a:lnB w="6350">{solid(OTHERS)}</a:lnB>{ground}'
        "</a:tcPr>"
    )
