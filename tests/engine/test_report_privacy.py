"""A report names no row unless asked, by any route."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from covey.core.monitor import Monitor
from covey.data.steps import Filter
from covey.export.job import ExportJob, ReportOptions
from covey.prepare.settings import Preparation
from covey.profiles.profiles import suggested_names
from tests.office import everything_in
from tests.runs import dataset_of, opened, run_of, sample

PATIENTS = Path(__file__).parents[1] / "faults" / "values" / "patients.csv"
every_format = pytest.mark.parametrize("suffix", ["html", "pdf", "pptx", "xlsx"])


def report(run, path, **options):
    named = replace(run, names=suggested_names(run) | dict(run.names))
    ExportJob(named, options=ReportOptions(**options)).write(path, "--report", Monitor())
    return everything_in(path)


@every_format
def test_patients_are_named_only_when_asked(command, tmp_path, suffix):
    path = tmp_path / f"a.{suffix}"
    words = "run", PATIENTS, "--method", "agnes", "--set", "k=3", "--report", path
    assert command(*words)[0] == 0
    assert not re.search("Smith|clinic", everything_in(path))
    assert command(*words, "--name-rows")[0] == 0
    assert "Smith" in everything_in(path)


@every_format
def test_no_name_leaks_through_a_category_a_filter_a_notice_or_a_tree(tmp_path, suffix):
    random, people = np.random.default_rng(0), np.arange(45) // 3
    names = [f"Zorin {chr(65 + each)}x" for each in people]
    dataset = dataset_of(
        patient=[names[0].upper(), *names[1:]],
        contact=[f"zorin{each % 5}@clinic.example" for each in people],
        dose=random.normal(people % 2 * 9).round(2),
        pulse=random.normal(60 + people % 2 * 30).round(1),
        level=random.normal(size=45).round(2),
    )
    chosen = Preparation(filters=(Filter("patient", "!=", "Zorin Cx"),))
    text = report(run_of(dataset, "agnes", chosen, k=2), tmp_path / f"a.{suffix}")
    assert "zorin" not in text.lower()
    assert "42 rows, out of 45" in text


@every_format
def test_clusters_that_go_by_a_member_are_numbered_unless_the_user_named_them(tmp_path, suffix):
    run = replace(run_of(opened(sample("Cities")), "kmedoids", k=3), names={1: "The south"})
    cities = run.dataset.table.columns[0].texts(range(24))
    text = report(run, tmp_path / f"a.{suffix}")
    assert "The south" in text
    assert not [each for each in cities if each in text]
    text = report(run, tmp_path / f"a.{suffix}", name_rows=True)
    assert len([each for each in cities if each in text]) > 5
