"""What the user sees of an unexpected error."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase, QGuiApplication
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from covey.core.fault_log import fault_details, log_fault
from covey.core.messages import tr
from covey_desktop.dialogs.dialog import Dialog
from covey_desktop.support.plain import named, plain_label

_WORDS = tr(
    "This is a fault in Covey, not in your data. Your work is still open, and you can save it. "
    "If you report the fault, please include these details."
)


class FaultDialog(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "fault", tr("Something went wrong"), _WORDS)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose, False)
        self._seen: set[str] = set()
        self.details = named(QPlainTextEdit(readOnly=True), "fault-details", tr("Details"))
        self.details.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self._where = plain_label(tone="muted", wrap=True)
        self._where.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.add_button("copy", tr("Copy the details"), self._copy)
        self.add_close()
        self.lay_out(self.details, self._where, grow=self.details)
        self.resize(680, 440)

    def report(self, error: BaseException) -> None:
        """A fault that recurs, as one in painting would without end, is reported once."""
        details = fault_details(error)
        trace = details.partition("\n")[2]
        if trace not in self._seen:
            self._seen.add(trace)
            self._where.setText(log_fault(error))
            self.details.appendPlainText(details)
            self.show()

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self.details.toPlainText())
