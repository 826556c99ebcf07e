"""All that is said about a run's quality, worked out once so that every view agrees."""

from dataclasses import dataclass

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.prepare.planning import column_with_role
from covey.quality.verdict import Judgement, judge
from covey.runs.comparison import against_labels
from covey.runs.recipe import Run
from covey.scores.agreement import Agreement
from covey.scores.catalog import CRITERIA, SEPARATION, Score, Scored, Scorer

_MODULARITY = Score(
    "modularity",
    tr("Modularity"),
    tr(
        "The share of links inside clusters, less the share that chance would put there. Above 0.3 "
        "suggests communities."
    ),
)
_CUT_READINGS = {
    "cut": tr("The total weight of the links between clusters. Lower is better."),
    "ratio": tr("The links that leave each cluster, for each of its members. Lower is better."),
    "normalised": tr("The share of each cluster's links that leave it, added up. Lower is better."),
    "min-max": tr(
        "The links that leave each cluster against those that stay inside, added up. "
        "Lower is better."
    ),
    "conductance": tr("How easily a walk along the links leaves a cluster. Lower is better."),
}


@dataclass(frozen=True, eq=False)
class Silhouettes:
    """The silhouette plot: one entry for each row, by cluster and then by falling value."""

    rows: Ints
    """Rows of the table."""
    labels: Ints
    values: Floats
    means: Floats
    """For each cluster."""
    mean: float
    sample: int | None


@dataclass(frozen=True, eq=False)
class Assessment:
    judgement: Judgement
    separation: tuple[Scored, ...]
    """Empty with fewer than two clusters."""
    criteria: tuple[Scored, ...]
    cuts: tuple[Scored, ...]
    """For a network or a matrix of similarities."""
    silhouettes: Silhouettes | None
    agreement: Agreement | None
    label_column: str
    noise_share: float
    """Of the scores, only DBCV counts these rows."""

    @property
    def scores(self) -> tuple[Scored, ...]:
        return (*self.separation, *self.criteria, *self.cuts)

    def score(self, name: str) -> Scored | None:
        return next((each for each in self.scores if each.score.name == name), None)


def assess(run: Run, monitor: Monitor) -> Assessment:
    judgement = judge(run, monitor.part(0, 0.5))
    scoring = monitor.part(0.5, 1)
    scoring.stage(tr("Scoring the clusters"))
    scorer = Scorer(run.prepared.space, run.clustering.labels, monitor.quiet(), exact=False)
    wanted = [score for score in (*SEPARATION, *CRITERIA) if scorer.applies(score.name)]
    scored = []
    for done, score in enumerate(wanted):
        scoring.progress(done, len(wanted))
        scored.append(scorer.measure(score.name))
    separation = tuple(each for each in scored if each.score in SEPARATION)
    label_column = column_with_role(run.prepared.plan, "label")
    return Assessment(
        judgement,
        separation,
        tuple(scored[len(separation) :]),
        _cuts(run),
        _silhouettes(run, scorer, separation[0]) if separation else None,
        against_labels(run),
        label_column.name if label_column else "",
        run.clustering.noise / len(run.clustering.labels),
    )


def _silhouettes(run: Run, scorer: Scorer, mean: Scored) -> Silhouettes:
    labels, values = run.clustering.labels[scorer.rows], scorer.pairs.silhouettes
    order, clusters = np.lexsort((-values, labels)), run.clustering.clusters
    drawn = np.maximum(np.bincount(labels, minlength=clusters), 1)
    return Silhouettes(
        run.prepared.rows[scorer.rows[order]],
        labels[order],
        values[order],
        np.bincount(labels, values, clusters) / drawn,
        mean.value,
        mean.sample,
    )


def _cuts(run: Run) -> tuple[Scored, ...]:
    graph, labels = run.prepared.space.graph, run.clustering.labels
    if graph is None or run.clustering.clusters < 2:
        return ()
    from covey.graphs.cuts import CUT_TITLES, cut_scores, modularity

    cuts = (
        Scored(Score(name, CUT_TITLES[name], _CUT_READINGS[name], "lower"), value)
        for name, value in cut_scores(graph, labels).items()
    )
    return Scored(_MODULARITY, modularity(graph, labels)), *cuts
