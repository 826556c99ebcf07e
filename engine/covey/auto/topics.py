"""Find groups on texts: Leiden on their neighbour graph, at the resolution of best silhouette."""

from dataclasses import replace

import numpy as np

from covey.auto.candidates import Finalist, Request
from covey.auto.families import Proposal
from covey.auto.text_graph import TextGraph, keys_in, non_answers_in
from covey.auto.topic_tree import TopicTree, ward_merges
from covey.auto.topic_verdict import judge_topics
from covey.core.arrays import Floats, Ints, Sparse
from covey.core.clustering import NOISE, Clustering
from covey.core.messages import tr, trn
from covey.core.monitor import Monitor
from covey.core.notice import Notice
from covey.core.sampling import compacted
from covey.core.wording import paragraph
from covey.graphs.leiden import leiden
from covey.kernels import in_parallel
from covey.spaces.directions import Blocks, group_sums, lengths, products
from covey.spaces.space import Space
from covey.spaces.sparse import row_of_entries
from covey.spaces.texts import blocks_of

_SAMPLE = 6000
_RESOLUTIONS = (0.5, 0.7, 1.0, 1.4)
_PRICE_OF_TOPICS = 0.08  # twice as many must be 6% clearer
_PAIRS_TO_TRY = 3
_FEWEST_IN_TOPIC = 3
_LEAVES_PER_TOPIC, _FEWEST_LEAVES, _MOST_LEAVES = 4, 40, 150
_TEXTS_PER_LEAF = 8
_MISFIT = 0.15  # of the typical text's cosine with its topic
_LONELY, _LONELY_MISFIT = 0.6, 2.5  # with neighbours so far off, the bar is so much higher


def find_topics(space: Space, request: Request, monitor: Monitor) -> Clustering:
    space.require_distinct(request.k or 1)
    monitor.stage(tr("Linking similar texts"))
    graph = TextGraph.of(space, _SAMPLE, request.seed, monitor.part(0, 0.4))
    monitor.part(0.4, 0.8).stage(tr("Finding topics"))
    tree, usual = _topic_tree(space, graph, request)
    k, counts = request.k or usual, tree.counts
    nearby = (round(usual * each) for each in (1, 0.5, 2, 0.25))
    finalists = [
        Finalist(Proposal("topics", tree.cut(each)), _clarity(graph, tree, each), tr("Topics"))
        for each in dict.fromkeys((k, *(each for each in nearby if each in counts and each > 1)))
        if each in counts
    ]
    if k < counts[0]:  # one cluster was asked for, and non-answers are otherwise kept apart
        finalists.insert(
            0, Finalist(Proposal("topics", np.zeros(len(space), np.int32)), 0, tr("Topics"))
        )
    best = request.first_allowed(finalists)
    monitor.candidate(request.candidate(best))
    monitor.part(0.8, 1).stage(tr("Checking whether the groups are real"))
    labels = best.proposal.labels
    judgement = judge_topics(space, labels, request.seed)
    found = Clustering(
        labels,
        verdict=judgement.verdict,
        judgement=judgement,
        explanation=_explained(len(graph.rows) == _SAMPLE, request.k is not None),
        details=tree._asdict(),
        notices=_misfit_notices(int(np.count_nonzero(labels == NOISE))),
    )
    return request.result(found, best, finalists)


def at_level(found: Clustering, k: int) -> Clustering | None:
    """The same topics, joined or parted into `k`. None if they have no such level."""
    tree = TopicTree.of(found)
    if tree is None or k not in tree.counts:
        return None
    explanation = tr("The topics were joined or parted into as many as you asked for.")
    chosen = {name: value for name, value in found.chosen.items() if name != "k"}
    return replace(
        found,
        labels=tree.cut(k),
        verdict=None,
        judgement=None,
        explanation=explanation,
        candidates=(),
        chosen=chosen,
    )


