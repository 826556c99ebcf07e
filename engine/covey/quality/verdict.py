"""Whether a run's groups are real, whatever method made them."""

import numpy as np

from covey.algorithms.catalog import DEFAULT_METHOD
from covey.auto.families import FamilyName, subsample_stability, witnesses
from covey.auto.judgement import Judgement, evidence_for, judgement_from
from covey.auto.null_models import cluster_tendency
from covey.auto.search_sample import SearchSample, search_sample_of
from covey.core.arrays import Floats, Ints
from covey.core.errors import CoveyError
from covey.core.monitor import Monitor, active_monitor
from covey.core.params import values_of
from covey.core.sampling import sample_rows
from covey.runs.recipe import Run
from covey.scores.stability import stabilities
from covey.spaces.cost import affordable
from covey.spaces.texts import are_texts

__all__ = ["Judgement", "judge"]

_RERUN_ROWS = 2_000
_STAND_INS: tuple[FamilyName, ...] = ("kmeans", "hills", "links")


def judge(run: Run, monitor: Monitor) -> Judgement:
    """For a result of Find groups, the verdict that it came with."""
    monitor.stage("Checking whether the groups are real")
    space, clustering = run.prepared.space, run.clustering
    seed = run.settings.get("seed", 0)
    with monitor.active():
        if space.graph is not None:
            from covey.auto.communities import judge_network

            return judge_network(space.graph, clustering, seed, run.settings.get("resolution"))
        if are_texts(space):
            from covey.auto.topic_verdict import judge_topics

            return judge_topics(space, clustering.labels, seed)
        survey = search_sample_of(space, seed, values_of(run.recipe.algorithm).get("k") or 1)
        evidence = evidence_for(
            survey, clustering.labels[survey.rows], cluster_tendency(survey, seed)
        )
        monitor.progress(1, 3)
        steady = _stabilities(run, survey, evidence.separated, seed)
    return judgement_from(evidence, steady, clustering.sizes)


def steadiness(run: Run, monitor: Monitor) -> Floats:
    """Each cluster's stability, as the verdict gives it."""
    return np.array(judge(run, monitor).stabilities)


def _stabilities(run: Run, survey: SearchSample, separated: bool, seed: int) -> Floats:
    """By the run's own method, unless it was edited, or its settings suit only all of many rows."""
    space, labels, k = run.prepared.space, run.clustering.labels, run.clustering.clusters
    families, most = _STAND_INS, affordable(space, _RERUN_ROWS)
    if not run.edits and run.recipe.method.name == DEFAULT_METHOD:
        families = witnesses(run.settings["family"] or "kmeans", separated)
    elif not run.edits and (run.recipe.algorithm.takes_k or len(space) <= most):
        rows = sample_rows(len(space), most, seed)
        return stabilities(
            labels[rows], k, lambda some, fresh: _rerun(run, rows[some], k, fresh), seed
        )
    return subsample_stability(survey, labels[survey.rows], k, families, seed)


def _rerun(run: Run, rows: Ints, k: int, seed: int) -> Ints:
    algorithm, part = run.recipe.algorithm, run.prepared.space.take(rows)
    try:
        return algorithm.for_subsample(rows, k, seed).run(part, active_monitor().quiet()).labels
    except CoveyError:  # fewer different rows were drawn than it needs
        return np.zeros(len(rows), np.int32)
