import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import squareform

from covey.core.monitor import Monitor
from covey.kernels import using_threads
from covey.neighbors.kdtree import LEAF, build_tree
from covey.neighbors.nearest import kth_distances, nearest_among, nearest_neighbors
from covey.neighbors.spanning import mutual_tree, spanning_tree
from covey.spaces.dense import DenseSpace
from covey.spaces.from_array import space_of
from tests.groups import overlapping_groups

random = np.random.default_rng(0)
SPACES = {
    "plain": (overlapping_groups(700, 3, 5)[0], "euclidean"),
    "apart": (overlapping_groups(600, 5, 9, spread=40)[0], "euclidean"),
    "wide": (overlapping_groups(500, 70, 6)[0], "euclidean"),
    "very wide": (overlapping_groups(150, 1100, 3)[0], "euclidean"),
    "one column": (random.normal(size=(300, 1)), "euclidean"),
    "repeats": (random.integers(4, size=(600, 2)), "euclidean"),
    "all equal": (np.ones((100, 2)), "euclidean"),
    "two rows": (np.eye(2), "euclidean"),
    "manhattan": (random.integers(30, size=(400, 3)), "manhattan"),
    "chebyshev": (random.normal(size=(400, 3)), "chebyshev"),
    "cosine": (random.normal(size=(400, 3)), "cosine"),
    "globe": (random.uniform(-80, 80, size=(300, 2)), "great-circle"),
    "hamming": (random.integers(2, size=(500, 4)), "hamming"),
    "gower": (random.normal(size=(300, 4)), "gower"),
}


@pytest.fixture(params=SPACES)
def space(request):
    return space_of(*SPACES[request.param])[0]


@pytest.mark.parametrize("rows", [1, 16, 17, 1000, 140_000])
def test_a_tree_holds_every_point_inside_its_boxes(rows):
    points = np.random.default_rng(rows).normal(size=(rows, 2)).round(2)
    tree = build_tree(points)
    assert np.array_equal(np.sort(tree.rows), np.arange(rows))
    assert np.array_equal(tree.blocks.transpose(0, 2, 1).reshape(-1, 2)[:rows], points[tree.rows])
    for node in range(min(len(tree.start), 200)):
        held = points[tree.rows[tree.start[node] : tree.stop[node]]]
        assert np.array_equal([tree.lower[node], tree.upper[node]], [held.min(0), held.max(0)])
        if right := tree.right[node]:
            axis = tree.axis[node]
            assert tree.upper[node + 1, axis] <= tree.split[node] <= tree.lower[right, axis]
        else:
            assert len(held) <= LEAF


@pytest.mark.parametrize("count", [1, 7, 40])
def test_neighbours_are_those_of_brute_force_with_ties_by_row(space, count):
    matrix = space.matrix()
    np.fill_diagonal(matrix, np.inf)
    expected = np.argsort(matrix, axis=1, kind="stable")[:, : min(count, len(space) - 1)]
    rows, distances = nearest_neighbors(space, count, Monitor())
    assert np.array_equal(rows, expected)
    assert np.allclose(distances, np.take_along_axis(matrix, expected, 1))
    some = np.arange(len(space))[::-7]
    assert np.array_equal(nearest_neighbors(space, count, Monitor(), some)[0], expected[some])


def test_nearest_among_indexes_the_candidates(space):
    rows, candidates = np.arange(len(space))[::2], np.arange(len(space))[::-3]
    block = space.distances(rows, candidates)
    found, distances = nearest_among(space, rows, candidates, 3, Monitor())
    assert np.array_equal(found, np.argsort(block, axis=1, kind="stable")[:, :3])
    assert np.allclose(distances, np.sort(block, axis=1)[:, :3])


@pytest.mark.parametrize("min_samples", [1, 2, 5, 50])
def test_the_spanning_tree_has_the_heights_of_single_linkage(space, min_samples):
    min_samples = min(min_samples, len(space))
    matrix = space.matrix()
    core = np.sort(matrix, axis=1)[:, min_samples - 1]
    mutual = np.maximum(matrix, np.maximum.outer(core, core))
    heights = linkage(squareform(mutual, checks=False), "single")[:, 2]
    found = mutual_tree(space, min_samples, Monitor(), min_samples)
    assert np.allclose(found.core_distances, core)
    assert np.allclose(kth_distances(space, min_samples, Monitor()), core)
    assert np.allclose(found.distances, np.sort(matrix, axis=1)[:, :min_samples])
    assert np.allclose(found.distances, np.take_along_axis(matrix, found.neighbors, 1))
    assert np.allclose(found.lengths, heights)
    assert np.allclose(found.lengths, mutual[tuple(found.pairs.T)])
    graph = coo_array((np.ones(len(heights)), found.pairs.T), shape=matrix.shape)
    assert connected_components(graph)[0] == 1


def test_the_spanning_tree_of_many_repeats_is_the_same_on_any_number_of_threads():
    space = DenseSpace(np.random.default_rng(1).integers(6, size=(60_000, 2)).astype(float))
    trees = []
    for threads in (1, 4):
        with using_threads(threads):
            trees.append(spanning_tree(space, Monitor()))
    assert np.array_equal(trees[0][0], trees[1][0])
    assert trees[0][1].sum() == 35