def _topic_tree(space: Space, graph: TextGraph, request: Request) -> tuple[TopicTree, int]:
    """And the number of clusters that it has at the level of the topics that were found."""
    unanswered = non_answers_in(space)
    leaves: Ints = np.full(len(space), NOISE, np.int32)
    merges: Ints = np.empty((0, 2), np.int32)
    topics: Ints = np.empty(0, np.int32)
    if len(graph.rows):
        blocks = blocks_of(graph.space)
        found = _topics(graph, request.seed)
        parts = _leaves(graph, found, (request.k or 0) - int(unanswered.any()), request.seed)
        leaves = _placed(space, graph, found, parts)
        used = np.unique(leaves[leaves >= 0])
        topics = found[np.unique(parts, return_index=True)[1]][used]
        sums = [each[:, used] for each in group_sums(blocks, parts)]
        gram = np.asarray(sum(each.T @ each for each in sums))
        merges, leaves = (
            ward_merges(gram, np.bincount(parts)[used] * 1.0, topics),
            compacted(leaves),
        )
    leaves[unanswered] = len(topics)
    return TopicTree(leaves, merges), len(np.unique(topics)) + int(unanswered.any())


def _topics(graph: TextGraph, seed: int) -> Ints:
    """For the sample: the clearest of several groupings, with what is alike joined."""
    blocks = blocks_of(graph.space)

    def tried(setting: tuple[Sparse, float]) -> tuple[float, Ints]:
        labels = _polished(graph, leiden(*setting, seed, rounds=3), votes=False)
        clarity = _silhouette(products(blocks, group_sums(blocks, labels)), labels)
        return np.log(max(clarity, 1e-3)) - _PRICE_OF_TOPICS * np.log(labels.max() + 1) * (
            clarity > 0
        ), labels

    settings = [(links, each) for links in (graph.wide, graph.narrow) for each in _RESOLUTIONS]
    labels = max(in_parallel(tried, settings), key=lambda each: each[0])[1]
    return _polished(graph, _joined(products(blocks, group_sums(blocks, labels)), labels))


def _silhouette(totals: Floats, labels: Ints) -> float:
    """Under cosine, from each row's total cosine with the rows of each cluster."""
    sizes, rows = np.bincount(labels), np.arange(len(labels))
    if len(sizes) < 2:
        return 0.0
    within = 1 - (totals[rows, labels] - 1) / np.maximum(sizes[labels] - 1, 1)
    means = totals / sizes
    means[rows, labels] = -np.inf
    nearest = 1 - means.max(axis=1)
    values = (nearest - within) / np.maximum(np.maximum(within, nearest), 1e-9)
    return float(np.mean(values * (sizes[labels] > 1)))


def _clarity(graph: TextGraph, tree: TopicTree, k: int) -> float:
    labels, blocks = compacted(tree.cut(k)[graph.rows] + 1), blocks_of(graph.space)
    return (
        max(_silhouette(products(blocks, group_sums(blocks, labels)), labels), 0)
        if len(labels)
        else 0.0
    )


def _joined(totals: Floats, labels: Ints) -> Ints:
    """Joins the most alike topics while that raises the silhouette: modularity cuts large ones."""
    best = _silhouette(totals, labels)
    while (count := totals.shape[1]) > 2:
        gram = group_sums([totals], labels)[0]
        lengths = np.sqrt(np.maximum(gram.diagonal(), 1e-9))
        alike = np.argsort(-np.triu(gram / np.outer(lengths, lengths) + 2, 1), axis=None)
        trials = []
        for first, second in zip(*np.divmod(alike[:_PAIRS_TO_TRY], count), strict=True):
            fewer = np.delete(totals, second, axis=1)
            fewer[:, first] += totals[:, second]
            merged = compacted(np.where(labels == second, first, labels))
            trials.append((_silhouette(fewer, merged), fewer, merged))
        if (top := max(trials, key=lambda each: each[0]))[0] <= best:
            break
        best, totals, labels = top
    return labels


