import json
import os
import subprocess
import sys

import pytest

from covey import cli
from tests.runs import sample

PENGUINS = sample("Penguins")
KMEANS = ("--method", "kmeans", "--set", "k=2")


def clusters(rows):
    return [row["cluster"] for row in rows]


def test_no_label_moves_up_a_row(write, exported):
    path = write("name,x,y", "a,1.0,1.2", "b,,", "c,1.1,1.0", "d,9.0,9.1", "e,9.2,9.0", "f,9.1,9.3")
    facts, rows = exported("run", path, *KMEANS)
    assert clusters(rows) == ["2", "", "2", "1", "1", "1"]
    assert rows[0] == {"name": "a", "x": "1.0", "y": "1.2", "cluster": "2"}
    assert (facts["method"], facts["rows"], facts["clusters"], facts["noise"]) == (
        "kmeans",
        6,
        2,
        0,
    )
    assert facts["columns"] == ["x", "y"]
    assert any("1 row" in notice for notice in facts["notices"])


def test_noise_is_written_as_zero(write, exported):
    path = write("x", 1.1, 1.2, 1.3, 50.5, 9.1, 9.2)
    settings = ("--set", "eps=1", "--set", "min_samples=2", "--scale", "none")
    facts, rows = exported("run", path, "--method", "dbscan", *settings)
    assert clusters(rows) == ["1", "1", "1", "0", "2", "2"]
    assert facts["noise"] == 1


def test_the_default_gives_a_verdict_and_one_new_column(exported):
    facts, rows = exported("run", PENGUINS)
    assert (facts["method"], facts["verdict"]) == ("auto", "strong")
    assert list(rows[0]) == [*PENGUINS.read_text().splitlines()[0].split(","), "cluster"]


def test_a_mixture_exports_its_probabilities(exported):
    _, rows = exported("run", PENGUINS, "--method", "gmm", "--set", "k=2")
    for row in filter(lambda row: row["cluster"], rows):
        chances = [float(row["probability 1"]), float(row["probability 2"])]
        assert sum(chances) == pytest.approx(1, abs=1e-5)
        assert chances.index(max(chances)) + 1 == int(row["cluster"])


@pytest.mark.parametrize(
    ("options", "columns"),
    [
        (("--columns", "sex, Body_Mass_G"), ["body_mass_g", "sex"]),
        (("--ignore", "bill_length_mm,bill_depth_mm"), ["flipper_length_mm", "body_mass_g"]),
        (
            ("--ignore", "bill_length_mm,bill_depth_mm,flipper_length_mm,body_mass_g"),
            ["island", "sex"],
        ),
    ],
)
def test_choosing_columns(exported, options, columns):
    assert exported("run", PENGUINS, *KMEANS, *options)[0]["columns"] == columns


def test_a_column_name_may_hold_a_comma(write, exported):
    path = write('"Mass, kg",b,c', "1.5,2,7", "2,3,1", "8,9,4", "9,7,2")
    for spelling, expected in (("Mass, kg", ["Mass, kg"]), ('"Mass, kg",c', ["Mass, kg", "c"])):
        assert exported("run", path, *KMEANS, "--columns", spelling)[0]["columns"] == expected


def test_conditions_leave_rows_out(exported):
    where = ("--where", "body_mass_g >= 4000", "--where", "sex present", "--leave-out", "8")
    _, rows = exported("run", PENGUINS, *KMEANS, *where)
    expected = [row["sex"] != "NA" and int(row["body_mass_g"]) >= 4000 for row in rows]
    expected[7] = False
    assert [bool(each) for each in clusters(rows)] == expected


def test_lvq_takes_its_labels_from_a_column(write, exported):
    path = write("x,kind", "1.1,low", "1.2,", "1.3,low", "9.1,high", "9.2,", "9.4,high", "9.3,")
    _, rows = exported("run", path, "--method", "lvq", "--set", "labels=kind")
    assert [row["cluster name"] for row in rows] == ["low"] * 3 + ["high"] * 4


def test_clustering_an_export_keeps_the_earlier_clusters(write, exported):
    _, rows = exported("run", write("x,cluster", "1.5,7", "2,7", "8,7", "9,5", "10,5"), *KMEANS)
    assert [list(row.values())[1:] for row in rows][1:3] == [["7", "2"], ["7", "1"]]
    assert clusters(rows) == ["2", "2", "1", "1", "1"]


