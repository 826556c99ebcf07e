"""Whether the clusters are real, and how many there should be."""

from functools import cached_property, partial

import numpy as np

from covey.core.clustering import Clustering
from covey.core.messages import tr
from covey.quality import choosing
from covey.quality.assessment import Assessment
from covey.runs.recipe import Run
from covey_desktop.state.session import Session
from covey_desktop.views.computed import Computed
from covey_desktop.views.crossing import CrossTable, cluster_headings
from covey_desktop.views.heat_cells import Heading
from covey_desktop.views.k_chart import KChart, Series
from covey_desktop.views.pages import PagedView, Sheet
from covey_desktop.views.rows import row_tooltip
from covey_desktop.views.scores import fill_scores
from covey_desktop.views.silhouettes import SilhouettePlot
from covey_desktop.views.view import CLUSTERING
from covey_desktop.widgets.controls import Choice

_PAGES = {
    "scores": tr("Verdict"),
    "k": tr("How many"),
    "silhouettes": tr("Silhouettes"),
    "labels": tr("Against labels"),
}


class QualityView(PagedView):
    name, title = "quality", tr("Quality")

    @classmethod
    def applies(cls, session: Session) -> bool:
        return session.run is not None

    def __init__(self, session: Session) -> None:
        super().__init__(session, _PAGES)
        self._choices: Computed[choosing.Choice] = self.computed()
        self._charted: Clustering | None = None
        self.curve = Choice("quality-curve", tr("Score to chart"), 17)
        self.on_change(self.curve.activated)
        self.tools.addWidget(self.curve)

    @cached_property
    def scores(self) -> Sheet:
        return Sheet("quality-scores", tr("The verdict and the scores"))

    @cached_property
    def chart(self) -> KChart:
        chart = KChart("quality-k", tr("Scores for each number of clusters"))
        chart.chosen.connect(self._use)
        return chart

    @cached_property
    def silhouettes(self) -> SilhouettePlot:
        plot = SilhouettePlot(self.name_of, self._describe_row)
        plot.picked.connect(self.select_table_rows)
        plot.cleared.connect(self.clear_selection)
        return plot

    @cached_property
    def crossing(self) -> CrossTable:
        crossing = CrossTable("quality-cross-table")
        crossing.chosen.connect(self._select_cell)
        return crossing

    def refresh(self) -> str | None:
        run, assessment = self.session.run, self.session.assessment
        self.curve.setVisible(self.page.value == "k" and self.curve.count() > 0)
        if run is None:
            return CLUSTERING
        self.page.allow("labels", run.prepared.space.known is not None)
        if self.page.value == "k":
            return self._show_chart(run)
        self._choices.pause()
        if assessment is None:
            return tr("Checking whether the groups are real…")
        if self.page.value == "silhouettes":
            return self._show_silhouettes(assessment)
        if self.page.value == "labels":
            return self._show_crossing(run, assessment)
        if self.changed("scores", assessment, run):
            fill_scores(self.scores, run, assessment)
        self.turn_to(self.scores)
        self.caption.say()
        return None

    def _show_chart(self, run: Run) -> str | None:
        # The chart outlasts a click on it, which changes nothing but k.
        key = (run.prepared, choosing.recipe_with_k(run, 1))
        latest, clusters = self._choices.latest, run.clustering.clusters
        if self.changed("chart", *key) or (latest and clusters not in latest.ks):
            self._charted = run.clustering
        choice = self._choices.get((self._charted,), partial(choosing.choose_k, run))
        if choice is None:
            return self._choices.problem or tr("Trying each number of clusters…")
        curves = {each.score.name: each for each in choice.curves if np.isfinite(each.values).any()}
        if not curves:
            return tr("There are too few different rows to compare numbers of clusters.")
        captions = {
            name: tr("{score}: best at {k}", score=each.score.title, k=each.suggested)
            if each.suggested
            else each.score.title
            for name, each in curves.items()
        }
        self.curve.offer(captions, "merit" if "merit" in curves else "silhouette")
        self.curve.show()
        curve = curves[self.curve.value]
        series = Series(
            curve.score.title, np.array(choice.ks), curve.values, curve.suggested, curve.errors
        )
        across = tr("Number of clusters, by {method}", method=choice.method)
        if choice.sample:
            across = tr(
                "Number of clusters, by {method}, on {count:,} sampled rows",
                method=choice.method,
                count=choice.sample,
            )
        self.chart.show_series(series, clusters, across)
        self.turn_to(self.chart)
        self.caption.say(curve.score.reading, tr("Click a dot to use that many."))
        return None

    def _show_silhouettes(self, assessment: Assessment) -> str | None:
        found = assessment.silhouettes
        if found is None:
            return tr("Silhouettes need at least two clusters, and more rows than clusters.")
        self.silhouettes.show_silhouettes(found, self.selection_mask)
        self.turn_to(self.silhouettes)
        self.caption.say(
            tr("From {count:,} sampled rows.", count=found.sample) if found.sample else "",
            tr("One bar for each row: near 1 it fits its cluster; below 0 another is better."),
            tr("Drag across bars to select them."),
        )
        return None

    def _show_crossing(self, run: Run, assessment: Assessment) -> str | None:
        agreement = assessment.agreement
        if agreement is None or not agreement.table.size:
            return tr("No clustered row has a label.")
        if self.changed("crossing", agreement, run):
            columns = [Heading(name) for name in agreement.column_names]
            self.crossing.show_agreement(
                agreement, cluster_headings(run, agreement.row_names), columns
            )
        self.turn_to(self.crossing)
        self.caption.say(
            tr("Clusters against “{column}”.", column=assessment.label_column),
            agreement.scores[0].score.title + ": " + agreement.scores[0].score.reading
            if agreement.scores
            else "",
            tr("Click a cell to select its rows."),
        )
        return None

    def _use(self, clusters: int) -> None:
        if self.session.can_adjust("k"):
            self.session.adjust(k=clusters)
        elif self.session.run:
            self.session.start(choosing.recipe_with_k(self.session.run, clusters).algorithm)

    def _select_cell(self, label: int, code: int) -> None:
        run = self.session.run
        if run and (known := run.prepared.space.known):
            self.select(np.flatnonzero((run.clustering.labels == label) & (known.codes == code)))

    def _describe_row(self, table_row: int, silhouette: str) -> str:
        run = self.session.run
        assert run
        row, label = int(np.searchsorted(run.prepared.rows, table_row)), int(run.labels[table_row])
        return row_tooltip(
            run.prepared,
            row,
            (
                label,
                tr("{cluster}: silhouette {value}", cluster=run.name_of(label), value=silhouette),
            ),
        )
