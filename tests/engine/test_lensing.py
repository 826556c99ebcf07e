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
