"""The Data menu: choosing columns and rows, and reshaping the table."""

from dataclasses import replace
from functools import partial

from covey.core.messages import tr, trc
from covey.data.steps import Group, Step, Transpose
from covey.inputs.kind import kind_of
from covey.prepare.shaping import Shaped, with_step
from covey_desktop.commands.activity import Activity
from covey_desktop.commands.host import Host
from covey_desktop.dialogs.dialog import Dialog
from covey_desktop.dialogs.filtering import FilterDialog
from covey_desktop.panels.columns import give_role
from covey_desktop.state.session import Session
from covey_desktop.widgets.form import Picker

_GROUPING = tr(
    "For transactions: makes one row for each customer, say, with a count, sums, means and the "
    "days since the last date."
)


class DataCommands:
    def __init__(self, host: Host, session: Session, activity: Activity) -> None:
        self._host, self._session, self._activity = host, session, activity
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
        bind("group", self._ask_to_group, tabular)
        bind(
            "transpose",
            partial(self._reshape, Transpose(), trc("undo", "swap rows and columns")),
            tabular,
        )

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

    def _ask_to_group(self) -> None:
        plan = self._session.plan
        dialog = Dialog(self._host.window(), "group", tr("Group rows by a column"), _GROUPING)
        picker = Picker("group-column", tr("Column to group by"))
        likely = next((each.name for each in plan if each.column.type != "number"), None)
        picker.offer({each.name: each.name for each in plan}, likely)
        dialog.add_answers(
            tr("Group"), lambda: self._reshape(Group(picker.value), trc("undo", "group rows"))
        )
        dialog.lay_out(picker)
        dialog.open()

    def _reshape(self, step: Step, name: str) -> None:
        session = self._session
        dataset, preparation = session.dataset, session.preparation
        assert dataset is not None

        def take(result: Shaped) -> None:
            if session.dataset is dataset:
                session.change_dataset(result[0], name, result[1])

        self._activity.start(tr("Reshaping"), partial(with_step, dataset, preparation, step), take)
