"""Whether a run's groups are real, whatever method made them."""

from dataclasses import replace

import numpy as np

from covey.arrays import Ints
from covey.catalog import DEFAULT_METHOD
from covey.errors import CoveyError
from covey.monitor import Monitor, active_monitor
from covey.params import values_of
from covey.quality.agreement import adjusted_rand
from covey.quality.judgement import Judgement, evidence_for, judgement_from
from covey.quality.sampling import affordable, sample_rows
from covey.quality.stability import Refit, stabilities
from covey.quality.structureless import clumpiness
from covey.quality.survey import Survey, survey_of
from covey.recipe import Run
from covey.search.families import FamilyName, refitter

__all__ = ["Judgement", "judge"]

_RERUN_ROWS = 2_000
_STAND_INS: tuple[FamilyName, ...] = ("kmeans", "hills", "links")
_MOST_REFITTED = 200


def judge(run: Run, monitor: Monitor) -> Judgement:
    """For a result of Find groups, the verdict that it came with."""
    monitor.stage("Checking whether the groups are real")
    space, clustering = run.prepared.space, run.clustering
    seed = run.settings.get("seed", 0)
    with monitor.active():
        if space.graph is not None:
            from covey.quality.communities import judge_network

            return judge_network(space.graph, clustering.labels, seed)
        survey = survey_of(space, seed, getattr(run.recipe.algorithm, "k", None) or 1)
        evidence = evidence_for(survey, clustering.labels[survey.rows], clumpiness(survey, seed))
        monitor.progress(1, 3)
        rows, refit = _refitting(run, survey, seed)
        steady = stabilities(clustering.labels[rows], clustering.clusters, refit, seed)
    return judgement_from(evidence, steady, clustering.sizes)


def _refitting(run: Run, survey: Survey, seed: int) -> tuple[Ints, Refit]:
    """The rows to resample, and how to cluster them again.

    That is by the run's own method, unless it was edited, or its settings suit only all the rows
    and those are many. Then it is by whichever of a few others comes closest to its result.
    """
    space, k = run.prepared.space, min(max(run.clustering.clusters, 1), _MOST_REFITTED)
    values, most = values_of(run.recipe.algorithm), affordable(space, _RERUN_ROWS)
    if not run.edits and run.recipe.method.name == DEFAULT_METHOD:
        return survey.rows, refitter(run.settings["family"] or "kmeans", survey, k)
    if not run.edits and ("k" in values or len(space) <= most):
        rows = sample_rows(len(space), most, seed)
        return rows, lambda some, fresh: _rerun(run, rows[some], k, fresh)
    labels, every = run.clustering.labels[survey.rows], np.arange(len(survey))
    refits = (refitter(family, survey, k) for family in _STAND_INS)
    return survey.rows, max(refits, key=lambda refit: adjusted_rand(labels, refit(every, seed)))


def _rerun(run: Run, rows: Ints, k: int, seed: int) -> Ints:
    algorithm, part = run.recipe.algorithm, run.prepared.space.take(rows)
    changes = {
        name: value for name, value in (("k", k), ("seed", seed)) if hasattr(algorithm, name)
    }
    try:
        return replace(algorithm, **changes).run(part, active_monitor().quiet()).labels
    except CoveyError:  # fewer different rows were drawn than it needs
        return np.zeros(len(rows), np.int32)
