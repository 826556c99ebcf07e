"""Spectral clustering, and inputs that are not tables."""

import csv
import json
import tempfile
import warnings
from pathlib import Path

import numpy as np
from PIL import Image
from scipy.sparse import csr_array
from sklearn.cluster import SpectralClustering
from sklearn.metrics import adjusted_rand_score

import covey
from covey.algorithms.spectral import Spectral
from covey.core.monitor import Monitor
from covey.data.options import ReadOptions
from covey.graphs.cuts import cut_scores
from covey.inputs.opening import open_dataset
from covey.runs.recipe import Recipe, run_recipe
from tests.benchmarks.race import Result, best_time, case, in_fresh_process, race
from tests.groups import overlapping_groups, rings
from tests.shared_data import SHARED

NETWORKS = ("karate", "dolphins", "football", "polbooks", "email_eu_core")


def against_pyamg(work, rows, k):
    """The answers agree if Covey's cut of the peer's own graph is within a tenth of the peer's."""

    def cut_of(labels):
        return cut_scores(csr_array(peer.affinity_matrix_), labels)["normalised"]

    peer = SpectralClustering(
        k,
        affinity="nearest_neighbors",
        n_neighbors=15,
        eigen_solver="amg",
        n_jobs=-1,
        random_state=0,
    )
    with warnings.catch_warnings(action="ignore"):
        return race(
            work,
            lambda: covey.cluster(rows, "spectral", k=k, neighbors=15).labels,
            {"scikit-learn with pyamg": lambda: peer.fit_predict(rows)},
            lambda ours, theirs: cut_of(ours) <= 1.1 * cut_of(theirs),
            3,
        )


@case
def spectral_on_rings():
    yield against_pyamg("Spectral, three separate rings, 100k×2", rings(100_000, 0.05)[0], 3)
    yield against_pyamg("Spectral, three touching rings, 100k×2", rings(100_000, 0.13)[0], 3)


@case
def spectral_on_other_shapes():
    yield against_pyamg("Spectral, 2k×4, k=4", overlapping_groups(2000, 4, 4)[0], 4)
    yield against_pyamg(
        "Spectral, 20k×30, k=6", overlapping_groups(20_000, 30, 6, spread=0.8)[0], 6
    )
    plain = np.random.default_rng(0).random((50_000, 2)) * (3, 2)
    yield against_pyamg("Spectral, no structure, 50k×2, k=6", plain, 6)


@case
def spectral_growth():
    def seconds(rows):
        return best_time(lambda: covey.cluster(rows, "spectral", k=3))[0]

    small, large = (seconds(rings(count, 0.13)[0]) for count in (100_000, 1_000_000))
    measured = f"{small:.2f} s and {large:.2f} s"
    yield Result("Spectral, 100k and 1M rows", measured, "at most 15 times", large < 15 * small)
    repeats = rings(100_000, 0.05)[0].round(1)
    yield Result("Spectral, 100k rows that mostly repeat", f"{seconds(repeats):.2f} s")


@case
def networks():
    scores = []
    for name in NETWORKS:
        dataset = open_dataset(SHARED / "graphs" / f"{name}.edges.csv", ReadOptions(), Monitor())
        groups = dict(
            csv.reader((SHARED / "graphs" / f"{name}.truth.csv").read_text().splitlines())
        )
        truth = [groups[node] for node in dataset.table.columns[0].series()]
        run = run_recipe(dataset, Recipe(Spectral(len(set(truth)))), Monitor())
        scores.append(adjusted_rand_score(truth, run.labels))
    each = ", ".join(f"{name} {score:.3f}" for name, score in zip(NETWORKS, scores, strict=True))
    mean = np.mean(scores)
    return Result(
        "Five networks, adjusted Rand index", f"{each}; **{mean:.3f}**", "0.74", mean >= 0.74
    )


def command(work, limit, *arguments):
    """`covey run` in a new process, after one run that fills the kernel cache."""
    words = json.dumps(["run", *map(str, arguments)])
    code = f"import sys; sys.argv[1:] = {words}; from covey import cli; cli.execute(cli.parse())"
    in_fresh_process(code)
    seconds, memory, _ = in_fresh_process(code)
    return Result(work, f"{seconds:.2f} s, {memory:.0f} MB", f"{limit} s", seconds <= limit)


@case
def reuters():
    path = SHARED / "text" / "reuters.csv.gz"
    for method in ("auto", "spectral", "kmeans"):
        settings = () if method == "auto" else ("--set", "k=10")
        work = f"8,293 Reuters documents, from launch to described clusters, {method}"
        yield command(work, 10, path, "--method", method, *settings)


@case
def photo():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "photo.jpg"
        enlarged = Image.open(SHARED / "images" / "astronaut.png").resize((4000, 3000))
        grain = np.random.default_rng(0).integers(-6, 7, (3000, 4000, 3), np.int16)
        Image.fromarray((enlarged + grain).clip(0, 255).astype(np.uint8)).save(path, quality=92)
        work = "A 12-megapixel JPEG to 16 colours, from launch to saved PNG"
        settings = ("--method", "kmeans", "--set", "k=16", "--out", path.with_suffix(".png"))
        return command(work, 3, path, *settings)
