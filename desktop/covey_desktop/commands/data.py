"""The Data menu: choosing columns and rows."""

from dataclasses import replace
from functools import partial

from covey.core.messages import tr, trc
from covey.core.params import values_of
from covey.inputs.kind import kind_of
from covey.prepare.settings import Preparation
from covey_desktop.commands.host import Host
from covey_desktop.dialogs.dialog import Dialog
from covey_desktop.dialogs.filtering import FilterDialog
from covey_desktop.panels.columns import give_role
from covey_desktop.state.session import Session
from covey_desktop.widgets.settings_form import Form

_WIDE_SETTINGS = ("most_variable", "scale_rows")
_USUAL_MOST_VARIABLE = 50


class DataCommands:
    def __init__(self, host: Host, session: Session) -> None:
        self._host, self._session = host, session
        bind, tabular = host.commands.bind, self._is_tabular
        bind("use-all", self._use_all, tabular)
        bind("use-none", self._use_none, tabular)
        bind("use-suggested", self._use_suggested, tabular)
        bind(
            "filter",
            self._filter,
            lambda: session.plan and session.dataset and kind_of(session.dataset).lists_rows,
        )
        bind("leave-out", session.leave_out_selection, lambda: len(session.selection))
        bind("most-variable", partial(self._ask_about_width, _USUAL_MOST_VARIABLE), tabular)
        bind("scale-rows", self._ask_about_width, tabular)

    def _is_tabular(self) -> bool:
        dataset = self._session.dataset
        return dataset is not None and dataset.matrix is None and bool(self._session.plan)

    def _use_all(self) -> None:
        """All that can be measured; names, labels and free text stay as they are."""
        names = [
            each.name
            for each in self._session.plan
            if each.role in ("use", "ignore") and each.column.type in ("number", "category", "date")
        ]
        give_role(self._session, names, "use")

    def _use_none(self) -> None:
        names = [each.name for each in self._session.plan if each.role in ("use", "ignore")]
        give_role(self._session, names, "ignore")

    def _use_suggested(self) -> None:
        preparation = self._session.preparation
        choices = tuple(replace(each, role=None) for each in preparation.columns)
        self._session.change_preparation(
            replace(preparation, columns=choices), trc("undo", "change columns")
        )

    def _filter(self) -> None:
        FilterDialog(self._host.window(), self._session).open()

    def _ask_about_width(self, most_variable: int = 0) -> None:
        session = self._session
        words = tr("For many columns of one kind, such as genes, wavelengths or ratings.")
        dialog = Dialog(self._host.window(), "wide", tr("Wide data"), words)
        form, values = Form(Preparation, "wide", folding=False), values_of(session.preparation)
        form.withhold(values.keys() - set(_WIDE_SETTINGS))
        form.show_values(values | {"most_variable": values["most_variable"] or most_variable})

        def take() -> None:
            chosen = replace(session.preparation, **{n: form.accepted(n) for n in _WIDE_SETTINGS})
            session.change_preparation(chosen, trc("undo", "add step"))

        dialog.add_answers(tr("Apply"), take)
        dialog.lay_out(form)
        dialog.open()
