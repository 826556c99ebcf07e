import io
import json
import random
import zipfile
from dataclasses import fields, is_dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from covey.core.errors import CoveyError
from covey.core.monitor import Monitor
from covey.data.steps import Filter, Group, applied
from covey.prepare import roles
from covey.prepare.settings import Preparation
from covey.project import Project, load_project, save_project
from covey.runs.assign import assign
from covey.runs.edits import merged
from covey_desktop.support.samples import SAMPLES
from tests.runs import opened, run_of, sample
from tests.saved_examples import EXAMPLES, example, later_files, placed_later

SAVED = Path(__file__).parent / "saved"
MADE_AFRESH = {"path", "reopened", "numbering", "space", "extend", "in_file_units"}


def reopened(project, folder):
    save_project(folder / "a.covey", project, Monitor())
    return load_project(folder / "a.covey", Monitor())


def assert_same_run(found, expected):
    assert (found.recipe, found.names, found.edits) == (
        expected.recipe,
        expected.names,
        expected.edits,
    )
    assert found.notices == expected.notices
    assert found.prepared.columns == expected.prepared.columns
    np.testing.assert_array_equal(found.labels, expected.labels)
    np.testing.assert_array_equal(found.prepared.space.vectors(), expected.prepared.space.vectors())
    for name in type(found.clustering).__dataclass_fields__.keys() - {"candidates", "restart"}:
        np.testing.assert_equal(getattr(found.clustering, name), getattr(expected.clustering, name))
    assert list(map(vars, found.clustering.candidates)) == list(
        map(vars, expected.clustering.candidates)
    )


@pytest.fixture
def saved(tmp_path):
    dataset = opened(sample("Iris"))
    project = Project(dataset, Preparation(), [run_of(dataset, "agnes", k=3)])
    save_project(tmp_path / "iris.covey", project, Monitor())
    return tmp_path / "iris.covey"


def rewrite(path, change):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(members["project.json"])
    change(manifest, members)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in (members | {"project.json": json.dumps(manifest)}).items():
            archive.writestr(name, content)


def test_everything_comes_back_without_the_original_file(tmp_path):
    source = tmp_path / "penguins.csv"
    source.write_bytes(sample("Penguins").read_bytes())
    dataset = opened(source)
    chosen = Preparation(filters=(Filter("year", ">", "2007"),), left_out=(60,), scale="robust")
    chosen = chosen.with_columns("sex", role="use", weight=0.5)
    runs = [
        replace(run_of(dataset, "gmm", chosen, k=3), names={1: "<b>=1+1 企鹅"}),
        merged(run_of(dataset, "kmeans", k=4), [0, 2]),
        run_of(dataset, "hdbscan"),
        run_of(dataset, "auto"),
        run_of(applied(dataset, Group("island"), Monitor()), "agnes", k=2),
    ]
    source.unlink()
    found = reopened(Project(dataset, chosen, runs, 1, ["", "merged"], {"view": "map"}), tmp_path)
    assert (found.preparation, found.current, found.window) == (chosen, 1, {"view": "map"})
    assert found.notes[:3] == ["", "merged", ""]
    assert found.dataset is found.runs[0].dataset and found.dataset.sources == dataset.sources
    for ours, theirs in zip(found.dataset.table.columns, dataset.table.columns, strict=True):
        assert (ours.type, ours.series().to_list()) == (theirs.type, theirs.series().to_list())
    for pair in zip(found.runs, runs, strict=True):
        assert_same_run(*pair)
    assert str(tmp_path).encode() not in zipfile.ZipFile(tmp_path / "a.covey").read("project.json")


def assert_same(found, expected, where):
    """Field by field, so that a field added anywhere is checked too."""
    if is_dataclass(expected):
        assert type(found) is type(expected), where
        for name in {each.name for each in fields(expected)} - MADE_AFRESH:
            assert_same(getattr(found, name), getattr(expected, name), f"{where}.{name}")
    elif isinstance(expected, dict):
        assert list(found) == list(expected), where
        assert_same(list(found.values()), list(expected.values()), where)
    elif isinstance(expected, list | tuple):
        assert len(found) == len(expected), where
        for at, pair in enumerate(zip(found, expected, strict=True)):
            assert_same(*pair, f"{where}[{at}]")
    elif isinstance(expected, pl.Series):
        assert found.to_list() == expected.to_list(), where
    elif hasattr(expected, "indptr"):
        assert (found != expected).nnz == 0, where
    else:
        np.testing.assert_equal(found, expected, where)


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_field_survives_saving_and_new_rows_are_placed_as_before(name, tmp_path):
    project = example(name, tmp_path)
    found = reopened(project, tmp_path)
    assert_same(found, project, name)
    for ours, theirs in zip(found.runs, project.runs, strict=True):
        assert ours.prepared.in_file_units.keys() == theirs.prepared.in_file_units.keys()
        assert_same(*(run.prepared.space.distances_from(0) for run in (ours, theirs)), name)
        assert_same(*(placed_later(run, later_files(), tmp_path) for run in (ours, theirs)), name)


