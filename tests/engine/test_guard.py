"""No input is overwritten, no path is given away, and nothing is left behind."""

import re
import shutil
import signal
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from covey.core.files import atomic_write
from covey.core.monitor import Monitor
from covey.project import load_project, save_project
from tests.runs import sample

TWO = ("--method", "kmeans", "--set", "k=2")


@pytest.fixture
def project(command, tmp_path):
    (folder := tmp_path / "secret client").mkdir()
    for path in (folder / "in.csv", tmp_path / "new.csv"):
        shutil.copy(sample("Iris"), path)
    assert command("run", folder / "in.csv", *TWO, "--save", tmp_path / "p.covey")[0] == 0
    return tmp_path / "p.covey"


def refused(command, path, *words):
    before = path.read_bytes()
    status, _, complaint = command(*words, path)
    return status == 1 and "is the file being read" in complaint and path.read_bytes() == before


def text_in(project):
    with zipfile.ZipFile(project) as archive:
        return b"".join(archive.read(n) for n in archive.namelist() if n.endswith(".json")).decode()


@pytest.mark.parametrize("fate", ["left", "renamed", "added to"])
def test_a_projects_source_is_not_overwritten(project, command, tmp_path, fate):
    source, new = tmp_path / "secret client" / "in.csv", tmp_path / "new.csv"
    if fate == "renamed":
        source = source.rename(tmp_path / "other.csv")
    if fate == "added to":
        source.write_text(source.read_text() + "5,3,1,0.2,setosa\n")
    assert refused(command, source, "assign", project, new, "--out")
    assert refused(command, source, "run", new, "--like", project, "--out")


def test_an_earlier_result_with_the_sources_name_can_be_replaced(project, command, tmp_path):
    words = ("assign", project, tmp_path / "new.csv", "--out", tmp_path / "in.csv")
    assert command(*words)[0] == command(*words)[0] == 0


def test_joined_files_and_projects_are_not_overwritten(project, command, write, tmp_path):
    kinds, new = write("species,tall", "setosa,no", "virginica,yes"), tmp_path / "new.csv"
    assert refused(command, kinds, "run", new, "--join", kinds, "--out")
    assert refused(command, project, "run", new, "--like", project, "--save")
    assert command("run", new, "--join", kinds, *TWO, "--save", project)[0] == 0
    assert refused(command, kinds, "assign", project, new, "--out")


def test_a_file_in_an_input_folder_is_not_overwritten(command, tmp_path):
    (folder := tmp_path / "texts" / "a").mkdir(parents=True)
    for number in range(6):
        (folder / f"{number}.txt").write_text(["green tea leaves", "fast red cars"][number % 2])
    assert refused(command, folder / "1.txt", "run", folder.parent, *TWO, "--out")
    words = ("run", folder.parent, *TWO, "--out", folder / "result.csv")
    assert command(*words)[0] == command(*words)[0] == 0


def test_a_project_holds_no_path(project, tmp_path):
    assert "in.csv" in text_in(project)
    assert "secret" not in text_in(project) and tmp_path.name not in text_in(project)


def test_a_format_1_project_loses_its_path_on_saving_and_still_guards(project, command, tmp_path):
    old = tmp_path / "old.covey"
    with (
        zipfile.ZipFile(Path(__file__).parent / "saved" / "format-1-table.covey") as given,
        zipfile.ZipFile(old, "w") as changed,
    ):
        for name in given.namelist():
            content = given.read(name)
            if name == "project.json":
                content = re.sub(
                    rb'"source":"[^"]*"', b'"source":"secret client/penguins.csv"', content
                )
            changed.writestr(name, content)
    source = Path(shutil.copy(sample("Penguins"), tmp_path / "secret client" / "penguins.csv"))
    save_project(project, load_project(old, Monitor()), Monitor())
    assert "secret" not in text_in(project)
    source = source.rename(tmp_path / "birds.csv")
    assert refused(command, source, "assign", project, sample("Penguins"), "--out")


@pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="needs SIGKILL")
def test_what_a_killed_writer_left_goes_with_the_next_write_anywhere(tmp_path):
    (folder := tmp_path / "a").mkdir()
    code = f"""
import os, pathlib, signal
from covey.core.files import atomic_write
with atomic_write(pathlib.Path({str(folder / "out.csv")!r})) as scratch:
    scratch.write_text("private")
    os.kill(os.getpid(), signal.SIGKILL)
"""
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == -signal.SIGKILL
    with atomic_write(tmp_path / "b.csv") as first, atomic_write(tmp_path / "c.csv"):
        assert first.exists()
    assert not list(folder.iterdir())


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("words", [["inspect", str(sample("Iris")), "--json"], ["--help"]])
def test_a_full_disk_under_the_output_gives_one_message(words):
    code = f"import sys; from covey_desktop.main import main; sys.exit(main({words!r}))"
    with Path("/dev/full").open("w") as full:
        ended = subprocess.run(
            [sys.executable, "-c", code],
            stdout=full,
            stderr=subprocess.PIPE,
            text=True,
            check=False,
        )
    assert ended.returncode == 1
    assert ended.stderr == "The output could not be saved: the disk is full.\n"
