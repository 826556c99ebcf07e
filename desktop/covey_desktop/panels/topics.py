"""The slider from a few broad themes to many fine topics."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider, QWidget

from covey.core.messages import tr
from covey.runs.topics import topic_counts
from covey_desktop.state.session import Session
from covey_desktop.support.plain import named, plain_label
from covey_desktop.widgets.menus import Commands
from covey_desktop.widgets.parts import button, column, row


class TopicSlider(QWidget):
    """Shown only for topics that nest."""

    def __init__(self, session: Session, commands: Commands) -> None:
        super().__init__()
        self._session = session
        tip = tr("Join the topics into broad themes, or part them into finer ones.")
        self.slider = named(
            QSlider(Qt.Orientation.Horizontal), "topic-slider", tr("Number of topics"), tip
        )
        self.slider.setPageStep(5)
        self.slider.valueChanged.connect(session.show_topic_count)
        ends = plain_label(tr("Broad"), "muted"), plain_label(tr("Fine"), "muted")
        keep = button(
            "keep-topics",
            tr("Add the topics as a column"),
            lambda: commands.give("keep-topics"),
            "link",
        )
        self.setLayout(
            column(
                row(ends[0], self.slider, ends[1], grow=self.slider),
                row(keep, None),
                gap=2,
                margins=(14, 2, 14, 0),
            )
        )
        session.run_changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        entry = self._session.kept_entry
        counts = topic_counts(entry.run) if entry else range(0)
        self.setVisible(len(counts) > 1)
        self.setEnabled(not self._session.running or self.slider.isSliderDown())
        if (
            entry
            and len(counts) > 1
            and not (self.slider.isSliderDown() or self._session.adjusting.busy)
        ):
            self.slider.blockSignals(True)
            self.slider.setRange(counts[0], counts[-1])
            self.slider.setValue(entry.run.clustering.clusters)
            self.slider.blockSignals(False)
