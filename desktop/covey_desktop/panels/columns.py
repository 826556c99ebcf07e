"""The list of columns: which are used, what they hold, and why some are left out."""

from PySide6.QtCore import QPoint, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QStyleOptionViewItem

from covey.core.messages import tr, trc
from covey.prepare.prepared import PlannedColumn
from covey.prepare.settings import Role
from covey.prepare.summary import histogram
from covey_desktop.panels.column_lines import ColumnLine, battery_text, column_text, lines_of
from covey_desktop.state.session import Session
from covey_desktop.support.style import glyph
from covey_desktop.support.theme import theme
from covey_desktop.widgets.listing import PADDING, LinePainter, Listing, Text

_BOX = 16
_INDENT = 14
_BARS_WIDTH = 40
_TAG_WIDTH = 22


def give_role(session: Session, names: list[str], role: Role) -> None:
    changed = session.preparation.with_role(role, *names)
    session.change_preparation(changed, trc("undo", "change columns"))


class ColumnList(Listing):
    picked = Signal()
    """`selected_columns` has changed."""

    def __init__(self, session: Session) -> None:
        super().__init__("columns", tr("Columns"), self._describe, tall=True)
        self.setAccessibleDescription(
            tr("Space includes a column or leaves it out. Right and Left open and fold a battery.")
        )
        self.setItemDelegate(_ColumnPainter(self))
        self.setSelectionMode(self.SelectionMode.ExtendedSelection)
        self.shown: list[ColumnLine] = []
        self.unfolded: set[str] = set()
        self._session = session
        self._sought = ""
        self._roles: dict[str, Role] = {}
        self._used: dict[int, int] = {}
        self._pressed_control = False
        session.dataset_changed.connect(self.unfolded.clear)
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
        lines = (self.shown[line] for line in self.selected_lines())
        return list(dict.fromkeys(each for line in lines for each in line.columns))

    def role_of(self, planned: PlannedColumn) -> Role:
        """The user's latest word counts at once, before the columns are planned again."""
        return self._roles.get(planned.name, planned.role)

    def used_in(self, line: int) -> int:
        if line not in self._used:
            self._used[line] = sum(self.role_of(each) == "use" for each in self.shown[line].columns)
        return self._used[line]

    def toggle(self, line: int) -> None:
        """Tick or untick a column or a battery, along with any that are selected with it."""
        together = line in self.selected_lines()
        columns = self.selected_columns() if together else self.shown[line].columns
        role: Role = "ignore" if self.used_in(line) else "use"
        give_role(self._session, [each.name for each in columns], role)

    def toggle_label(self, line: int) -> None:
        planned = self.shown[line].columns[0]
        role: Role = "ignore" if self.role_of(planned) == "label" else "label"
        give_role(self._session, [planned.name], role)

    def unfold(self, line: int, wanted: bool) -> None:
        battery = self.shown[line].battery
        if battery and wanted != (battery in self.unfolded):
            self.unfolded.symmetric_difference_update({battery})
            position, model = self.verticalScrollBar().value(), self.selectionModel()
            self._list()
            self.doItemsLayout()
            model.setCurrentIndex(self.lines.index(line), model.SelectionFlag.NoUpdate)
            self.verticalScrollBar().setValue(position)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key() if self.currentIndex().isValid() and not event.modifiers() else None
        if key == Qt.Key.Key_Space and self.tickable:
            self.toggle(self.currentIndex().row())
        elif key in (Qt.Key.Key_Right, Qt.Key.Key_Left):
            self.unfold(self.currentIndex().row(), key == Qt.Key.Key_Right)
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
        area, line = self.visualRect(index), self.shown[index.row()]
        if self.tickable and point.x() < area.left() + _BOX + 2 * PADDING + _INDENT * line.nested:
            self.toggle(index.row())
        elif line.battery and point.x() > area.right() - _BARS_WIDTH:
            self.unfold(index.row(), line.battery not in self.unfolded)
        elif line.can_label and _tag_area(area).contains(point):
            self.toggle_label(index.row())
        else:
            return False
        return True

    def _list(self) -> None:
        earlier = [each.key for each in self.shown]
        self.shown = lines_of(self._session.plan, self.unfolded, self._sought)
        self._used.clear()
        self.lines.recount(len(self.shown), afresh=earlier != [each.key for each in self.shown])
        self.picked.emit()

    def _note_roles(self) -> None:
        choices = self._session.preparation.columns
        self._roles = {each.name: each.role for each in choices if each.role}
        self._used.clear()
        self.viewport().update()

    def _describe(self, index: int) -> Text:
        line = self.shown[index]
        if line.battery:
            return battery_text(line, self.used_in(index))
        return column_text(line, self.role_of(line.columns[0]))


class _ColumnPainter(LinePainter):
    def __init__(self, columns: ColumnList) -> None:
        super().__init__(columns)
        self._columns = columns

    def decorate(
        self, painter: QPainter, option: QStyleOptionViewItem, line: int, text: Text
    ) -> QRect:
        area = super().decorate(painter, option, line, text)
        shown, used = self._columns.shown[line], self._columns.used_in(line)
        area.setLeft(area.left() + _INDENT * shown.nested)
        if self._columns.tickable:
            box = QRect(area.left(), area.center().y() - 7, _BOX, _BOX)
            _paint_box(painter, box, used / len(shown.columns))
            area.setLeft(area.left() + _BOX + PADDING + 1)
        if shown.battery:
            arrow = glyph("up" if shown.battery in self._columns.unfolded else "down")
            arrow.paint(painter, QRect(area.right() - 14, area.center().y() - 6, 14, 14))
            return area
        bars = QRectF(area.right() - _BARS_WIDTH, area.top(), _BARS_WIDTH, area.height() / 2 - 1)
        _paint_bars(painter, bars, shown.columns[0], used > 0)
        if shown.can_label:
            tagged = self._columns.role_of(shown.columns[0]) == "label"
            tag = _tag_area(option.rect).adjusted(4, 3, -4, -3)
            glyph("tag-on" if tagged else "tag").paint(painter, tag)
        return area

    def reserved(self, line: int) -> tuple[int, int]:
        shown = self._columns.shown[line]
        if shown.battery:
            return _TAG_WIDTH, _TAG_WIDTH
        return _BARS_WIDTH + PADDING, _TAG_WIDTH * shown.can_label


def _tag_area(line: QRect) -> QRect:
    return QRect(line.right() - _TAG_WIDTH - 4, line.center().y(), _TAG_WIDTH, line.height() // 2)


def _paint_box(painter: QPainter, box: QRect, share: float) -> None:
    colors = theme().colors
    painter.setPen(QColor(colors.accent if share else colors.noise))
    painter.setBrush(QColor(colors.accent if share else colors.surface))
    painter.drawRoundedRect(box.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)
    if share == 1:
        glyph(theme().tick).paint(painter, box)
    elif share:
        painter.fillRect(box.adjusted(4, 7, -4, -7), QColor(colors.on_accent))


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
