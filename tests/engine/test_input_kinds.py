"""What every kind of input must do."""

from dataclasses import replace
from typing import get_args

import numpy as np
import pytest

from covey.core.errors import CoveyError
from covey.core.monitor import Monitor
from covey.data.kinds import KINDS
from covey.data.options import Kind
from covey.inputs.kind import kind_named, kind_of
from covey.plots.laying_out import lay_out
from covey.plots.layouts import usual_layout
from covey.prepare.settings import Preparation
from covey.profiles.profiles import profile
from covey.project import Project, load_project, save_project
from tests.runs import opened, run_of, sample

EXAMPLES = {
    "table": b"a,b\n1.5,2\n1.25,3\n1.5,2.5\n9,8.5\n8.5,9\n9.25,8\n",
    "text": sample("Guest comments"),
    "items": sample("Purchases"),
    "edges": sample("Karate club"),
    "distances": sample("Cities"),
    "similarities": b",a,b,c,d\na,1,.9,.1,.2\nb,.9,1,.2,.1\nc,.1,.2,1,.8\nd,.2,.1,.8,1\n",
    "image": sample("Coffee"),
}


@pytest.mark.parametrize("name", KINDS)
def test_each_kind_is_recognised_sized_laid_out_described_and_kept(name, tmp_path):
    dataset, kind = opened(EXAMPLES[name]), kind_named(name)
    assert dataset.kind == opened(EXAMPLES[name], kind=name).kind == name
    assert name in get_args(Kind)
    assert any(map(str.isdigit, kind.size(dataset))) and "1,200" in kind.count(1200)
    assert kind.settings is None or hasattr(Preparation(), kind.settings)
    run = run_of(dataset, "kmeans", k=2)
    assert run.kind is kind and len(run.labels) == len(dataset)
    layout = lay_out(run.prepared, usual_layout(dataset, run.prepared), Monitor())
    assert len(layout.x) == len(run.prepared.rows)
    assert len({each.name for each in profile(run, Monitor()).clusters}) == 2
    save_project(tmp_path / "a.covey", Project(dataset, Preparation(), [run]), Monitor())
    reopened = load_project(tmp_path / "a.covey", Monitor()).run
    np.testing.assert_array_equal(reopened.labels, run.labels)
    assert reopened.dataset.table.names == dataset.table.names


def test_an_unknown_kind_is_refused_by_name():
    with pytest.raises(CoveyError, match="sound"):
        kind_of(replace(opened(EXAMPLES["table"]), kind="sound"))
    with pytest.raises(CoveyError, match="sound"):
        opened(EXAMPLES["table"], kind="sound")
