"""Whether a run's groups are real, whatever method made them."""

from dataclasses import replace

import numpy as np

from covey.auto.caveats import Basis
from covey.auto.families import FamilyName, subsample_stability
from covey.auto.judgement import Evidence, judgement_from
from covey.auto.lenses import Lenses
from covey.auto.search import without_strays
from covey.auto.search_sample import SearchSample, search_sample_of
from covey.auto.separation import are_separated
from covey.auto.structure import Structure
from covey.auto.table_sample import TableSample, table_sample_of
from covey.core.arrays import Floats, Ints
from covey.core.errors import CoveyError
from covey.core.judgement import Judgement
from covey.core.messages import tr
from covey.core.monitor import Monitor, active_monitor
from covey.core.sampling import compacted, sample_rows
from covey.core.wording import number
from covey.neighbors.nearest import nearest_among
from covey.runs.recipe import Run
from covey.scores.stability import stabilities
from covey.spaces.cost import affordable
from covey.spaces.texts import are_texts

__all__ = ["Judgement", "judge", "steadiness"]

_RERUN_ROWS = 2_000
_MOST_JUDGED = 250
_STAND_INS: tuple[FamilyName, ...] = ("kmeans", "hills", "links")


def judge(run: Run, monitor: Monitor) -> Judgement:
    """For a result of Find groups, the verdict that it came with."""
    space, clustering, seed = run.prepared.space, run.clustering, run.settings.get("seed", 0)
    if clustering.judgement:
        return clustering.judgement
    if not run.recipe.algorithm.seeks_groups:
        return _shared_out(run, monitor)
    monitor.stage(tr("Checking whether the groups are real"))
    with monitor.active():
        if space.graph is not None:
            from covey.auto.communities import judge_network

            return judge_network(space.graph, clustering, seed, run.settings.get("resolution"))
        if are_texts(space):
            from covey.auto.topic_verdict import judge_topics

            return judge_topics(space, clustering.labels, seed)
        table, sample = _sampled(run, seed)
        labels = _all_placed(sample, clustering.labels[table.rows])
        structure = Structure(table, sample, labels, seed)
        doubt, separated = structure.doubt, structure.is_certain and are_separated(sample, labels)
        evidence = Evidence(not doubt, separated, doubt or "")
        monitor.progress(1, 2)
        judgement = judgement_from(evidence, steadiness(run, monitor), clustering.sizes)
    key_columns = () if doubt else Basis(table, sample.lens, labels).key_columns
    return replace(judgement, key_columns=key_columns if space.variables else ())


def steadiness(run: Run, monitor: Monitor) -> Floats:
    """By the run's own method, unless it was edited, or its settings suit only all of many rows."""
    space, labels, k = run.prepared.space, run.clustering.labels, run.clustering.clusters
    judged = run.recipe.algorithm.seeks_groups and (space.graph is not None or are_texts(space))
    if run.clustering.judgement or judged:
        return np.array(judge(run, monitor).stabilities)
    seed, most = run.settings.get("seed", 0), affordable(space, _RERUN_ROWS)
    repeatable = not run.edits and not run.clustering.candidates
    with monitor.active():
        if repeatable and (run.recipe.algorithm.takes_k or len(space) <= most):
            rows = sample_rows(len(space), most, seed)
            return stabilities(
                labels[rows], k, lambda some, fresh: _rerun(run, rows[some], k, fresh), seed
            )
        table, sample = _sampled(run, seed)
        return subsample_stability(sample, labels[table.rows], k, _STAND_INS, seed)


def _shared_out(run: Run, monitor: Monitor) -> Judgement:
    labels, weights = run.clustering.labels, run.prepared.space.weights
    loads = np.bincount(labels + 1, weights, 2)[1:]
    if weights is None:
        text = tr("Each has {least} to {most} rows.")
    else:
        text = tr("Each has a total weight of {least} to {most}.")
    sizes = text.format(least=number(loads.min()), most=number(loads.max()))
    return Judgement(
        "unknown", sizes, tuple(steadiness(run, monitor).tolist()), finding="shared-out"
    )


def _sampled(run: Run, seed: int) -> tuple[TableSample, SearchSample]:
    table = without_strays(table_sample_of(run.prepared.space, seed), 1)
    return table, search_sample_of(table, Lenses(table, False, seed).plain, seed)


def _all_placed(sample: SearchSample, labels: Ints) -> Ints:
    """Noise joins its nearest cluster: leaving it out would open gaps that are not there."""
    sizes = np.bincount(labels + 1, minlength=2)[1:]
    placed = np.isin(labels, np.argsort(-sizes, kind="stable")[:_MOST_JUDGED])
    if placed.all() or not placed.any():
        return compacted(labels * placed)
    loose, known = np.flatnonzero(~placed), np.flatnonzero(placed)
    nearest = nearest_among(sample.shape, loose, known, 1, active_monitor().quiet())[0]
    labels = labels.copy()
    labels[loose] = labels[known[nearest[:, 0]]]
    return compacted(labels)


def _rerun(run: Run, rows: Ints, k: int, seed: int) -> Ints:
    algorithm, part = run.recipe.algorithm, run.prepared.space.take(rows)
    try:
        return algorithm.for_subsample(rows, k, seed).run(part, active_monitor().quiet()).labels
    except CoveyError:  # fewer different rows were drawn than it needs
        return np.zeros(len(rows), np.int32)
