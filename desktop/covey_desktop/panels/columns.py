"""The list of columns: which are used, what they hold, and why some are left out."""

import numpy as np
from PySide6.QtCore import QPoint, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QStyleOptionViewItem

from covey.prepare.prepared import PlannedColumn
from covey.prepare.roles import DESCRIBES
from covey.prepare.settings import Role
from covey.prepare.summary import histogram
from covey_desktop.state.session import Session
from covey_desktop.support.style import glyph
from covey_desktop.support.theme import theme
from covey_desktop.widgets.listing import PADDING, LinePainter, Listing, Text

ROLE_TITLES: dict[Role, str] = {
    "use": "Cluster on it",
    "label": "Label",
    "name": "Row name",
    "weight": "Row weight",
    "ignore": "Not used",
}

_ONE_TO_A_TABLE = ("label", "name", "weight")
_BOX = 16
_BARS_WIDTH = 40
_TAG_WIDTH = 22


def give_role(session: Session, names: list[str], role: Role) -> None:
    """A table has one label, one row name and one row weight: an earlier one makes way."""
    preparation = session.preparation
    if role in _ONE_TO_A_TABLE:
        earlier = [each.name for each in preparation.columns if each.role == role]
        preparation, names = preparation.with_columns(*earlier, role="ignore"), names[:1]
    session.change_preparation(preparation.with_columns(*names, role=role), "change columns")


class ColumnList(Listing):
    picked = Signal()
    """`selected_columns` has changed."""

    def __init__(self, session: Session) -> None:
        super().__init__("columns", "Columns", self._describe, tall=True)
        self.setAccessibleDescription("Space includes a column or leaves it out.")
        self.setItemDelegate(_ColumnPainter(self))
        self.setSelectionMode(self.SelectionMode.ExtendedSelection)
        self.shown: list[PlannedColumn] = []
        self._session = session
        self._sought = ""
        self._roles: dict[str, Role] = {}
        self._pressed_control = False
        session.plan_changed.connect(self._list)
        session.preparation_changed.connect(self._note_roles)
        self.selectionModel().selectionChanged.connect(self.picked)

    @property
    def tickable(self) -> bool:
        """In other kinds of input it is the matrix that is clustered; columns only describe."""
        dataset = self._session.dataset
        return dataset is not None and dataset.matrix is None

    def seek(self, words: str) -> None:
        self._sought = words.strip().casefold()
        self._list()

    def selected_columns(self) -> list[PlannedColumn]:
        return [self.shown[line] for line in self.selected_lines()]

    def role_of(self, planned: PlannedColumn) -> Role:
        """The user's latest word counts at once, before the columns are planned again."""
        return self._roles.get(planned.name, planned.role)

    def toggle(self, line: int) -> None:
        """Tick or untick a column, along with any that are selected with it."""
        selected = self.selected_lines()
        names = [self.shown[each].name for each in (selected if line in selected else [line])]
        give_role(
            self._session, names, "ignore" if self.role_of(self.shown[line]) == "use" else "use"
        )

    def toggle_label(self, line: int) -> None:
        planned = self.shown[line]
        role: Role = "ignore" if self.role_of(planned) == "label" else "label"
        give_role(self._session, [planned.name], role)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        spaced = event.key() == Qt.Key.Key_Space and not event.modifiers()
        if spaced and self.tickable and self.currentIndex().isValid():
            self.toggle(self.currentIndex().row())
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_control = self._press_control(event.position().toPoint())
        if not self._pressed_control:
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not (event.buttons() and self._pressed_control):
            super().mouseMoveEvent(event)

    def _press_control(self, point: QPoint) -> bool:
        index = self.indexAt(point)
        if not index.isValid():
            return False
        area = self.visualRect(index)
        if self.tickable and point.x() < area.left() + _BOX + 2 * PADDING:
            self.toggle(index.row())
        elif _can_label(self.shown[index.row()]) and _tag_area(area).contains(point):
            self.toggle_label(index.row())
        else:
            return False
        return True

    def _list(self) -> None:
        earlier = [each.name for each in self.shown]
        self.shown = [each for each in self._session.plan if self._sought in each.name.casefold()]
        self.lines.recount(len(self.shown), afresh=earlier != [each.name for each in self.shown])
        self.picked.emit()

    def _note_roles(self) -> None:
        choices = self._session.preparation.columns
        self._roles = {each.name: each.role for each in choices if each.role}
        self.viewport().update()

    def _describe(self, line: int) -> Text:
        planned = self.shown[line]
        role, column = self.role_of(planned), planned.column
        if role in _ONE_TO_A_TABLE:
            facts = [ROLE_TITLES[role]]
        elif role == "ignore" and planned.reason == DESCRIBES:
            facts = ["Describes only"]
        elif role == "ignore" and planned.reason:
            facts = [planned.why[:1].upper() + planned.why[1:]]
        else:
            facts = [column.type.capitalize()]
        if planned.log and role == "use":
            facts.append("log")
        if planned.weight != 1:
            facts.append(f"×{planned.weight:g}")
        if 0 < (missing := np.count_nonzero(column.missing) / len(column)) < 1:
            facts.append(f"{missing:.0%} missing" if missing >= 0.005 else "<1% missing")
        tips = [column.description, column.reason and f"An identifier: {column.reason}."]
        if planned.reason == DESCRIBES:
            tips.append("It describes the clusters, but does not form them unless you tick it.")
        tips.append("Click for its role, type and weight.")
        if _can_label(planned):
            tips.append("The tag makes it the label to compare the clusters with.")
        tip = "\n".join(filter(None, tips))
        return Text(planned.name, " · ".join(facts), tip=tip, faded=role != "use")


