"""Scaling, distance, and the options of each kind of input."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from covey.core.errors import CoveyError
from covey.core.messages import tr, trc
from covey.core.params import settings_of, values_of
from covey.inputs.kind import kind_of
from covey.prepare.series import COMPARISONS, series_of
from covey.prepare.settings import Preparation
from covey.spaces.metrics import METRICS
from covey_desktop.state.session import Session
from covey_desktop.support.plain import as_tooltip
from covey_desktop.widgets.form import AUTOMATIC, Picker, field
from covey_desktop.widgets.parts import column
from covey_desktop.widgets.settings_form import Form

_FOR_TABLES = ("scale", "learn", "scale_rows", "most_variable", "least_filled")
_COMPARISONS = {"level": tr("Level"), "shape": tr("Shape"), "shifts": tr("Shape, shifted")}


class PreparingPart(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._general = Form(Preparation, "prepare")
        self._general.edited.connect(partial(self._edit, self._general, None))
        self._metric = Picker("prepare-metric", tr("Distance"), tr("How unlike two rows are."))
        self._metric.offer(
            {AUTOMATIC: AUTOMATIC} | {name: each.title for name, each in METRICS.items()}
        )
        for line, metric in enumerate(METRICS.values(), 1):
            self._metric.setItemData(line, as_tooltip(metric.advice), Qt.ItemDataRole.ToolTipRole)
        self._metric.activated.connect(self._choose_metric)
        self._general.basic.addWidget(field(tr("Distance"), self._metric))
        self._curves = Picker(
            "prepare-curves",
            tr("Compare curves by"),
            tr(
                "Level compares the values themselves. Shape ignores each row’s level and size. "
                "Shifted also lets a peak come a little earlier or later."
            ),
        )
        self._curves.activated.connect(self._choose_comparison)
        self._curves_field = field(tr("Curves by"), self._curves)
        self._general.basic.insertWidget(0, self._curves_field)
        self._forms: dict[str, Form] = {}
        self._layout = column(self._general)
        self.setLayout(self._layout)
        for signal in (session.dataset_changed, session.preparation_changed, session.plan_changed):
            signal.connect(self._show)
        session.prepared_changed.connect(self._show_usual_metric)

    def _show(self) -> None:
        dataset, preparation = self._session.dataset, self._session.preparation
        if dataset is None:
            return
        kind = kind_of(dataset, self._session.plan)
        self._general.setVisible(kind.has_features)
        self._general.withhold(() if kind.described_by == "columns" else _FOR_TABLES)
        self._general.show_values(values_of(preparation))
        self._metric.setCurrentIndex(
            list(METRICS).index(preparation.metric) + 1 if preparation.metric in METRICS else 0
        )
        shape = "shifts" if preparation.metric == COMPARISONS["shifts"]["metric"] else "shape"
        self._curves.offer(_COMPARISONS, "level" if preparation.scale_rows == "none" else shape)
        self._curves_field.setVisible(series_of(self._session.plan) is not None)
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
        label = settings_of(type(owner))[name].param.label.lower()
        step = trc("undo", "change {setting}", setting=label)
        self._session.change_preparation(replace(preparation, **whole) if part else changed, step)

    def _choose_metric(self) -> None:
        metric = None if self._metric.value == AUTOMATIC else self._metric.value
        changed = replace(self._session.preparation, metric=metric)
        self._session.change_preparation(changed, trc("undo", "change distance"))

    def _choose_comparison(self) -> None:
        changed = replace(self._session.preparation, **COMPARISONS[self._curves.value])
        self._session.change_preparation(changed, trc("undo", "compare curves"), rerun=True)

    def _show_usual_metric(self) -> None:
        """Say so where the table calls for something other than straight lines."""
        prepared, caption = self._session.prepared, AUTOMATIC
        if prepared and not self._session.preparation.metric:
            traits = prepared.space.traits
            if traits.on_globe or traits.shares:
                caption = tr("Auto: {value}", value=traits.title)
        self._metric.setItemText(0, caption)
