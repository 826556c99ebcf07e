"""Cutting, ordering, scoring and writing a finished tree."""

import itertools

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform

import covey
from covey.core.errors import CoveyError
from covey.spaces.dense import DenseSpace
from covey.trees.cophenetic import cophenetic_correlation
from covey.trees.cuts import clusters_at, cut, height_for, suggested_k
from covey.trees.newick import newick
from covey.trees.order import MOST_ROWS_TO_ORDER, leaf_order, optimal_order
from tests.groups import overlapping_groups, same_grouping

ROWS, _ = overlapping_groups(300, 3, 4)
TREE = hierarchy.linkage(ROWS, "average")


@pytest.mark.parametrize("k", [1, 2, 7, 299, 300])
def test_cuts_agree_with_scipy_and_with_their_heights(k):
    labels = cut(TREE, k)
    assert same_grouping(labels, hierarchy.fcluster(TREE, k, "maxclust"))
    assert set(labels) == set(range(k))
    assert clusters_at(TREE, height_for(TREE, k)) == k


def test_the_suggested_cut_looks_past_stray_rows():
    groups = np.random.default_rng(0).normal(size=(300, 3)) + np.repeat(np.eye(3), 100, axis=0) * 20
    linkage = hierarchy.linkage(np.vstack([groups, [900, 0, 0]]), "average")
    assert sorted(np.bincount(cut(linkage, suggested_k(linkage)))) == [1, 100, 100, 100]


def test_leaf_order_agrees_with_scipy():
    np.testing.assert_array_equal(leaf_order(TREE), hierarchy.leaves_list(TREE))


def every_order(node):
    if node.is_leaf():
        return [[node.id]]
    halves = itertools.product(every_order(node.left), every_order(node.right))
    return [order for left, right in halves for order in (left + right, right + left)]


@pytest.mark.parametrize("count", [2, 3, 5, 8, 11])
@pytest.mark.parametrize("seed", range(4))
def test_optimal_order_is_the_shortest_that_the_tree_allows(count, seed):
    rows = np.random.default_rng(seed).normal(size=(count, 3))
    linkage, distances = hierarchy.linkage(rows, "average"), squareform(pdist(rows))
    orders = np.array(every_order(hierarchy.to_tree(linkage)))
    ordered = optimal_order(linkage, DenseSpace(rows))
    found = leaf_order(ordered)
    shortest = distances[orders[:, :-1], orders[:, 1:]].sum(axis=1).min()
    assert distances[found[:-1], found[1:]].sum() == pytest.approx(shortest)
    np.testing.assert_array_equal(hierarchy.cophenet(ordered), hierarchy.cophenet(linkage))


def test_optimal_order_refuses_a_large_tree():
    rows = np.arange(MOST_ROWS_TO_ORDER + 1.0)[:, None]
    with pytest.raises(CoveyError, match="up to 2,000 rows"):
        optimal_order(covey.cluster(rows, "agnes").linkage, DenseSpace(rows))


@pytest.mark.parametrize("name", ["single", "ward", "centroid"])
def test_cophenetic_correlation_agrees_with_scipy(name):
    linkage = hierarchy.linkage(ROWS, name)
    expected = hierarchy.cophenet(linkage, pdist(ROWS))[0]
    assert cophenetic_correlation(linkage, DenseSpace(ROWS)).value == pytest.approx(expected)
    figures = covey.cluster(ROWS, "agnes", linkage=name).figures
    assert figures["Cophenetic correlation"] == pytest.approx(expected)


def test_a_sampled_correlation_is_close_and_says_so():
    sampled = cophenetic_correlation(TREE, DenseSpace(ROWS), most_rows=250)
    assert sampled.value == pytest.approx(hierarchy.cophenet(TREE, pdist(ROWS))[0], abs=0.02)
    assert "sample of 250 rows" in sampled.caption


def test_equal_distances_have_no_correlation():
    linkage = hierarchy.linkage(np.eye(7), "complete")
    assert cophenetic_correlation(linkage, DenseSpace(np.eye(7))).value is None


def test_newick_quotes_names_and_gives_branch_lengths():
    linkage = hierarchy.linkage([2, 6, 10, 5, 9, 4], "average")
    text = newick(linkage, ["A", "O'Hara", "c (x):1,", "two\nlines"])
    assert text == "(('A':2,'O''Hara':2):5.5,('c (x):1,':4,'two lines':4):3.5);\n"


def test_a_very_deep_tree_needs_no_recursion():
    rows = np.arange(1.0, 20_001) ** 2
    result = covey.cluster(rows, "agnes", linkage="single", k=2)
    assert result.linkage[:, 3].tolist() == list(range(2, 20_001))
    assert result.linkage[-1, 2] == 39_999
    assert same_grouping(result.labels, rows == rows[-1])
    assert sorted(leaf_order(result.linkage)) == list(range(20_000))
    assert newick(result.linkage, [str(row) for row in range(20_000)]).count("(") == 19_999
