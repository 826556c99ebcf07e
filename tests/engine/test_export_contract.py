"""What every format in the registry must do."""

import shutil
from functools import cache

import numpy as np
import pytest
from PIL import Image

from covey.core.errors import CoveyError
from covey.core.monitor import Monitor
from covey.export.catalog import FORMATS, PURPOSES, choices_for, format_of, suffixes_for
from covey.export.job import ExportJob
from tests.runs import opened, run_of, sample

every_format = pytest.mark.parametrize(
    "kind", FORMATS, ids=lambda each: each.purpose.name + each.suffixes[0]
)


@pytest.fixture(scope="module")
def run_for(tmp_path_factory):
    """The first of a table, a network and an image that a format applies to."""
    folder = tmp_path_factory.mktemp("inputs")
    pixels = np.random.default_rng(0).integers(0, 255, (8, 8, 3), np.uint8)
    Image.fromarray(pixels).save(folder / "dots.png")
    makers = [
        cache(lambda: run_of(opened(shutil.copy2(sample("Iris"), folder / "a.csv")), "agnes", k=3)),
        cache(lambda: run_of(opened(sample("Karate club")), "spectral", k=2)),
        cache(lambda: run_of(opened(folder / "dots.png"), k=2)),
    ]
    return lambda kind: next(make() for make in makers if not kind.refusal(make()))


@every_format
def test_a_format_writes_one_whole_file(kind, run_for, tmp_path):
    path, run = tmp_path / f"out{kind.suffixes[-1].upper()}", run_for(kind)
    assert format_of(path, kind.purpose.option) is kind
    assert choices_for(kind.purpose, run)[kind.suffixes[0]] == kind.title
    ExportJob(run).write(path, kind.purpose, Monitor())
    assert list(tmp_path.iterdir()) == [path]
    assert path.stat().st_size > 50


@every_format
def test_a_format_never_replaces_the_input(kind, run_for, tmp_path):
    path, run = tmp_path / f"link{kind.suffixes[0]}", run_for(kind)
    path.symlink_to(run.dataset.source)
    before = path.read_bytes()
    with pytest.raises(CoveyError, match="another name"):
        ExportJob(run).write(path, kind.purpose, Monitor())
    assert path.read_bytes() == before


def test_a_suffix_means_one_format_to_each_option():
    for purpose in PURPOSES:
        suffixes = suffixes_for(purpose.option)
        assert len(set(suffixes)) == len(suffixes)


def test_an_unknown_suffix_and_a_format_that_does_not_apply_are_refused(tmp_path):
    job = ExportJob(run_of(opened(sample("Iris")), k=2))
    with pytest.raises(CoveyError, match=r"ending in \.csv.* not a\.doc"):
        job.write(tmp_path / "a.doc", "--out", Monitor())
    with pytest.raises(CoveyError, match="no tree"):
        job.write(tmp_path / "a.nwk", "--out", Monitor())
    assert not list(tmp_path.iterdir())
