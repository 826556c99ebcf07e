"""What every method in the catalog must do. Each also has tests of its own answers."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

import covey
from covey.algorithms.catalog import CATALOG
from covey.core.clustering import NOISE, UNPLACED
from covey.core.errors import Cancelled, CoveyError
from covey.core.figures import FIGURE_TITLES
from covey.core.monitor import Monitor
from covey.core.params import settings_of
from covey.kernels import using_threads
from covey.prepare.settings import Preparation
from covey.project import Project, load_project, save_project
from covey.project.checks import require_consistent
from covey.runs.assign import assign
from covey.spaces.from_array import space_of
from tests.groups import overlapping_groups
from tests.runs import dataset_of, run_of

pytestmark = pytest.mark.parametrize("method", CATALOG)


def with_k(method, k):
    """The number of clusters, for a method that takes one."""
    return {"k": k} if CATALOG[method].load().takes_k else {}


def cluster(x, method, truth, k, **settings):
    """`covey.cluster` on positive rows, which every method takes; LVQ is told `truth`."""
    if method == "lvq":
        settings["labels"] = truth
    result = covey.cluster(x, method, **with_k(method, k), **settings)
    require_consistent(result, len(x))
    return result


def counts(rows, seed=0):
    """Three groups that differ in their mix as well as their place."""
    random = np.random.default_rng(seed)
    truth = np.arange(rows) % 3
    return np.abs(random.normal(np.eye(3)[truth] * 60 + 10, 2)), truth


def test_the_answer_does_not_depend_on_the_run_or_the_threads(method):
    x, truth = overlapping_groups(1500, 3, 4)
    answers = []
    for threads in (1, 2, 4):
        with using_threads(threads):
            answers.append(cluster(x - x.min(), method, truth, 4, seed=5))
    for other in answers[1:]:
        np.testing.assert_array_equal(other.labels, answers[0].labels)
        assert other.objective == answers[0].objective


def test_plain_groups_are_found_and_the_input_is_left_alone(method):
    x, truth = counts(300)
    original = x.copy()
    labels = cluster(x, method, truth, 3).labels
    assert adjusted_rand_score(truth[labels >= 0], labels[labels >= 0]) > 0.95
    assert np.mean(labels == NOISE) < 0.15
    np.testing.assert_array_equal(x, original)


def test_duplicates_stay_together(method):
    x, truth = counts(30)
    labels = cluster(np.repeat(x, 8, axis=0), method, np.repeat(truth, 8), 3).labels
    assert (labels.reshape(30, 8) == labels[::8, None]).all()


def test_what_a_method_declares_is_true_of_its_settings(method):
    owner = CATALOG[method].load()
    settings = settings_of(owner).keys()
    assert owner.takes_k == ("k" in settings)
    assert owner.adjustable | owner.instead_of_k <= settings


def test_a_method_can_be_run_again_on_a_subsample(method):
    x, truth = counts(300)
    given = {"labels": truth} if method == "lvq" else {}
    rows = np.arange(0, 300, 2)
    again = CATALOG[method].build(given).for_subsample(rows, 3, 7)
    fit = again.run(space_of(x[rows])[0], Monitor())
    assert fit.clusters == 3 and fit.figures.keys() <= FIGURE_TITLES.keys()


def test_identical_rows_are_never_divided(method):
    x, labels = np.full((40, 2), 3.0), np.zeros(40, int)
    if method == "lvq":
        with pytest.raises(CoveyError, match="two different labels"):
            cluster(x, method, labels, 1)
    else:
        assert cluster(x, method, labels, 1).clusters <= 1


def test_one_column(method):
    truth = np.arange(200) % 2
    x = np.random.default_rng(0).normal(10 + 40 * truth)[:, None]
    if method == "multinomial":  # one kind of good has no mix to tell rows apart by
        with pytest.raises(CoveyError):
            cluster(x, method, truth, 2)
        return
    labels = cluster(x, method, truth, 2).labels
    assert adjusted_rand_score(truth[labels >= 0], labels[labels >= 0]) > 0.95


def test_two_rows(method):
    result = cluster(np.array([[9.0, 1.0], [1.0, 9.0]]), method, np.arange(2), 2)
    assert result.clusters == 2 if with_k(method, 2) else result.clusters <= 2


def test_more_clusters_than_rows_are_refused(method):
    if with_k(method, 7):
        with pytest.raises(CoveyError, match="6"):
            covey.cluster(counts(6)[0], method, k=7)
    else:
        assert cluster(counts(6)[0], method, counts(6)[1], 7).clusters <= 6


@pytest.mark.parametrize("reports", [1, 2])
def test_stop_ends_the_run(method, reports):
    heard = []

    def hear(*report):
        heard.append(report)
        if len(heard) == reports:
            monitor.cancel()

    monitor = Monitor(on_progress=hear, on_snapshot=hear)
    x, truth = counts(600)
    with pytest.raises(Cancelled):
        cluster(x, method, truth, 3, monitor=monitor)


def test_a_mixed_table_is_clustered_saved_and_extended(method, tmp_path):
    def table(rows, seed):
        x, truth = counts(rows, seed)
        known = np.array(["p", "q", "r"])[truth]
        return dataset_of(a=x[:, 0], b=x[:, 1], c=x[:, 2], shop=known, label=known), truth

    (old, old_truth), (new, new_truth) = table(300, 0), table(60, 1)
    preparation = Preparation().with_columns("shop", role="use")
    run = run_of(old, method, preparation, **with_k(method, 3))
    assert "shop" in run.prepared.columns and UNPLACED not in run.labels
    save_project(tmp_path / "a.covey", Project(old, preparation, [run]), Monitor())
    reopened = load_project(tmp_path / "a.covey", Monitor()).run
    np.testing.assert_array_equal(reopened.labels, run.labels)
    np.testing.assert_array_equal(assign(reopened, old, Monitor()).labels, run.labels)
    placed = assign(reopened, new, Monitor()).labels
    expected = np.array([np.median(run.labels[old_truth == each]) for each in range(3)])[new_truth]
    assert (placed == expected)[placed >= 0].all() and np.mean(placed >= 0) > 0.8
