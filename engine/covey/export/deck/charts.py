"""Native bar charts, whose data opens in Excel with text as text."""

from collections.abc import Sequence
from io import BytesIO
from typing import Any, NamedTuple

import xlsxwriter
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE, XL_LABEL_POSITION
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Pt

from covey.core.wording import width_of
from covey.export.deck.canvas import Box, Canvas, cleaned, paint
from covey.export.report.spelling import number_format


class Point(NamedTuple):
    category: str
    value: float
    text: str
    color: str


class _Data(CategoryChartData):
    """python-pptx's own workbook would make a live formula of a category such as `=1+1`."""

    @property
    def xlsx_blob(self) -> bytes:
        saved = BytesIO()
        with xlsxwriter.Workbook(saved, {"in_memory": True}) as book:
            sheet, data = book.add_worksheet(), _untyped(self)
            sheet.write_string(0, 1, _unmarked(data[0].name))
            for row, (category, value) in enumerate(
                zip(data.categories, data[0].values, strict=True), 1
            ):
                sheet.write_string(row, 0, _unmarked(category.label))
                sheet.write_number(row, 1, value)
        return saved.getvalue()


def bar_chart(
    canvas: Canvas,
    box: Box,
    name: str,
    points: Sequence[Point],
    ends: tuple[float, float],
    gap: int = 40,
    size: float = 13,
) -> None:
    """Bars that share the box's height evenly, so that text can be set beside each."""
    data = _untyped(_Data)()
    data.categories = [cleaned(each.category) for each in points]
    data.add_series(cleaned(name), [each.value for each in points])
    shape = canvas.slide.shapes.add_chart(XL_CHART_TYPE.BAR_CLUSTERED, *canvas.lengths(box), data)
    shape.element.xpath(".//p:cNvPr")[0].set("descr", cleaned(name))
    chart = shape.chart
    chart.has_title = chart.has_legend = False
    chart.font.size = Pt(size * canvas.scale)
    paint(chart.font.color, None)
    across, down = chart.value_axis, chart.category_axis
    across.visible = down.visible = across.has_major_gridlines = False
    down.reverse_order = True
    # The scale runs on past the longest bar, to leave room for its label.
    label = min((max(width_of(each.text) for each in points) * 0.6 * size + 14) / box.width, 0.6)
    across.minimum_scale, across.maximum_scale = (
        ends[0],
        ends[0] + (ends[1] - ends[0]) / (1 - label),
    )
    plot = chart.plots[0]
    plot.gap_width, plot.vary_by_categories = gap, False
    series = plot.series[0]
    series.invert_if_negative = False
    _label(series, points, Pt(size * canvas.scale))
    for at, point in enumerate(points):
        fill = series.points[at].format.fill
        fill.solid()
        paint(fill.fore_color, point.color)
    if ends[0]:  # bars start from the low end, not from zero
        across._element.xpath("../c:catAx/c:crosses")[0].set("val", "min")
    area = across._element.getparent()
    for old in area.xpath("c:layout"):
        area.remove(old)
    area.insert(0, _whole_area())


def _label(series: Any, points: Sequence[Point], size: int) -> None:
    """By a number format where one gives the same text, so that labels follow an edit."""
    labels = series.data_labels
    labels.show_value, labels.position = True, XL_LABEL_POSITION.OUTSIDE_END
    labels.font.size = size
    paint(labels.font.color, None)
    formats = [number_format(each.text, each.value) for each in points]
    usual = max(formats, key=formats.count)
    labels.number_format, labels.number_format_is_linked = usual or "General", False
    for at, point in enumerate(points):
        if not usual or formats[at] != usual:
            label = series.points[at].data_label
            label.position = XL_LABEL_POSITION.OUTSIDE_END
            run = label.text_frame.paragraphs[0].add_run()
            run.text, run.font.size = cleaned(point.text), size
            paint(run.font.color, None)
    for body in series._element.xpath("c:dLbls//a:bodyPr"):
        body.set("wrap", "none")


def _whole_area() -> Any:
    modes = '<c:layoutTarget val="inner"/><c:xMode val="edge"/><c:yMode val="edge"/>'
    box = '<c:x val="0"/><c:y val="0"/><c:w val="1"/><c:h val="1"/>'
    return parse_xml(
        f"<c:layout {nsdecls('c')}><c:manualLayout>{modes}{box}</c:manualLayout></c:layout>"
    )


def _unmarked(text: str) -> str:
    """xlsxwriter takes text between `<r>` and `</r>` for its own markup."""
    return f"{text} " if text.endswith("</r>") else text


def _untyped(value: object) -> Any:
    return value