def _polished(graph: TextGraph, labels: Ints, votes: bool = True) -> Ints:
    """Each text goes where the topic's centre and its own neighbours together draw it most.

    Without `votes`, only the texts of topics that are too small to stand are moved.
    """
    blocks, sizes = blocks_of(graph.space), np.bincount(labels)
    fewest = min(_FEWEST_IN_TOPIC, max(len(labels) // 10, 1), sizes.max())
    labels = compacted(np.where(sizes[labels] < fewest, NOISE, labels))
    for _ in range(2 if votes else int((labels < 0).any())):
        pull = _pulls(blocks, labels)
        if votes:
            shares = graph.wide @ np.eye(pull.shape[1])[labels]
            pull += shares / np.maximum(shares.sum(axis=1, keepdims=True), 1e-9)
        labels = compacted(np.where(votes | (labels < 0), pull.argmax(axis=1), labels))
    return labels


def _pulls(blocks: Blocks, labels: Ints) -> Floats:
    """Each row's cosine with the sum of each group's other rows; 1 with a group of itself alone."""
    sums, rows = group_sums(blocks, labels), np.flatnonzero(labels >= 0)
    totals, sizes = products(blocks, sums), lengths(sums)
    own = totals[rows, labels[rows]]
    rest = sizes[labels[rows]] ** 2 - 2 * own + 1
    totals /= sizes
    totals[rows, labels[rows]] = np.where(
        rest > 1e-3, (own - 1) / np.sqrt(np.maximum(rest, 1e-3)), 1
    )
    return totals


def _leaves(graph: TextGraph, topics: Ints, fewest: int, seed: int) -> Ints:
    """The topics, divided by Leiden at a rising resolution until there are enough parts."""
    links, count = graph.narrow.copy(), int(topics.max()) + 1
    links.data *= topics[row_of_entries(links)] == topics[links.indices]
    links.eliminate_zeros()
    wanted = min(
        max(_LEAVES_PER_TOPIC * count, _FEWEST_LEAVES), _MOST_LEAVES, len(topics) // _TEXTS_PER_LEAF
    )
    _, firsts, copies = np.unique(keys_in(graph.space), return_index=True, return_inverse=True)
    leaves, resolution = topics, 1.5
    while leaves.max() + 1 < max(wanted, fewest) and resolution < len(topics):
        parts = leiden(links, resolution, seed, rounds=2)
        leaves, resolution = (
            compacted(_with_strays_joined(parts, topics)[firsts][copies]),
            resolution * 1.6,
        )
    return compacted(firsts[copies]) if leaves.max() + 1 < fewest else leaves


def _with_strays_joined(parts: Ints, topics: Ints) -> Ints:
    """Parts of one or two texts join the largest part of their topic."""
    sizes = np.bincount(parts)[parts]
    order = np.argsort(sizes, kind="stable")
    largest = np.empty(topics.max() + 1, np.int32)
    largest[topics[order]] = parts[order]
    return np.where(sizes < _FEWEST_IN_TOPIC, largest[topics], parts)


def _placed(space: Space, graph: TextGraph, topics: Ints, leaves: Ints) -> Ints:
    """Every row's leaf. Rows outside the sample take the nearest, and misfits none."""
    sample, keys = blocks_of(graph.space), keys_in(space)
    sums = group_sums(sample, leaves)
    pulls = _pulls(sample, topics)[np.arange(len(topics)), topics]
    bar = _MISFIT * np.median(pulls) if len(topics) >= 10 * _FEWEST_IN_TOPIC else -np.inf
    nearest = graph.cosines[:, :_FEWEST_IN_TOPIC].sum(axis=1)
    lonely = (pulls < _LONELY_MISFIT * bar) & (nearest < _LONELY * np.median(nearest))
    labels = np.where((pulls < bar) | lonely, NOISE, leaves)
    sampled = keys[graph.rows]  # rising
    places = np.minimum(np.searchsorted(sampled, keys), len(sampled) - 1)
    labels = labels[places]
    others = np.flatnonzero((sampled[places] != keys) & ~non_answers_in(space))
    for start in range(0, len(others), 20_000):
        rows = others[start : start + 20_000]
        cosines = products([each[rows] for each in blocks_of(space)], sums) / lengths(sums)
        labels[rows] = np.where(cosines.max(axis=1) < bar, NOISE, cosines.argmax(axis=1))
    return np.where(non_answers_in(space), NOISE, labels).astype(np.int32)


def _explained(sampled: bool, asked: bool) -> str:
    said = tr(
        "Each text was linked to those most like it. Of the groupings found in those "
        "links, these topics lie farthest apart."
    )
    if asked:
        said = tr(
            "Topics were found among the texts most like each other, and then joined or "
            "parted into as many as you asked for."
        )
    if sampled:
        sample = tr(
            "The search used a sample of {texts:,} texts; every text was then placed.",
            texts=_SAMPLE,
        )
        return paragraph(said, sample)
    return said


def _misfit_notices(count: int) -> tuple[Notice, ...]:
    text = trn(
        "{count} text fits no topic, and is set apart.",
        "{count} texts fit no topic, and are set apart.",
        count,
    )
    return (Notice(text, code="misfits"),) if count else ()
