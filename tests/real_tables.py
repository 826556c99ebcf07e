"""Tables with known groups, opened and prepared as `covey run` would, without the known groups."""

import csv
import gzip
import io

import numpy as np

from tests.runs import opened
from tests.shared_data import labelled, shared_file

_NAMES = (
    "age income tenure visits spend score height mass depth margin returns calls rating volume "
    "price speed load rate level share width"
)


def names_in(folder):
    index = shared_file(f"{folder}/INDEX.csv").read_text(encoding="utf-8")
    return [line["name"] for line in csv.DictReader(index.splitlines())]


def real_table(name, seed=None):
    """A public table and each row's class. With a seed: some of its classes, rows and columns."""
    with gzip.open(shared_file(f"real-tables/{name}.csv.gz"), "rt", encoding="utf-8") as file:
        cells = np.array(list(csv.reader(file)), object)
    rows, columns = np.arange(1, len(cells)), np.arange(cells.shape[1] - 1)
    truth = np.unique(cells[:, -1].astype(str), return_inverse=True)[1]
    if seed is not None:
        random = np.random.default_rng([seed, *name.encode()])
        shares = np.bincount(truth[rows]) / len(rows)
        count = random.integers(2, min(np.count_nonzero(shares), 12) + 1)
        classes = random.choice(len(shares), count, replace=False, p=shares)
        rows = random.permutation(rows[np.isin(truth[rows], classes)])
        rows = rows[: min(max(int(len(rows) * random.uniform(0.6, 0.9)), 40), 500)]
        width = min(max(int(len(columns) * random.uniform(0.65, 1)) + 1, 4), 500)
        columns = np.sort(random.permutation(columns)[:width])
    rows = rows[(cells[rows][:, columns] != "").any(axis=1)]  # an empty line is not a row
    return _opened(cells[[0, *rows]][:, columns]), truth[rows]


def shape_set(name):
    """A public set's rows, and each of its labellings with noise as -1."""
    rows, truths = labelled(name)
    return rows, [truth - 1 for truth in truths]


def table_of(columns):
    """Generated columns, under everyday names."""
    names = _NAMES.split()
    if len(columns) > len(names):
        names = [f"item{place}" for place in range(len(columns))]
    cells = [
        each if each.dtype.kind == "U" else ["" if v != v else f"{v:.6g}" for v in each.tolist()]
        for each in columns
    ]
    lines = zip(*cells, strict=True)
    return _opened([names[: len(columns)], *(line if any(line) else ["NA"] for line in lines)])


def _opened(lines):
    text = io.StringIO()
    csv.writer(text).writerows(lines)
    return opened(text.getvalue().encode(), kind="table", separator=",", header=1)
