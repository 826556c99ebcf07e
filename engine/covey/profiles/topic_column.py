"""Named topics for the step that makes a column of them."""

from dataclasses import replace

import numpy as np
import polars as pl

from covey.auto.method import Auto
from covey.core.clustering import NOISE
from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.core.sampling import sample_clusters
from covey.data.dataset import Dataset
from covey.data.steps.topics import Topics
from covey.data.table import Column, Table
from covey.inputs.counts import numbered
from covey.inputs.pipeline import prepare
from covey.neighbors.voting import voted_labels
from covey.prepare.settings import Preparation
from covey.profiles.profiles import suggested_names
from covey.runs.recipe import Recipe, Run, run_recipe

_VOTERS = 4000
_TEXT_ALONE = Preparation().with_columns("text", role="use", type="text")


def topics_of(texts: Column, count: int | None, monitor: Monitor) -> pl.Series:
    """The name of each text's topic."""
    if texts.numbers is not None:
        raise CoveyError(tr("{column} holds no text to find topics in.", column=texts.name))
    run = run_recipe(
        _dataset(texts.series(), texts.name), Recipe(Auto(count), _TEXT_ALONE), monitor
    )
    return _row_names(replace(run, names=suggested_names(run, monitor)))


def step_from(run: Run) -> Topics:
    """The step that adds a run's topics, as they are named and edited now, to its table."""
    texts = run.dataset.described.column(run.prepared.columns[0])
    return Topics(texts.name).knowing(texts, _row_names(run))


def placed_among(
    cells: pl.Series, old: pl.Series, topics: pl.Series, monitor: Monitor
) -> pl.Series:
    """A text that was seen before keeps its topic; any other goes by its neighbours."""
    known = pl.DataFrame({"text": old, "topic": topics}).drop_nulls()
    known = known.unique("text", keep="first", maintain_order=True)
    found = cells.replace_strict(
        known["text"], known["topic"], default=None, return_dtype=pl.String
    )
    new = np.flatnonzero((cells.is_not_null() & ~cells.is_in(old.implode())).to_numpy())
    if not len(new):
        return found
    labels, names = numbered(known["topic"])
    voters = sample_clusters(labels, _VOTERS)
    prepared = prepare(
        _dataset(known["text"].gather(voters), "text"), _TEXT_ALONE, None, monitor.part(0, 0.5)
    )
    assert prepared.extend is not None
    space, usable = prepared.extend(_dataset(cells.gather(new), "text"), monitor.part(0.5, 1))
    return found.scatter(
        new[usable], names.gather(voted_labels(space, labels[voters][prepared.rows]))
    )


def _dataset(cells: pl.Series, name: str) -> Dataset:
    return Dataset(
        name, "text", Table((Column("text", "text", cells, cells.is_null().to_numpy()),))
    )


def _row_names(run: Run) -> pl.Series:
    names = [*map(run.name_of, range(run.clustering.clusters)), None, run.name_of(NOISE)]
    return pl.Series(names, dtype=pl.String).gather(run.labels)