class _ColumnPainter(LinePainter):
    def __init__(self, columns: ColumnList) -> None:
        super().__init__(columns)
        self._columns = columns

    def decorate(
        self, painter: QPainter, option: QStyleOptionViewItem, line: int, text: Text
    ) -> QRect:
        area = super().decorate(painter, option, line, text)
        planned = self._columns.shown[line]
        role = self._columns.role_of(planned)
        if self._columns.tickable:
            _paint_box(
                painter, QRect(area.left(), area.center().y() - 7, _BOX, _BOX), role == "use"
            )
            area.setLeft(area.left() + _BOX + PADDING + 1)
        bars = QRectF(area.right() - _BARS_WIDTH, area.top(), _BARS_WIDTH, area.height() / 2 - 1)
        _paint_bars(painter, bars, planned, role == "use")
        if _can_label(planned):
            tag = _tag_area(option.rect).adjusted(4, 3, -4, -3)
            glyph("tag-on" if role == "label" else "tag").paint(painter, tag)
        return area

    def reserved(self, line: int) -> tuple[int, int]:
        return _BARS_WIDTH + PADDING, _TAG_WIDTH * _can_label(self._columns.shown[line])


def _can_label(planned: PlannedColumn) -> bool:
    return planned.column.type == "category"


def _tag_area(line: QRect) -> QRect:
    return QRect(line.right() - _TAG_WIDTH - 4, line.center().y(), _TAG_WIDTH, line.height() // 2)


def _paint_box(painter: QPainter, box: QRect, ticked: bool) -> None:
    colors = theme().colors
    painter.setPen(QColor(colors.accent if ticked else colors.noise))
    painter.setBrush(QColor(colors.accent if ticked else colors.surface))
    painter.drawRoundedRect(box.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)
    if ticked:
        glyph(theme().tick).paint(painter, box)


def _paint_bars(painter: QPainter, area: QRectF, planned: PlannedColumn, used: bool) -> None:
    heights = histogram(planned.column, 10).tolist()
    color = QColor(theme().colors.unclustered)
    color.setAlphaF(1.0 if used else 0.4)
    step = min(area.width() // max(len(heights), 1), 8)
    left = area.right() - step * len(heights) + 1
    for index, share in enumerate(heights):
        height = max(round(share * area.height()), 1)
        bar = QRectF(left + index * step, round(area.bottom()) - height, step - 1, height)
        painter.fillRect(bar, color)
