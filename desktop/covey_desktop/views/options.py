"""A button that opens a view's less usual settings."""

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QDoubleValidator
from PySide6.QtWidgets import QCheckBox, QFormLayout, QFrame, QHBoxLayout, QLineEdit, QWidget

from covey.core.messages import tr
from covey_desktop.support.plain import named, plain_label
from covey_desktop.widgets.controls import Choice, tool_button


class Tick(QCheckBox):
    """Follows what is `usual` until the user has clicked it."""

    def __init__(self, name: str, caption: str, tip: str = "", usual: bool = False) -> None:
        super().__init__(caption)
        named(self, name, caption, tip)
        self.wish: bool | None = None
        self.usual = usual
        self.clicked.connect(self._remember)

    @property
    def value(self) -> bool:
        self.setChecked(self.isEnabled() and (self.usual if self.wish is None else bool(self.wish)))
        return self.isChecked()

    def _remember(self, checked: bool) -> None:
        self.wish = checked


class NumberEntry(QLineEdit):
    """A number, or left empty for Covey to choose."""

    def __init__(self, name: str, title: str) -> None:
        super().__init__()
        named(self, name, title, title)
        self.setValidator(QDoubleValidator(self))

    @property
    def wish(self) -> str | None:
        return self.text() or None

    @wish.setter
    def wish(self, text: object) -> None:
        self.setText(text if isinstance(text, str) else "")

    @property
    def value(self) -> float | None:
        value, understood = self.locale().toDouble(self.text())
        return value if understood and abs(value) < 1e300 else None


class Options(QFrame):
    """The panel; `button` goes in the view's tools."""

    changed = Signal()

    def __init__(self, name: str) -> None:
        self.button = tool_button(f"{name}-options", tr("Options…"), action=self._open)
        super().__init__(self.button, Qt.WindowType.Popup)
        named(self, f"{name}-options-panel", tr("Options"))
        self.setProperty("kind", "options")
        self._form = QFormLayout(self)
        self._form.setContentsMargins(14, 12, 14, 12)
        self._form.setSpacing(8)

    def add(self, caption: str, *controls: QWidget) -> None:
        line = QHBoxLayout()
        for each in controls:
            line.addWidget(each, 1)
            if isinstance(each, Choice):
                each.activated.connect(self.changed)
            elif isinstance(each, Tick):
                each.clicked.connect(self.changed)
            elif isinstance(each, NumberEntry):
                each.textEdited.connect(self.changed)
        if caption:
            self._form.addRow(plain_label(caption, "muted"), line)
        else:
            self._form.addRow(line)

    def show_line(self, control: QWidget, shown: bool) -> None:
        """Show or hide the line that holds a control."""
        for row in range(self._form.rowCount()):
            item = self._form.itemAt(row, QFormLayout.ItemRole.FieldRole)
            if item and (line := item.layout()) and line.indexOf(control) >= 0:
                self._form.setRowVisible(row, shown)

    def _open(self) -> None:
        self.adjustSize()
        corner = self.button.mapToGlobal(self.button.rect().bottomRight())
        room = self.button.screen().availableGeometry()
        left = min(corner.x() - self.button.width(), room.right() - self.width())
        self.move(QPoint(left, min(corner.y() + 4, room.bottom() - self.height())))
        self.show()
