"""Moving between broad themes and fine topics, with no new run."""

from dataclasses import replace

from covey.auto.topic_tree import TopicTree
from covey.auto.topics import at_level
from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.runs.carrying import carried_over
from covey.runs.recipe import Run, numbered_run


def topic_counts(run: Run) -> range:
    """The numbers of clusters that the run's topics nest into; empty if it has no such topics."""
    tree = TopicTree.of(run.unedited or run.clustering)
    return range(max(tree.counts[0], 2), tree.counts[-1] + 1) if tree else range(0)


def with_topic_count(run: Run, k: int) -> Run:
    """What Find groups would give for `k`. Topics that last keep their names and colours."""
    if (clustering := at_level(run.unedited or run.clustering, k)) is None:
        raise CoveyError(tr("These topics cannot be made into {count}.", count=k))
    recipe = replace(run.recipe, algorithm=run.recipe.algorithm.with_k(k))
    return carried_over(run, numbered_run(run.dataset, recipe, run.prepared, clustering))
