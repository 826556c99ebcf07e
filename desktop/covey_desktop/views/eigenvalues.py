"""The Laplacian's smallest eigenvalues, with the gap that suggests how many clusters there are."""

import numpy as np

from covey.core.messages import tr, trn
from covey.graphs.gap import suggested_clusters
from covey_desktop.state.session import Session
from covey_desktop.views.k_chart import KChart, Series
from covey_desktop.views.view import CLUSTERING, View
from covey_desktop.widgets.controls import tool_button


class EigenvalueView(View):
    name, title = "eigenvalues", tr("Eigenvalues")

    @classmethod
    def applies(cls, session: Session) -> bool:
        values = session.run.clustering.eigenvalues if session.run else None
        return values is not None and len(values) > 2

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.suggested = 0
        self.chart = KChart("eigenvalues-chart", self.title)
        self.chart.chosen.connect(self._use)
        self.body.addWidget(self.chart)
        self.use = tool_button(
            "eigenvalues-use", tr("Use the gap"), action=lambda: self._use(self.suggested)
        )
        self.tools.addStretch()
        self.tools.addWidget(self.use)

    def refresh(self) -> str | None:
        run = self.session.run
        if run is None or (values := run.clustering.eigenvalues) is None:
            return CLUSTERING
        self.suggested, clusters = suggested_clusters(values), run.clustering.clusters
        series = Series(
            tr("Eigenvalue"), np.arange(1, len(values) + 1), values, self.suggested, gap=True
        )
        self.chart.show_series(series, clusters, tr("Eigenvalues, smallest first"))
        self.use.setText(trn("Use {count} cluster", "Use {count} clusters", self.suggested))
        self.use.setEnabled(self.suggested != clusters)
        self.caption.say(
            tr("Each well-separated cluster gives one small eigenvalue."),
            trn(
                "The gap suggests {count} cluster.",
                "The gap suggests {count} clusters.",
                self.suggested,
            ),
            tr("Click a dot to use that many."),
        )
        return None

    def _use(self, clusters: int) -> None:
        self.session.start_with(k=clusters)
