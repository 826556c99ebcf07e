"""Scaling, distance, and the options of each kind of input."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from covey.core.errors import CoveyError
from covey.core.params import settings_of, values_of
from covey.inputs.kind import kind_of
from covey.prepare.settings import Preparation
from covey.spaces.metrics import METRICS
from covey_desktop.state.session import Session
from covey_desktop.support.plain import as_tooltip
from covey_desktop.widgets.form import AUTOMATIC, Form, Picker, field
from covey_desktop.widgets.parts import column


class PreparingPart(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._general = Form(Preparation, "prepare")
        self._general.edited.connect(partial(self._edit, self._general, None))
        self._metric = Picker("prepare-metric", "Distance", "How unlike two rows are.")
        self._metric.offer(
            {AUTOMATIC: AUTOMATIC} | {name: each.title for name, each in METRICS.items()}
        )
        for line, metric in enumerate(METRICS.values(), 1):
            self._metric.setItemData(line, as_tooltip(metric.advice), Qt.ItemDataRole.ToolTipRole)
        self._metric.activated.connect(self._choose_metric)
        self._general.basic.addWidget(field("Distance", self._metric))
        self._forms: dict[str, Form] = {}
        self._layout = column(self._general)
        self.setLayout(self._layout)
        for signal in (session.dataset_changed, session.preparation_changed, session.plan_changed):
            signal.connect(self._show)

    def _show(self) -> None:
        dataset, preparation = self._session.dataset, self._session.preparation
        if dataset is None:
            return
        kind = kind_of(dataset, self._session.plan)
        self._general.setVisible(kind.has_features)
        self._general.withhold(() if kind.described_by == "columns" else ("scale", "learn"))
        self._general.show_values(values_of(preparation))
        self._metric.setCurrentIndex(
            list(METRICS).index(preparation.metric) + 1 if preparation.metric in METRICS else 0
        )
        wanted = kind.settings
        if wanted and wanted not in self._forms:
            self._forms[wanted] = form = Form(type(getattr(preparation, wanted)), wanted, False)
            form.edited.connect(partial(self._edit, form, wanted))
            self._layout.insertWidget(0, form)
        for part, form in self._forms.items():
            form.show_values(values_of(getattr(preparation, part)))
            form.setVisible(part == wanted)

    def _edit(self, form: Form, part: str | None, name: str) -> None:
        preparation = self._session.preparation
        owner = getattr(preparation, part) if part else preparation
        try:
            changed = replace(owner, **{name: form.accepted(name)})
        except CoveyError as refusal:
            self._session.refused.emit(str(refusal))
            self._show()
            return
        whole: dict[str, Any] = {part: changed} if part else {}
        step = f"change {settings_of(type(owner))[name].param.label.lower()}"
        self._session.change_preparation(replace(preparation, **whole) if part else changed, step)

    def _choose_metric(self) -> None:
        metric = None if self._metric.value == AUTOMATIC else self._metric.value
        changed = replace(self._session.preparation, metric=metric)
        self._session.change_preparation(changed, "change distance")
