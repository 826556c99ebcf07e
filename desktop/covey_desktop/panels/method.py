"""The method panel: Find groups, or a method of the user's choice."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from covey.algorithms.base import Algorithm
from covey.algorithms.catalog import CATALOG, DEFAULT_METHOD
from covey.auto.method import Auto
from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.params import settings_of, values_of
from covey_desktop.panels.topics import TopicSlider
from covey_desktop.state.session import Session
from covey_desktop.support.plain import named, plain_label
from covey_desktop.widgets.form import ClusterCounter, field
from covey_desktop.widgets.menus import Commands
from covey_desktop.widgets.method_form import MethodForm
from covey_desktop.widgets.parts import Fold, Scroller, button, column, row
from covey_desktop.widgets.settings_form import Form


class MethodPanel(QWidget):
    def __init__(self, session: Session, commands: Commands) -> None:
        super().__init__()
        named(self, "method-panel", tr("Method"))
        self.setMinimumWidth(236)
        self._session = session
        automatic = CATALOG[DEFAULT_METHOD]
        self.find_button = button(
            "find-groups", automatic.title, self._find_groups, "primary", automatic.advice
        )
        self.find_button.setMinimumHeight(38)
        self._k = ClusterCounter("cluster-count")
        self._k.valueChanged.connect(self._recut)
        self._by_hand = False
        """Whether the user last turned to the chosen method, and not to Find groups."""
        self._automatic = Form(Auto, DEFAULT_METHOD, folding=False)
        self._automatic.withhold(("k",))
        self._options = Fold("auto-options", tr("Options"), self._automatic)
        self._automatic.edited.connect(self._mark_options)
        others = (each for each in CATALOG.values() if each is not automatic)
        self.form = MethodForm("method", others, session.refused.emit)
        self._run = button("run", tr("Run"), self._run_chosen)
        self._stop = button("stop", tr("Stop"), session.stop)
        self.form.picker.activated.connect(lambda: setattr(self, "_by_hand", True))
        tip = tr("See every method that fits side by side.")
        gallery = button("gallery", tr("Try all…"), lambda: commands.give("gallery"), "link", tip)
        heading = row(plain_label(tr("Or choose a method"), "heading"), None, gallery)
        forms = Scroller(column(self._options, 4, heading, self.form, None, margins=(14, 0, 14, 0)))
        self.setLayout(
            column(
                row(self.find_button, margins=(14, 14, 14, 0)),
                row(field(tr("Clusters"), self._k), margins=(14, 2, 14, 0)),
                TopicSlider(session, commands),
                forms,
                row(self._run, self._stop, margins=(14, 2, 14, 14)),
                gap=6,
            )
        )
        commands.bind("find-groups", self._find_groups, self._can_run)
        commands.bind("run", self._run_chosen, self._can_run)
        session.algorithm_chosen.connect(self._show_algorithm)
        session.dataset_changed.connect(self._start_afresh)
        session.run_changed.connect(self._follow_run)
        session.run_changed.connect(self._show_k)
        session.adjusting.failed.connect(self._show_k)
        self._follow_run()

    @property
    def k(self) -> int | None:
        return self._k.k

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter in a setting starts its method; in the number of clusters, the one last used."""
        focused = self.focusWidget()
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif self._automatic.isAncestorOf(focused) or (focused is self._k and not self._by_hand):
            self._find_groups()
        elif focused is not self._k or not self._can_recut():
            self._run_chosen()

    def _can_recut(self) -> bool:
        run = self._session.run
        return bool(run and run.recipe.method is self.form.method and self._session.can_adjust("k"))

    def _recut(self) -> None:
        """A tree is cut again at once, with no new run."""
        if self._can_recut():
            self._session.adjust(k=self._k.value() or None)

    def _can_run(self) -> bool:
        return self._session.dataset is not None

    def _find_groups(self) -> None:
        try:
            values = self._automatic.values() | {"k": self.k}
            self._session.start(CATALOG[DEFAULT_METHOD].build(values))
        except CoveyError as refusal:
            self._session.refused.emit(str(refusal))

    def _run_chosen(self) -> None:
        if algorithm := self.form.algorithm(self.k):
            self._session.start(algorithm)

    def _start_afresh(self) -> None:
        if not self._session.run:
            self._automatic.show_values(values_of(Auto()))
            self._mark_options()
            self._k.show_k(None)
            self._by_hand = False
            self.form.forget_run()

    def _show_algorithm(self, algorithm: Algorithm) -> None:
        """The options of Find groups stay the user's own: a runner-up must not narrow them."""
        run = self._session.run
        ran = run is not None and run.recipe.algorithm is algorithm
        self.form.show_algorithm(algorithm, run.clustering.chosen if run and ran else None)

    def _show_k(self) -> None:
        """A number that the user did not ask for leaves the box on “Automatic”."""
        entry = self._session.entry
        if entry is None or self._session.adjusting.busy:
            return
        algorithm, found = entry.run.recipe.algorithm, entry.run.clustering.clusters
        self._by_hand = not (entry.origin or entry.run.clustering.candidates)
        setting, shown = settings_of(type(algorithm)).get("k"), self._k.value() or None
        if setting and not entry.origin:
            asked = values_of(algorithm)["k"]
            shown = None if shown is None and asked == setting.default else asked
        self._k.show_k(shown, found)

    def _mark_options(self) -> None:
        """What was asked for must not lie forgotten under the fold."""
        usual = self._automatic.values() == values_of(Auto())
        self._options.toggle.setText(tr("Options") if usual else tr("Options (changed)"))

    def _follow_run(self) -> None:
        if self._stop.hasFocus():
            self._run.setFocus()
        self._stop.setEnabled(self._session.running)
