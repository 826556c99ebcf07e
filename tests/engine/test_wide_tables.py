"""The short cuts for thousands of columns give what the usual ways do."""

import numpy as np
import polars as pl
import pytest
from scipy.spatial.distance import cdist

from covey.core.monitor import Monitor
from covey.data import wide_lines, writing
from covey.data.cells import Cells
from covey.data.table import Column, Table
from covey.profiles import screening
from covey.profiles.profiles import suggested_names
from covey.project import Project, load_project, save_project
from covey.spaces.dense import DenseSpace
from tests.runs import dataset_of, run_of

CELLS = (
    "0", "-0.0", "12.50", "-0,007", "999999999999999", "0.0000000000001", "1e5", "NA", None, "007",
    'say "a,b"', "=1+1", "two\nlines", "a\tb", "企鹅",
)  # fmt: skip


@pytest.mark.parametrize("suffix", [".csv", ".tsv"])
def test_wide_rows_are_written_byte_for_byte_as_narrow_ones(suffix, tmp_path, monkeypatch):
    random, none = np.random.default_rng(0), np.zeros(40, bool)
    texts = [pl.Series(CELLS)[random.integers(0, len(CELLS), 40)] for _ in range(8)]
    columns = [Column(f"=a,{n}", "text", Cells.of_texts(t), none) for n, t in enumerate(texts)]
    columns += [Column("b", "text", texts[0], none), Column.of_numbers("c", random.normal(size=40))]
    table, added = Table(tuple(columns)), {"cluster": np.arange(40)}
    writing.write_rows(tmp_path / f"a{suffix}", table, added, None, Monitor())
    monkeypatch.setattr(writing, "_MANY_COLUMNS", 0)
    monkeypatch.setattr(wide_lines, "_CELLS_AT_A_TIME", 150)
    writing.write_rows(tmp_path / f"b{suffix}", table, added, None, Monitor())
    assert (tmp_path / f"a{suffix}").read_bytes() == (tmp_path / f"b{suffix}").read_bytes()


def test_a_wide_run_is_named_alike_when_screened_and_survives_saving(tmp_path, monkeypatch):
    x = np.random.default_rng(0).normal(size=(150, 60))
    x[:12, :20] += np.linspace(5, 9, 12)[:, None]
    run = run_of(dataset_of(**{f"g{n}x": line.round(3) for n, line in enumerate(x)}), k=2)
    names = suggested_names(run)
    monkeypatch.setattr(screening, "_MOST_COLUMNS", 0)
    monkeypatch.setattr(screening, "_KEPT", 20)
    assert suggested_names(run) == names
    save_project(
        tmp_path / "a.covey", Project(run.dataset, run.recipe.preparation, [run]), Monitor()
    )
    found = load_project(tmp_path / "a.covey", Monitor()).run.prepared
    assert [each.choice for each in found.plan] == [each.choice for each in run.prepared.plan]
    np.testing.assert_array_equal(found.space.vectors(), run.prepared.space.vectors())


@pytest.mark.parametrize("metric", ["euclidean", "correlation"])
def test_distances_between_very_wide_rows_agree_with_scipy(metric):
    x = np.random.default_rng(0).normal(1000, 1, size=(30, 9000))
    x[1], x[2] = x[0], x[0] + np.linspace(0, 1e-3, 9000)
    rows, space = np.array([7, 2, 1, 0]), DenseSpace(x, metric)
    np.testing.assert_allclose(space.matrix(), cdist(x, x, metric), rtol=1e-9, atol=1e-13)
    np.testing.assert_array_equal(space.take(rows).matrix(), space.matrix()[np.ix_(rows, rows)])
    assert space.distances_from(0)[1] == 0
