"""Preparations that compete in Find groups, and all that must follow the winner."""

import numpy as np
import pytest

import covey
from covey.core.monitor import Monitor
from covey.prepare.settings import Preparation
from covey.project import Project, load_project, save_project
from covey.quality.assessment import assess
from covey.quality.choosing import choose_k
from covey.quality.solutions import solutions
from covey.runs.assign import assign
from covey.scores.agreement import adjusted_rand
from tests.groups import same_grouping
from tests.planted import planted
from tests.real_tables import table_of
from tests.runs import dataset_of, run_of
from tests.structureless import WORDS, structureless

TRUTH = np.arange(300) % 3


def categories_beside_noise(seed):
    """With so many numbers, the categories are left to describe."""
    random = np.random.default_rng(seed)
    answers = np.where(random.random((5, 300)) < 0.68, TRUTH, random.integers(3, size=(5, 300)))
    return [*random.normal(size=(8, 300)), *WORDS[answers]]


def one_column_in_noise(seed):
    x = np.random.default_rng(seed).normal(size=(16, 300))
    x[0] += 8 * TRUTH
    return list(x * np.geomspace(1, 1e4, 16)[:, None])


@pytest.mark.parametrize("make", [categories_beside_noise, one_column_in_noise])
def test_new_rows_and_saved_projects_follow_the_winning_preparation(make, tmp_path):
    run = run_of(table_of(make(0)), "auto")
    assert run.clustering.lens is not None
    assert assess(run, Monitor()).score("silhouette").value > 0.15  # near 0 over all columns
    new = table_of(make(1))
    labels = assign(run, new, Monitor()).labels
    assert adjusted_rand(np.append(run.labels, labels), np.tile(TRUTH, 2)) > 0.8
    save_project(tmp_path / "a.covey", Project(run.dataset, Preparation(), [run], 0), Monitor())
    [again] = load_project(tmp_path / "a.covey", Monitor()).runs
    assert again.clustering.judgement == run.clustering.judgement
    assert again.prepared.description == run.prepared.description
    np.testing.assert_array_equal(assign(again, new, Monitor()).labels, labels)


def test_columns_ticked_by_hand_are_never_set_aside():
    dataset = table_of(one_column_in_noise(0))
    run = run_of(dataset, "auto", Preparation().with_columns(*dataset.table.names, role="use"))
    assert run.prepared.space.vectors().shape[1] == 16


def test_the_chart_and_the_solutions_agree_with_the_choice():
    run = run_of(table_of(one_column_in_noise(0)), "auto")
    assert choose_k(run, Monitor()).curves[0].suggested == run.clustering.clusters == 3
    found = solutions(run, Monitor())
    assert [each.run.clustering.clusters for each in found] == list(range(2, 9))
    again = run_of(run.dataset, "auto", k=4)
    np.testing.assert_array_equal(found[2].run.labels, again.labels)


@pytest.mark.parametrize(
    "columns",
    [
        structureless("three-factor ratings", 1),
        structureless("numbers and categories", 1),
        structureless("missing ratings", 1),
        planted("mixed", 1, (2, 3))[0],
        list(np.random.default_rng(0).random((5, 4000))),
    ],
)
def test_the_order_of_rows_and_columns_changes_nothing(columns):
    order = np.random.default_rng(0).permutation(len(columns[0]))
    named = {f"q{place}": np.where(e == e, e, None) for place, e in enumerate(columns)}
    first = run_of(dataset_of(**named), "auto")
    second = run_of(dataset_of(**{name: named[name][order] for name in reversed(named)}), "auto")
    assert same_grouping(first.labels[order], second.labels)


def test_an_arrays_informative_column_is_not_shrunk():
    x = np.random.default_rng(0).normal(size=(300, 21))
    x[:, 0] += 40 * (TRUTH > 0)
    assert same_grouping(covey.cluster(x).labels, TRUTH > 0)


@pytest.mark.parametrize(("columns", "groups"), [(2, 1), (8, 3)])
def test_a_small_far_group_is_found_among_very_many_rows(columns, groups):
    truth = np.where(np.arange(200_600) < 600, groups, np.arange(200_600) % groups)
    x = np.random.default_rng(0).normal(size=(len(truth), columns))
    x[:, 0] += np.where(truth == groups, 0, 12 * truth)
    x[:600, 1] += 30
    assert same_grouping(covey.cluster(x).labels, truth)


def test_a_hundred_and_twenty_groups():
    columns, truth = planted("120 groups", 1000)
    assert adjusted_rand(run_of(table_of(columns), "auto").labels, truth) > 0.97


def test_a_long_search_shows_its_best_so_far():
    truth, shown = np.arange(2500) % 3, []
    x = np.random.default_rng(0).normal(size=(2500, 3)) + 10 * np.eye(3)[truth]
    covey.cluster(x, monitor=Monitor(on_snapshot=shown.append))
    assert len(shown) > 1
    assert same_grouping(shown[0].labels, truth)
