"""Whatever goes wrong while saving, the earlier file stays whole and the message is plain."""

import errno
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from covey.core.errors import CoveyError
from covey.core.monitor import Monitor
from covey.export.job import ExportJob
from covey.project import Project, load_project, save_project
from tests.runs import opened, run_of, sample

EARLIER = b"what was saved before"


def save(path, run, monitor):
    if path.suffix == ".covey":
        save_project(path, Project(run.dataset, run.recipe.preparation, [run]), monitor)
    else:
        ExportJob(run).write(path, "--report" if path.stem == "report" else "--out", monitor)


@pytest.fixture(scope="module")
def run():
    return run_of(opened(sample("Penguins")), "agnes", k=3)


@pytest.fixture(
    params=["a.covey", "a.csv", "a.xlsx", "a.nwk", "report.html", "report.pdf", "report.xlsx"]
)
def earlier(request, tmp_path):
    """A file that must be all that is in its folder, and unchanged, after the test."""
    path = tmp_path / request.param
    path.write_bytes(EARLIER)
    yield path
    assert [(each, each.read_bytes()) for each in tmp_path.iterdir()] == [(path, EARLIER)]


def test_writes_that_run_out_of_room(earlier, run, tmp_path_factory):
    resource = pytest.importorskip("resource")
    save(tmp_path_factory.mktemp("kernels") / earlier.name, run, Monitor())
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2000, limits[1]))
    try:
        with pytest.raises(CoveyError, match=f"{earlier.name} could not be saved"):
            save(earlier, run, Monitor())
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def test_a_disk_that_turns_out_full_on_flushing(earlier, run, monkeypatch):
    def fail(_):
        raise OSError(errno.ENOSPC, "")

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(CoveyError, match="the disk is full"):
        save(earlier, run, Monitor())


def test_a_file_that_another_program_has_locked(earlier, run, monkeypatch):
    def fail(*_):
        raise PermissionError(errno.EACCES, "")

    monkeypatch.setattr(Path, "replace", fail)
    with pytest.raises(CoveyError, match="open in another program"):
        save(earlier, run, Monitor())


@pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="needs SIGKILL")
def test_a_kill_while_saving_leaves_the_earlier_project(tmp_path, run):
    path = tmp_path / "a.covey"
    save(path, run, Monitor())
    code = f"""
import os, pathlib, signal, zipfile
from covey.core.monitor import Monitor
from covey.project import load_project, save_project
path = pathlib.Path({str(path)!r})
project = load_project(path, Monitor())
zipfile.ZipFile.close = lambda self: os.kill(os.getpid(), signal.SIGKILL)
save_project(path, project, Monitor())
"""
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == -signal.SIGKILL
    assert load_project(path, Monitor()).run.labels.tolist() == run.labels.tolist()


def test_the_input_is_not_overwritten_under_another_name(tmp_path):
    source = tmp_path / "iris.csv"
    source.write_bytes(sample("Iris").read_bytes())
    os.link(source, tmp_path / "twin.csv")
    with pytest.raises(CoveyError, match="is the file being read"):
        ExportJob(run_of(opened(source))).write(tmp_path / "twin.csv", "--out", Monitor())


def test_a_result_outlives_its_input(tmp_path):
    source = tmp_path / "iris.csv"
    source.write_bytes(sample("Iris").read_bytes())
    run = run_of(opened(source))
    source.unlink()
    ExportJob(run).write(tmp_path / "out.csv", "--out", Monitor())
    assert opened(tmp_path / "out.csv").table.names == [*run.dataset.table.names, "cluster"]