def test_a_tree_is_written_as_newick(write, command, tmp_path):
    path, tree = write("name,x", "Ann,0.5", "Bob,2.5", "Cy,7.5"), tmp_path / "tree.nwk"
    single = ("--method", "agnes", "--set", "linkage=single", "--scale", "none")
    assert command("run", path, *single, "--out", tree)[0] == 0
    assert "('Ann':2,'Bob':2):3" in tree.read_text()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("run", "absent.csv"), "absent.csv"),
        (("run",), "FILE"),
        (("run", PENGUINS, "--colour", "red"), "--colour"),
        (("run", PENGUINS, "--method", "magic"), "no method called “magic”"),
        (("run", PENGUINS, *KMEANS, "--set", "k=0"), "at least 1"),
        (("run", PENGUINS, *KMEANS, "--set", "k=999"), "342 different rows"),
        (("run", PENGUINS, *KMEANS, "--set", "eps=1"), "no setting called “eps”"),
        (("run", PENGUINS, "--set", "k"), "equals sign"),
        (("run", PENGUINS, "--set", "metric=far"), "no distance called “far”"),
        (("run", PENGUINS, "--scale", "big"), "robust"),
        (("run", PENGUINS, "--as", "soup"), "edges"),
        (("run", PENGUINS, "--columns", "beak"), "no column called “beak”"),
        (("run", PENGUINS, "--where", "sex"), "not a condition"),
        (("run", PENGUINS, "--leave-out", "345"), "1 to 344"),
        (("run", PENGUINS, "--out", PENGUINS), "is the file being read"),
        (("run", PENGUINS, "--out", "absent/out.csv"), "folder does not exist"),
        (("run", PENGUINS, "--report", "report.doc"), ".html"),
        (("run", PENGUINS, "--out", "a.xlsx", "--report", "a.xlsx"), "two outputs"),
        (("assign", PENGUINS, PENGUINS, "--out", "new.csv"), "not a Covey project"),
    ],
)
def test_a_refusal_is_one_plain_message(command, monkeypatch, tmp_path, words, cause):
    monkeypatch.chdir(tmp_path)
    status, printed, complaint = command(*words)
    assert (status, printed, complaint.count("\n")) == (1, "", 1)
    assert cause in complaint
    assert not list(tmp_path.iterdir())


def test_inspect_describes_each_column(command):
    facts = json.loads(command("inspect", PENGUINS, "--json")[1])
    mass = next(each for each in facts["columns"] if each["name"] == "body_mass_g")
    assert (facts["rows"], mass["type"], mass["missing"]) == (344, "number", 2)
    assert mass["mean"] == pytest.approx(4201.754386)
    assert "mean 4201.8, 2 missing" in command("inspect", PENGUINS)[1]


def test_a_files_text_cannot_steer_the_terminal(write, command):
    assert "\x1b" not in command("inspect", write("a\x1b[2J,b", "1.5,2", "3,4"))[1]


def test_a_bare_file_opens_the_window_without_a_run():
    assert (cli.parse([]).command, cli.parse([]).file) == (None, None)
    assert (cli.parse(["a.csv"]).command, cli.parse(["a.csv"]).file.name) == (None, "a.csv")
    assert cli.parse(["open", "a.csv"]).command == "open"


def test_the_commands_do_not_import_qt(tmp_path):
    project, out, report = (str(tmp_path / name) for name in ("a.covey", "a.csv", "a.pdf"))
    commands = [
        ["run", str(PENGUINS), *KMEANS, "--save", project, "--report", report],
        ["inspect", str(PENGUINS)],
        ["assign", project, str(PENGUINS), "--out", out],
    ]
    code = f"""
import sys
from covey_desktop.main import main
for sys.argv[1:] in {commands!r}:
    assert main() == 0
assert not {{"PySide6", "pyqtgraph"}} & sys.modules.keys()
"""
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_openblas_starts_no_threads_of_its_own():
    code = f"""
from covey_desktop.main import main
assert main(["inspect", {str(PENGUINS)!r}]) == 0
import scipy.linalg, threadpoolctl
pools = threadpoolctl.ThreadpoolController().select(internal_api="openblas").info()
assert all(each["num_threads"] == 1 for each in pools)
"""
    asking = os.environ | {"OPENBLAS_NUM_THREADS": "2"}
    assert subprocess.run([sys.executable, "-c", code], env=asking, check=False).returncode == 0
