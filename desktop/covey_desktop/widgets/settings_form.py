"""Forms made from a dataclass's annotated settings."""

from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QLineEdit,
    QMenu,
    QWidget,
)

from covey.core.messages import tr
from covey.core.params import Setting, settings_of
from covey.core.wording import number
from covey_desktop.support.plain import as_caption, as_tooltip, named
from covey_desktop.support.style import glyph
from covey_desktop.widgets.controls import ARROW_WIDTH
from covey_desktop.widgets.form import (
    AUTOMATIC,
    FIELD_WIDTH,
    LARGEST,
    Counter,
    Picker,
    field,
    spelled_number,
)
from covey_desktop.widgets.parts import Fold, column, framed

_UNSET = "<automatic>"
_TRUTHS = {True: tr("Yes"), False: tr("No")}


class Editor:
    """One setting's control. `read` may give text, which the setting has yet to accept."""

    def __init__(self, setting: Setting, name: str, on_edit: Callable[[], object]) -> None:
        self._setting, param = setting, setting.param
        self.control: Picker | QCheckBox | Counter | QLineEdit
        if setting.choices or (setting.kind is bool and setting.optional):
            self.control = Picker(name, param.label)
            self.control.activated.connect(lambda: on_edit())
        elif setting.kind is bool:
            self.control = QCheckBox(as_caption(param.label))
            self.control.clicked.connect(lambda: on_edit())
        elif setting.kind is int:
            self.control = Counter()
            least = param.minimum if param.above is None else param.above + 1
            self.control.setRange(
                int(least or 0) - setting.optional, int(min(param.maximum or LARGEST, LARGEST))
            )
            self.control.valueChanged.connect(lambda: on_edit())
        else:
            self.control = QLineEdit()
            self.control.editingFinished.connect(lambda: on_edit())
        named(self.control, name, param.label, param.help)
        self.show(setting.default)

    def laid_out(self, width: int) -> QWidget:
        if isinstance(self.control, QCheckBox):
            return self.control
        measure = self.control.fontMetrics().horizontalAdvance
        fits = all(measure(each) <= width - ARROW_WIDTH for each in self._captions().values())
        return field(self._setting.param.label, self.control, width if fits else None)

    def read(self) -> Any:
        control = self.control
        if isinstance(control, Picker):
            return None if control.value == _UNSET else control.value
        if isinstance(control, QCheckBox):
            return control.isChecked()
        if isinstance(control, Counter):
            control.interpretText()
            automatic = self._setting.optional and control.value() == control.minimum()
            return None if automatic else control.value()
        text = spelled_number(control.text()) if self._setting.kind is float else control.text()
        if text and self._setting.param.share:
            text = f"{text.removesuffix('%').strip()}%"
        return text or (None if self._setting.optional else self._setting.default)

    def show(self, value: Any, taken: Any = None) -> None:
        """`taken` is the value that the setting took when it was left automatic."""
        control = self.control
        automatic = AUTOMATIC if taken is None else tr("Auto: {value}", value=self._spelled(taken))
        control.blockSignals(True)
        if isinstance(control, Picker):
            first = {_UNSET: automatic} if self._setting.optional else {}
            control.offer(first | self._captions(), value if isinstance(value, str | bool) else "")
        elif isinstance(control, QCheckBox):
            control.setChecked(bool(value))
        elif isinstance(control, Counter):
            control.taken = taken if isinstance(taken, int) else None
            control.setSpecialValueText(automatic if self._setting.optional else "")
            control.setValue(control.minimum() if value is None else min(value, LARGEST))
        else:
            control.setPlaceholderText(automatic if self._setting.optional else "")
            is_share = self._setting.param.share and isinstance(value, int | float)
            text = f"{100 * value:.10g}%" if is_share else str(value)
            control.setText("" if value is None else text.removesuffix(".0"))
            control.setCursorPosition(0)
        control.blockSignals(False)

    def _captions(self) -> dict[Any, str]:
        if self._setting.kind is bool:
            return _TRUTHS
        given = self._setting.param.captions or {}
        return {each: given.get(each, each.capitalize()) for each in self._setting.choices}

    def _spelled(self, value: Any) -> str:
        if isinstance(value, float):
            return number(value)
        return self._captions().get(value) or {"\t": "tab", " ": "space"}.get(value, str(value))


class Form(QWidget):
    """The controls of a dataclass's settings, with the advanced ones folded away."""

    edited = Signal(str)
    """The name of the setting that the user changed."""

    def __init__(
        self, owner: type, prefix: str, folding: bool = True, width: int = FIELD_WIDTH
    ) -> None:
        super().__init__()
        self._settings = {
            name: each for name, each in settings_of(owner).items() if each.kind is not object
        }
        self._editors: dict[str, Editor] = {}
        self._fields: dict[str, QWidget] = {}
        self._withheld: Collection[str] = ()
        self.basic, self.advanced = column(), column()
        for name, setting in self._settings.items():
            self._editors[name] = editor = Editor(setting, f"{prefix}-{name}", self._noter(name))
            self._fields[name] = editor.laid_out(width)
            self._fields[name].setToolTip(as_tooltip(setting.param.help))
            place = self.advanced if setting.param.advanced and folding else self.basic
            place.addWidget(self._fields[name])
        self.fold = Fold(f"{prefix}-advanced", tr("Advanced"), framed(self.advanced))
        self.setLayout(column(self.basic, self.fold, gap=6))
        self._show_what_applies()

    def values(self) -> dict[str, Any]:
        """As typed: they are yet to be checked."""
        return {name: editor.read() for name, editor in self._editors.items()}

    def accepted(self, name: str) -> Any:
        """One setting's value, or a `CoveyError` that says what is wrong with it."""
        return self._settings[name].accept(self._editors[name].read())

    def show_values(
        self, values: Mapping[str, Any], taken: Mapping[str, Any] | None = None
    ) -> None:
        for name in self._editors.keys() & values.keys():
            self._editors[name].show(values[name], (taken or {}).get(name))
        self._show_what_applies()

    def suggest(self, name: str, captions: Mapping[str, str]) -> None:
        """Give a text setting a menu of its usual values."""
        control = self._editors[name].control
        assert isinstance(control, QLineEdit)

        def choose(value: str) -> None:
            control.setText(value)
            control.editingFinished.emit()

        menu = QMenu(control)
        for value, caption in {"": AUTOMATIC, **captions}.items():
            menu.addAction(caption, partial(choose, value))
        arrow = control.addAction(glyph("down"), QLineEdit.ActionPosition.TrailingPosition)
        arrow.setShortcut("Alt+Down")
        arrow.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        arrow.triggered.connect(
            lambda: menu.popup(control.mapToGlobal(control.rect().bottomLeft()))
        )

    def withhold(self, names: Collection[str]) -> None:
        """Hide the settings that mean nothing for the data at hand."""
        self._withheld = names
        self._show_what_applies()

    def _noter(self, name: str) -> Callable[[], None]:
        def note() -> None:
            self._show_what_applies()
            self.edited.emit(name)

        return note

    def _show_what_applies(self) -> None:
        folded = False
        for name, setting in self._settings.items():
            other, values = setting.param.only_if or (None, ())
            applies = other is None or self._editors[other].read() in values
            self._fields[name].setVisible(applies := applies and name not in self._withheld)
            folded |= applies and self.advanced.indexOf(self._fields[name]) >= 0
        self.fold.setVisible(folded)
