"""Saving the view on show as a figure: its size and lettering, beside a preview."""

from collections.abc import Callable
from dataclasses import replace
from typing import ClassVar

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QFontDatabase, QPixmap
from PySide6.QtWidgets import QDoubleSpinBox, QFormLayout, QLineEdit, QWidget

from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey_desktop.dialogs.dialog import Dialog
from covey_desktop.support.plain import named, plain_label
from covey_desktop.views.exporting import SUFFIXES, fitting_height
from covey_desktop.views.options import Tick
from covey_desktop.views.paper import CM_PER_INCH, FigureStyle
from covey_desktop.views.tabs import ViewTabs
from covey_desktop.widgets.controls import Choice
from covey_desktop.widgets.parts import row

_PREVIEW = QSize(560, 440)
_SIDES = (4.0, 120.0)
"""In centimetres."""


def _amount(name: str, title: str, decimals: int, least: float, most: float) -> QDoubleSpinBox:
    field = named(QDoubleSpinBox(decimals=decimals), f"figure-{name}", title)
    field.setRange(least, most)
    field.setKeyboardTracking(False)
    return field


class FigureDialog(Dialog):
    last: ClassVar[FigureStyle] = FigureStyle()
    """A paper's figures share one width and lettering, so the next starts from the last."""

    def __init__(
        self, parent: QWidget, views: ViewTabs, save: Callable[[FigureStyle, str], object]
    ) -> None:
        """`save` is given the style and the file's suffix."""
        self._views, self._view = views, views.finished_view()
        super().__init__(parent, "figure", tr("Save as a figure"))
        self._cm_per_unit, self._own_height = 1.0, False
        self.wide = _amount("width", tr("Width"), 2, *_SIDES)
        self.tall = _amount("height", tr("Height"), 2, *_SIDES)
        self.unit = Choice("figure-unit", tr("Unit"), 5)
        self.unit.offer({1.0: tr("cm"), CM_PER_INCH: tr("inches")})
        self.family = Choice("figure-font", tr("Font"))
        families = [each for each in QFontDatabase.families() if not each.startswith(".")]
        self.family.offer({"": tr("As in the window")} | {e: e for e in families}, self.last.family)
        self.points = _amount("points", tr("Size of the text, in points"), 1, 4, 24)
        self.dpi = _amount("dpi", tr("Dots per inch"), 0, 72, 1200)
        self.heading = named(QLineEdit(placeholderText=tr("None")), "figure-title", tr("Title"))
        self.legend = Tick("figure-legend", tr("Legend"), usual=True)
        self.cut_line = Tick("figure-cut-line", tr("Cut line"), usual=True)
        self.format = Choice("figure-format", tr("Format"))
        self.format.offer(SUFFIXES)
        self.preview = named(plain_label(tone="muted", wrap=True), "figure-preview", tr("Preview"))
        self.preview.setFixedSize(_PREVIEW)
        self.preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.wide.setValue(self.last.width)
        self.points.setValue(self.last.points)
        self.dpi.setValue(self.last.dpi)

        form = QFormLayout()
        form.setSpacing(10)
        form.addRow(tr("Format"), self.format)
        form.addRow(tr("Width"), row(self.wide, self.unit))
        form.addRow(tr("Height"), self.tall)
        form.addRow(tr("Font"), self.family)
        form.addRow(tr("Text size (pt)"), self.points)
        form.addRow(tr("Dots per inch"), self.dpi)
        form.addRow(tr("Title"), self.heading)
        form.addRow("", self.legend)
        form.addRow("", self.cut_line)
        form.setRowVisible(self.cut_line, self._view.has_cut_line)
        self.add_answers(tr("Save…"), lambda: self._save(save))
        self.lay_out(row(self.preview, form, gap=18))

        self._later = QTimer(self, singleShot=True, interval=120)
        self._later.timeout.connect(self._draw)
        self.unit.activated.connect(self._convert)
        self.tall.valueChanged.connect(self._keep_height)
        for signal in (
            *(each.valueChanged for each in (self.wide, self.tall, self.points)),
            *(self.family.activated, self.format.activated, self.heading.textChanged),
            *(self.legend.clicked, self.cut_line.clicked),
        ):
            signal.connect(self._follow)
        self._follow()

    @property
    def figure(self) -> FigureStyle:
        return FigureStyle(
            self.wide.value() * self._cm_per_unit,
            self.tall.value() * self._cm_per_unit,
            self.family.value,
            self.points.value(),
            int(self.dpi.value()),
            self.heading.text().strip(),
            self.legend.value,
            self.cut_line.value,
        )

    def _follow(self) -> None:
        """The height suits the view until the user sets one."""
        if not self._own_height:
            self._put(self.tall, fitting_height(self._view, self.figure))
        self.dpi.setEnabled(self.format.value == ".png")
        self._later.start()

    def _keep_height(self) -> None:
        self._own_height = True

    def _convert(self) -> None:
        figure, self._cm_per_unit = self.figure, self.unit.value
        self._put(self.wide, figure.width)
        self._put(self.tall, figure.height)

    def _put(self, field: QDoubleSpinBox, centimeters: float) -> None:
        field.blockSignals(True)
        field.setRange(*(each / self._cm_per_unit for each in _SIDES))
        field.setValue(centimeters / self._cm_per_unit)
        field.blockSignals(False)

    def _draw(self) -> None:
        figure, density = self.figure, self.devicePixelRatioF()
        per_cm = min(_PREVIEW.width() / figure.width, _PREVIEW.height() / figure.height)
        try:
            small = replace(figure, dpi=int(per_cm * CM_PER_INCH * density))
            picture = QPixmap.fromImage(self._views.current_image(small))
        except CoveyError as refusal:
            self.preview.setText(str(refusal))
        else:
            picture.setDevicePixelRatio(density)
            self.preview.setPixmap(picture)

    def _save(self, save: Callable[[FigureStyle, str], object]) -> None:
        FigureDialog.last = self.figure
        save(self.figure, self.format.value)
