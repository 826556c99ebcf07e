"""What the user has done to clusters outlasts the next run, and rows can be moved by hand."""

import numpy as np
import pytest

from covey.core.palette import color_of
from covey.runs.edits import moved
from covey_desktop.support.samples import SAMPLES


def color_of_row(user, row):
    return color_of(user.session.run.labels[row], user.session.run.colors)


def test_names_and_merges_outlast_a_rerun_another_k_and_a_label(user):
    user.open()
    user.click_line("columns", 3, x=14)
    user.run(k=3)
    user.session.rename(0, "Young")
    user.workspace.regrouper._merge([1, 2])
    user.wait()
    user.session.rename(user.session.run.labels[-1], "Older")
    names = user.lines("clusters")
    for _ in range(2):  # the tag on, and off
        unlabelled = user.session.run.prepared.space.known is None
        user.click_line("columns", 4, x=-12)
        user.press("run-again")
        assert (user.session.run.prepared.space.known is None) != unlabelled
        assert [line.title for line in user.lines("clusters")] == [line.title for line in names]
    user.run(k=9)
    user.run(k=3)
    assert user.sizes == [30, 30]
    assert {line.title for line in user.lines("clusters")} == {"Young", "Older"}


def test_a_suggested_name_is_not_carried_over_from_a_reopened_project(worked):
    project = worked.export("save", "work.covey")
    worked.give("close")
    worked.open(project)
    worked.run("kmedoids", k=3)
    assert list(worked.session.entry.run.names.values()) == ["Young"]


def test_matching_clusters_keep_their_colours_between_runs_and_cuts(user):
    user.open()
    user.click_line("columns", 3, x=14)
    user.run("agnes", k=3)
    user.session.rename(0, "Young")
    before = [color_of_row(user, row) for row in (35, 55)]
    for k in (12, 3):
        user.session.adjust(k=k)
        user.wait()
    assert user.session.run.name_of(0) == "Young"
    user.session.select(range(25))
    user.press("leave-out")
    assert user.sizes == [20, 10, 5]
    assert [color_of_row(user, row) for row in (35, 55)] == before


def test_selected_rows_move_to_another_cluster_or_a_new_one_with_undo(user):
    user.open()
    user.click_line("columns", 3, x=14)
    user.run(k=3)
    for rows, line, sizes in (([0, 1], 1, [28, 22, 10]), ([2, 3, 4], 3, [25, 22, 10, 3])):
        user.session.select(rows)
        user.press("move-rows")
        user.click_line("move-clusters", line)
        assert user.sizes == sizes
    assert len(user.session.history) == 2
    for sizes in ([28, 22, 10], [30, 20, 10]):
        user.give("undo")
        assert user.sizes == sizes


def test_after_texts_are_moved_others_like_them_are_offered(user):
    user.open(next(each.path for each in SAMPLES if each.file_name == "comments.csv"))
    user.run(k=2)
    texts = np.array(user.session.dataset.table.column("comment").texts(range(240)))
    breakfasts = np.flatnonzero(
        [any(word in each.lower() for word in ("breakfast", "buffet")) for each in texts]
    )
    user.session.select(breakfasts[:4])
    user.give("move-rows")
    user.click_line("move-clusters", 2)
    user.press("banner-remedy")
    offered = user.workspace.views.current.table.rows.order
    assert len(offered) > 5
    assert set(offered) <= set(breakfasts[4:])


@pytest.mark.parametrize("method", ["denclue", "hdbscan", "optics", "som", "agnes", "spectral"])
def test_every_view_of_an_edited_run_is_drawn(user, method):
    user.open()
    user.run(method)
    user.session.derive(lambda run, _: moved(run, [0, 1], None), "moved")
    user.wait()
    views = user.workspace.views
    for name in views.names():
        view = views.show_view(name)
        user.wait()
        assert view.ready, name
