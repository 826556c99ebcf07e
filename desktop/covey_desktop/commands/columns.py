"""Clustering the columns in place of the rows, in one command."""

from functools import partial

from covey.algorithms.catalog import DEFAULT_METHOD, method_named
from covey.core.messages import tr, trc
from covey.prepare.shaping import Shaped
from covey.prepare.turning import columns_as_rows
from covey_desktop.commands.activity import Activity
from covey_desktop.commands.host import Host
from covey_desktop.state.session import Session

_FEWEST_COLUMNS = 3


class ColumnCommands:
    def __init__(self, host: Host, session: Session, activity: Activity) -> None:
        self._session, self._activity = session, activity
        host.commands.bind("cluster-columns", self._cluster_columns, self._has_measures)

    def _has_measures(self) -> bool:
        used = (each.role == "use" and each.column.type == "number" for each in self._session.plan)
        return sum(used) >= _FEWEST_COLUMNS

    def _cluster_columns(self) -> None:
        session, dataset = self._session, self._session.dataset
        assert dataset is not None

        def take(turned: Shaped) -> None:
            if session.dataset is dataset:
                session.change_dataset(turned[0], trc("undo", "cluster the columns"), turned[1])
                session.start(method_named(DEFAULT_METHOD).build({}))

        work = partial(columns_as_rows, dataset, session.preparation)
        self._activity.start(tr("Swapping rows and columns"), work, take)
