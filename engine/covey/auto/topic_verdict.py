"""The verdict on texts: whether they have topics, and whether these clusters are those."""

import numpy as np

from covey.auto.judgement import Evidence, judgement_from
from covey.auto.text_graph import TextGraph, non_answers_in
from covey.core.arrays import Floats, Ints, Sparse
from covey.core.judgement import Judgement
from covey.core.messages import tr
from covey.core.monitor import active_monitor
from covey.core.sampling import sample_rows
from covey.graphs.communities import communities_at, communities_in_number
from covey.graphs.cuts import modularity
from covey.graphs.leiden import leiden
from covey.kernels import in_parallel
from covey.linalg.parts import subgraph
from covey.scores.agreement import adjusted_rand, best_overlaps
from covey.spaces.space import Space
from covey.spaces.sparse import SparseSpace

_SAMPLE, _SHUFFLED = 3000, 1200
_FEWEST_TEXTS = 20
_TRIALS = 6
_KEPT_SHARE = 0.8
_CLEAR, _LOOSE = 0.7, 0.58
_FINER = 1.2
_RECURRING = 0.7
_BEYOND_SHUFFLING = 0.02
_WORDING = {
    "too-few": tr("There are too few different texts to tell topics from chance."),
    "one-subject": tr("These texts have no distinct topics: they shade into each other."),
    "chance": tr(
        "These texts have no topics: with their words shuffled among them, they divide just as "
        "well."
    ),
    "missed": tr("The texts have topics that this result does not show."),
    "overlap": tr("The texts have topics, but some of these clusters overlap."),
    "gaps": tr("The texts fall into distinct topics."),
}


def judge_topics(space: Space, labels: Ints, seed: int) -> Judgement:
    graph = TextGraph.of(space, _SAMPLE, seed, active_monitor().quiet())
    sizes = np.bincount(labels + 1, minlength=1)[1:]
    if len(graph.rows) < _FEWEST_TEXTS:
        blank = (0.0,) * len(sizes)
        return Judgement("unknown", _WORDING["too-few"], blank, finding="too-few")
    own, links = labels[graph.rows], graph.wide
    usual = leiden(links, 1, seed)

    def resampled(trial: int) -> tuple[float, Floats]:
        random = np.random.default_rng([seed, trial])
        kept = np.flatnonzero(random.random(len(own)) < _KEPT_SHARE)
        part = subgraph(links, kept)
        found = communities_at(part, 1, seed + trial + 1)
        k = max(len(np.unique(own[kept][own[kept] >= 0])), 1)
        if k > _FINER * found.clusters:  # finer topics are made from the nearer neighbours
            part = subgraph(graph.narrow, kept)
        alike = communities_in_number(part, k, found, seed).labels
        return adjusted_rand(usual[kept], found.labels), best_overlaps(own[kept], alike, len(sizes))

    recurrences, overlaps = zip(*in_parallel(resampled, range(_TRIALS)), strict=True)
    steady = np.nan_to_num(np.mean(overlaps, axis=0))
    # Non-answers are known by their wording, so they always come back.
    unanswered = np.bincount(labels[non_answers_in(space)] + 1, minlength=len(sizes) + 1)[1:]
    steady[2 * unanswered > sizes] = 1
    cohesion, doubt = _cohesion(links, usual), ""
    if cohesion < _LOOSE and np.mean(recurrences) < _RECURRING:
        doubt = "one-subject"
    elif cohesion < _CLEAR and _beyond_shuffling(graph, seed) < _BEYOND_SHUFFLING:
        doubt = "chance"
    evidence = Evidence(not doubt, not doubt and _cohesion(links, own) >= _CLEAR, doubt)
    return judgement_from(evidence, steady, sizes, _WORDING)


def _cohesion(links: Sparse, labels: Ints) -> float:
    """Of the links that chance would put between clusters, the share that stays inside."""
    inside, beyond = modularity(links, labels, 0), modularity(links, labels)
    return beyond / max(1 - inside + beyond, 1e-9)


def _beyond_shuffling(graph: TextGraph, seed: int) -> float:
    """How much better the texts divide by their words than when those are dealt out afresh."""
    counts: Sparse = graph.space.counts
    quiet = active_monitor().quiet()
    rows = np.flatnonzero(np.diff(counts.indptr))
    rows = rows[sample_rows(len(rows), _SHUFFLED, seed)]
    if len(rows) < _FEWEST_TEXTS:
        return np.inf

    def divided(trial: int) -> float:
        words = counts[rows].sign()
        if trial:
            words.indices = np.random.default_rng([seed, trial]).permutation(words.indices)
            words.has_sorted_indices = words.has_canonical_format = False
        links = TextGraph.among(rows, SparseSpace(words), quiet).wide
        return modularity(links, leiden(links, 1, seed, rounds=3))

    real, *shuffled = in_parallel(divided, range(3))
    return real - float(np.mean(shuffled))
