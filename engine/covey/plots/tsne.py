"""t-SNE, by scikit-learn. Van der Maaten and Hinton (2008), JMLR 9."""

import multiprocessing
from concurrent.futures import ThreadPoolExecutor, wait
from multiprocessing.connection import Connection

import numpy as np

from covey.core.arrays import Floats
from covey.core.errors import CoveyError
from covey.core.monitor import Monitor
from covey.linalg.components import principal_components
from covey.neighbors.nearest import nearest_among
from covey.spaces.space import Space

MOST_ROWS = 2500
_FEWEST_ROWS = 5
_READING = "Neighbours stay together; gaps and sizes mean little."


def tsne(space: Space, monitor: Monitor) -> tuple[Floats, str]:
    """Two coordinates for each row, and a note on how to read them."""
    if len(space) < _FEWEST_ROWS or space.distinct_rows(2) < 2:
        raise CoveyError(f"t-SNE needs at least {_FEWEST_ROWS} rows that are not all the same.")
    random = np.random.default_rng(0)
    sample = np.sort(random.permutation(len(space))[:MOST_ROWS])
    vectors = space.vectors()[sample]
    start = random.normal(scale=1e-6, size=(len(sample), 2))
    flat = principal_components(vectors, 2).project(vectors)
    start[:, : flat.shape[1]] += flat * (1e-4 / (flat[:, 0].std() or 1))
    distances = space.take(sample).matrix(monitor)
    distances /= distances.max() or 1

    points = _embed_in_child(distances.astype(np.float32), start, monitor)
    if len(sample) == len(space):
        return points, _READING

    nearest = nearest_among(space, np.arange(len(space)), sample, 1, monitor)[0][:, 0]
    spacing = np.ptp(points, axis=0).max() / np.sqrt(len(sample))
    placed = points[nearest] + random.normal(scale=0.3 * spacing, size=(len(space), 2))
    placed[sample] = points
    return placed, f"{_READING} Fitted to {len(sample):,} rows; the rest lie by the nearest one."


def _embed_in_child(distances: Floats, start: Floats, monitor: Monitor) -> Floats:
    """scikit-learn cannot be interrupted, but a process can. A `Pool` would need /dev/shm."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    child = context.Process(target=_embed, args=(theirs,), daemon=True)
    with theirs:
        child.start()

    def exchange() -> Floats:
        ours.send((distances, start))
        return np.asarray(ours.recv(), np.float64)

    with ours, ThreadPoolExecutor(1) as thread:
        pending = thread.submit(exchange)
        try:
            while not wait([pending], timeout=0.02).done:
                monitor.check()
        finally:
            child.kill()
            child.join()
    return pending.result()


def _embed(parent: Connection) -> None:
    from sklearn.manifold import TSNE

    distances, start = parent.recv()
    perplexity = min(30, (len(start) - 1) / 3)
    method = TSNE(perplexity=perplexity, metric="precomputed", init=start, max_iter=600, angle=0.7)
    parent.send(method.fit_transform(distances))
