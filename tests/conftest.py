import csv
import json
import os

import pytest

os.environ["COVEY_LANGUAGE"] = "en"  # before any message is asked for
os.environ["COVEY_MODEL"] = os.devnull  # no test but those that ask depends on the sentence model

from covey import cli


@pytest.fixture
def write(tmp_path):
    """Saves lines of text as a file and gives its path."""

    def write(*lines, name="data.csv"):
        path = tmp_path / name
        path.write_text("\n".join(map(str, lines)) + "\n", encoding="utf-8")
        return path

    return write


@pytest.fixture
def command(capsys):
    """Runs `covey WORDS`; gives the exit status, standard output and standard error."""

    def command(*words):
        try:
            status = cli.execute(cli.parse([str(word) for word in words]))
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return command


@pytest.fixture
def exported(command, tmp_path):
    """Runs a command that must succeed; gives its JSON and the rows it wrote, as dictionaries."""

    def exported(*words):
        out = tmp_path / "exported.csv"
        status, printed, complaint = command(*words, "--out", out, "--json")
        assert (status, complaint) == (0, "")
        with out.open(encoding="utf-8-sig", newline="") as file:
            return json.loads(printed), list(csv.DictReader(file))

    return exported