@pytest.mark.parametrize("each", SAMPLES, ids=lambda each: each.title)
def test_every_kind_of_input_comes_back(each, tmp_path):
    run = run_of(opened(each.path), k=3)
    assert_same_run(reopened(Project(run.dataset, Preparation(), [run]), tmp_path).run, run)


def test_changed_defaults_do_not_change_a_saved_run(saved, monkeypatch):
    before = load_project(saved, Monitor()).run
    monkeypatch.setattr(roles, "_by_itself", lambda column, for_text: ("ignore", "code"))
    monkeypatch.setattr(
        "covey.prepare.fitting._methods",
        lambda numbers, *_: {each.name: "range" for each in numbers},
    )
    assert_same_run(load_project(saved, Monitor()).run, before)


@pytest.mark.parametrize("path", sorted(SAVED.glob("*.covey")), ids=lambda path: path.stem)
def test_projects_saved_by_earlier_releases_open_whole(path, tmp_path):
    expected = json.loads(path.with_suffix(".json").read_text(encoding="utf-8"))
    project = load_project(path, Monitor())
    assert project.window == expected["window"]
    for run, facts in zip(project.runs, expected["runs"], strict=True):
        assert run.recipe.method.name == facts["method"]
        assert list(run.prepared.columns) == facts["columns"]
        assert run.sizes.tolist() == facts["sizes"]
        assert [run.name_of(label) for label in range(len(run.sizes))] == facts["names"]
        np.testing.assert_allclose(
            run.prepared.space.distances_from(0)[:8], facts["distances"], atol=1e-5
        )
        assert placed_later(run, expected.get("later", {}), tmp_path) == facts.get("placed")
        if run.prepared.extend:
            placed, clustered = assign(run, run.dataset, Monitor()).labels, run.prepared.rows
            np.testing.assert_array_equal(placed[clustered], run.labels[clustered])


def test_damage_anywhere_is_reported_or_harmless(saved):
    whole, labels = saved.read_bytes(), load_project(saved, Monitor()).run.labels
    dice = random.Random(0)
    for attempt in range(150):
        damaged = bytearray(whole[: dice.randrange(len(whole))] if attempt % 10 == 0 else whole)
        if damaged:
            damaged[dice.randrange(len(damaged))] ^= 1 << dice.randrange(8)
        saved.write_bytes(damaged)
        try:
            np.testing.assert_array_equal(load_project(saved, Monitor()).run.labels, labels)
        except CoveyError as refusal:
            assert "iris.covey" in str(refusal)
        assert saved.read_bytes() == damaged


@pytest.mark.parametrize(
    ("field", "values"),
    [
        ("labels", np.zeros(3, np.int32)),
        ("labels", np.full(150, 10**6)),
        ("labels", np.array([{}] * 150)),
        ("linkage", np.full((149, 4), 1e6)),
    ],
)
def test_arrays_that_do_not_fit_are_refused(saved, field, values):
    def change(manifest, members):
        np.save(content := io.BytesIO(), values)
        members[manifest["runs"][0]["clustering"][field]["$array"]] = content.getvalue()

    rewrite(saved, change)
    with pytest.raises(CoveyError, match="damaged"):
        load_project(saved, Monitor())


def test_a_saved_density_run_has_its_curve_and_can_be_adjusted(command, tmp_path):
    options = ("--method", "dbscan", "--set", "eps=0.4", "--save", tmp_path / "a.covey")
    assert command("run", sample("Iris"), *options)[0] == 0
    run = load_project(tmp_path / "a.covey", Monitor()).run
    assert run.clustering.core_distances is not None
    afresh = run_of(run.dataset, "dbscan", eps=0.9)
    np.testing.assert_array_equal(run.adjusted(Monitor(), eps=0.9).labels, afresh.labels)


@pytest.mark.parametrize(
    "change",
    [
        lambda manifest: manifest.update(format=99, runs=None),
        lambda manifest: manifest.update(saved_by="Covey 99.0.0", runs=None),
        lambda manifest: manifest["runs"][0].update(method="later"),
        lambda manifest: manifest["runs"][0].update(later=1),
        lambda manifest: manifest["preparation"].update(later=1),
        lambda manifest: manifest["preparation"].update(filters=[{"$step": ["later", {}]}]),
    ],
)
def test_a_project_from_a_newer_covey_asks_for_an_update(saved, change):
    rewrite(saved, lambda manifest, _: change(manifest))
    with pytest.raises(CoveyError, match="newer Covey"):
        load_project(saved, Monitor())
