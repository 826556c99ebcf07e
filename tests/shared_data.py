"""Public test files, which live beside the checkout and not in it."""

import json
from pathlib import Path

import numpy as np
import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared" / "data"


def shared_file(relative):
    """The path of a public test file; skips the test where it is absent."""
    path = SHARED / relative
    if not path.exists():
        pytest.skip(f"needs ../shared/data/{relative}, which is absent")
    return path


def reference_file(name):
    """R's answers on generated data come with the tests; those on R's own data sets do not."""
    own = Path(__file__).with_name("reference") / name
    return own if own.exists() else shared_file(f"reference/{name}")


def reference(name):
    """A numeric input and R's answers for it. R counts rows and labels from 1."""
    rows = np.loadtxt(reference_file(f"{name}.csv"), delimiter=",", skiprows=1)
    return rows, json.loads(reference_file(f"{name}.json").read_text())


def labelled(name):
    """A benchmark set's rows and each of its labellings, in which 0 is noise."""
    table = np.genfromtxt(shared_file(f"labelled/{name}.csv.gz"), delimiter=",", names=True)
    names = table.dtype.names
    rows = np.column_stack([table[each] for each in names if each.startswith("x")])
    return rows, [table[each].astype(int) for each in names if each.startswith("label")]
