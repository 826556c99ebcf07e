"""The table of Cai, He and Han (2005), "Document clustering using locality preserving indexing".

Each draw takes every document of k classes picked from the 30 largest. DRAWS=5 gives a quick look.
"""

import os
import time

import numpy as np
from scipy.io import loadmat
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csr_array

from covey.algorithms.catalog import CATALOG
from covey.core.monitor import Monitor
from covey.data.dataset import Dataset
from covey.data.table import Column, Table
from covey.runs.recipe import Recipe, run_recipe
from tests.benchmarks.race import Result, case
from tests.shared_data import SHARED

KS = (2, 3, 4, 9, 10)
PUBLISHED = {
    "TDT2": {
        "kmeans": (0.989, 0.974, 0.959, 0.852, 0.835),
        "spectral": (0.998, 0.996, 0.996, 0.984, 0.979),
    },
    "Reuters21578": {
        "kmeans": (0.871, 0.775, 0.732, 0.553, 0.545),
        "spectral": (0.923, 0.816, 0.793, 0.625, 0.615),
    },
}


def accuracy(truth, labels):
    """The share of rows that agree under the best matching. An unplaced row counts as wrong."""
    placed = labels >= 0
    table = np.zeros((truth.max() + 1, labels.max() + 1))
    np.add.at(table, (truth[placed], labels[placed]), 1)
    return table[linear_sum_assignment(table, maximize=True)].sum() / len(truth)


def draws(corpus, k, count):
    """Datasets of word counts, with the class of each document."""
    stored = loadmat(SHARED / "text" / f"{corpus}.mat")
    counts, classes = csr_array(stored["fea"], dtype=float), stored["gnd"].ravel().astype(int)
    largest = np.argsort(-np.bincount(classes), kind="stable")[:30]
    words = tuple(f"w{column}" for column in range(counts.shape[1]))
    random = np.random.default_rng(k)
    for _ in range(count):
        rows = np.flatnonzero(np.isin(classes, random.choice(largest, k, replace=False)))
        table = Table((Column.of_texts("document", rows.astype(str).tolist(), "identifier"),))
        yield Dataset(corpus, "items", table, counts[rows], words), classes[rows]


def measured(corpus, method, k, count):
    """The mean accuracy and processor seconds, from counts to labels, with default settings."""
    recipe, found = Recipe(CATALOG[method].build({"k": k})), []
    for dataset, truth in draws(corpus, k, count):
        if not found:
            run_recipe(dataset, recipe, Monitor())  # loads the kernels
        start = time.process_time()
        labels = run_recipe(dataset, recipe, Monitor()).labels
        found.append((accuracy(truth, labels), time.process_time() - start))
    return np.mean(found, axis=0)


@case
def cai_he_han():
    count = int(os.environ.get("DRAWS", "50"))
    for corpus, methods in PUBLISHED.items():
        for method, published in methods.items():
            scores, seconds = np.array([measured(corpus, method, k, count) for k in KS]).T
            yield Result(
                f"{corpus}, {method}, k = 2, 3, 4, 9, 10, {count} draws",
                f"{' '.join(f'{each:.3f}' for each in scores)}; mean **{scores.mean():.4f}**; "
                f"{' '.join(f'{each:.3f}' for each in seconds)} s of processor time",
                f"the paper: {np.mean(published):.4f}",
                method != "spectral" or scores.mean() >= np.mean(published),
            )
