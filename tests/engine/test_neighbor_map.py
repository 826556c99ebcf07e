import numpy as np
import pytest
from sklearn.datasets import load_digits
from sklearn.manifold import trustworthiness

from covey.core.errors import Cancelled
from covey.core.monitor import Monitor
from covey.kernels import using_threads
from covey.neighbors.descent import approximate_neighbors
from covey.neighbors.nearest import nearest_neighbors
from covey.plots.umap import neighbor_map
from covey.spaces.dense import DenseSpace


def test_approximate_neighbours_are_nearly_all_the_true_ones():
    points = load_digits().data
    found, distances = approximate_neighbors(points, 15, Monitor())
    exact = nearest_neighbors(DenseSpace(points), 15, Monitor())[1]
    np.testing.assert_allclose(
        distances, np.linalg.norm(points[:, None] - points[found], axis=2), rtol=1e-4
    )
    assert np.mean(distances <= exact[:, -1:] * (1 + 1e-5)) > 0.98


def test_repeated_rows_each_get_different_neighbours_and_never_themselves():
    points = np.repeat(np.eye(3), 200, axis=0)
    found, distances = approximate_neighbors(points, 10, Monitor())
    assert all(len({row, *line}) == 11 for row, line in enumerate(found.tolist()))
    assert distances.max() == 0


def test_the_map_keeps_neighbours_together():
    points = load_digits().data
    assert (
        trustworthiness(points, neighbor_map(DenseSpace(points), Monitor()), n_neighbors=15) > 0.98
    )


def test_the_map_is_the_same_on_any_number_of_threads():
    space = DenseSpace(np.random.default_rng(0).normal(size=(4200, 3)))
    with using_threads(1):
        alone = neighbor_map(space, Monitor())
    with using_threads(3):
        assert np.array_equal(neighbor_map(space, Monitor()), alone)


@pytest.mark.parametrize("points", [np.ones((40, 3)), np.eye(3), np.repeat(np.eye(2), 30, axis=0)])
def test_few_or_equal_rows_still_get_places(points):
    assert np.isfinite(neighbor_map(DenseSpace(points), Monitor())).all()


def test_it_is_seen_settling_and_can_be_stopped():
    monitor, seen = Monitor(), []

    def watch(points):
        seen.append(points.copy())
        if len(seen) == 3:
            monitor.cancel()

    with pytest.raises(Cancelled):
        neighbor_map(DenseSpace(np.random.default_rng(0).normal(size=(200, 5))), monitor, watch)
    assert len(seen) == 3
    assert not np.allclose(seen[0], seen[2])
