"""Every account of a run follows the preparation that Find groups chose."""

from dataclasses import replace

import numpy as np

from covey.core.lens import Lens
from covey.core.monitor import Monitor
from covey.plots.heat_map import heat_values
from covey.runs.lensing import through
from tests.runs import dataset_of, run_of


def test_the_heat_map_shows_the_values_that_were_clustered():
    x = np.random.default_rng(0).normal(size=(60, 3))
    run = run_of(dataset_of(a=x[:, 0], b=x[:, 1], c=x[:, 2]), "kmeans")
    lens = Lens("spreads", np.arange(3), np.zeros(3), np.zeros(3), np.array([1.0, 5.0, 0.2]))
    run = replace(run, prepared=through(run.prepared, lens))
    shown = heat_values(run, "clustered", Monitor()).values
    np.testing.assert_allclose(shown, run.prepared.space.vectors(), rtol=1e-6)
    assert shown[:, 1].std() > 10 * shown[:, 2].std()


def test_amounts_compete_without_the_logarithm_that_covey_chose():
    random = np.random.default_rng(0)
    spend = random.lognormal(3, 1, 400)
    dataset = dataset_of(spend=spend, age=random.normal(40, 9, 400))
    run = run_of(dataset, "auto", lens="unlogged", k=2)
    assert run.prepared.plain.plan[0].log
    seen = run.prepared.space.vectors()
    assert np.corrcoef(seen[:, 0], spend)[0, 1] > 0.999
    np.testing.assert_allclose(run.prepared.in_file_units["spend"](seen), spend, rtol=1e-6)
