"""Clustering the columns in place of the rows, in one command."""

from functools import partial

from covey.algorithms.catalog import DEFAULT_METHOD, method_named
from covey.core.messages import tr, trc
from covey.prepare.turning import Turned, columns_as_rows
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

        def take(turned: Turned) -> None:
            if session.dataset is dataset:
                session.change_dataset(
                    turned.dataset, trc("undo", "cluster the columns"), turned.preparation
                )
                method = method_named("kmeans" if turned.scales else DEFAULT_METHOD)
                session.start(method.build({"k": turned.scales}))

        work = partial(columns_as_rows, dataset, session.preparation)
        self._activity.start(tr("Swapping rows and columns"), work, take)
