"""A project whose checksums hold but whose contents are wrong opens, or is refused by name."""

import io
import json
import random
import zipfile
from pathlib import Path

import numpy as np
import pytest

from covey.core.errors import CoveyError
from covey.core.monitor import Monitor
from covey.project import load_for_placing, load_project, save_project
from tests.saved_examples import example

ODD_VALUES = (
    None, -1, 0, 10**12, 0.5, "", "x", [], [[]], {}, True, {"$float": "nan"}, {"$dataset": 0},
    {"$json": "project.json"}, {"$column": [0, 0]}, {"$records": [10**9, {}, {}]},
    {"$columns": [[0, 0, 10**9]]}, {"$sparse": [[10**9, 10**9], [], [], []]},
)  # fmt: skip


def places_in(value):
    for key in value if isinstance(value, dict) else range(min(len(value), 3)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places_in(value[key])


def altered(name, content, dice):
    if name.endswith(".npy"):
        values = np.atleast_1d(np.load(io.BytesIO(content)))
        odd = (values[1:], values[::-1], values[None], values.astype(float) * -1e9, values * 9)
        np.save(file := io.BytesIO(), dice.choice(odd))
        return file.getvalue()
    whole = json.loads(content)
    owner, key = dice.choice(list(places_in(whole)))
    if dice.random() < 0.2:
        del owner[key]
    else:
        owner[key] = dice.choice(ODD_VALUES)
    return json.dumps(whole)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("name", ["steps", "inputs", "format-1-other-inputs"])
def test_any_change_opens_or_is_refused(name, tmp_path, attempts=30):
    path, dice = Path(__file__).parent / "saved" / f"{name}.covey", random.Random(0)
    if not path.exists():
        save_project(path := tmp_path / "a.covey", example(name, tmp_path), Monitor())
    with zipfile.ZipFile(path) as archive:
        members = {each: archive.read(each) for each in archive.namelist()}
    names, refused = [each for each in members if not each.endswith(".parquet")], 0
    for attempt in range(attempts):
        chosen = dice.choice(names) if attempt % 3 else "project.json"
        with zipfile.ZipFile(tmp_path / "b.covey", "w") as archive:
            for each, content in members.items():
                archive.writestr(each, altered(each, content, dice) if each == chosen else content)
        try:
            (load_project if attempt % 4 else load_for_placing)(tmp_path / "b.covey", Monitor())
        except CoveyError as refusal:
            assert "b.covey" in str(refusal)
            refused += 1
    assert refused > attempts / 4
