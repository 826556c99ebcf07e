"""The density methods, row by row."""

from collections.abc import Callable, Iterator

import numpy as np

from covey.core.arrays import Ints
from covey.core.clustering import NOISE, UNPLACED, Clustering
from covey.core.messages import tr, trn
from covey.core.monitor import Monitor
from covey.core.wording import number
from covey.plots.replays.scene import Scene
from covey.spaces.space import Space

_BATCHES = 40
_MOST_WAVES = 300


def spreading(space: Space, result: Clustering, radius: float, monitor: Monitor) -> Iterator[Scene]:
    """DBSCAN: a breadth-first search from a core row of each cluster, a wave in each scene."""
    core, final = result.core, result.labels
    assert core is not None
    labels, border = np.full(len(final), UNPLACED, np.int32), np.zeros(len(final), bool)
    links: list[Ints] = [np.empty((0, 2), np.int64)]

    def scene(caption: str, fresh: int = 0) -> Scene:
        return Scene(
            len(links),
            labels.copy(),
            objective=float(np.count_nonzero(labels >= 0)),
            caption=caption,
            links=np.concatenate(links),
            fresh_links=fresh,
            border=border.copy(),
        )

    yield scene(
        tr(
            "A core row has enough others within {radius} of it. No row has a cluster yet.",
            radius=number(radius),
        )
    )
    for label in range(result.clusters):
        if len(links) > _MOST_WAVES:
            break
        inside = final == label
        wave = np.flatnonzero(inside & core)[:1]
        labels[wave] = label
        yield scene(tr("A core row that has no cluster starts a new one."))
        while len(wave) and len(links) <= _MOST_WAVES:
            monitor.check()
            waiting = np.flatnonzero(inside & (labels == UNPLACED))
            if not len(waiting):
                break
            distances = space.distances(wave, waiting)
            near = distances.min(axis=0) <= radius * (1 + 1e-6)  # the kernels round differently
            reached = waiting[near]
            links.append(np.column_stack([wave[distances.argmin(axis=0)[near]], reached]))
            labels[reached], border[reached] = label, ~core[reached]
            wave = reached[core[reached]]
            yield scene(
                tr(
                    "Rows within the radius join. Core rows, which spread it further: {core}. "
                    "Border rows, where it stops: {border}.",
                    core=f"{len(wave):,}",
                    border=f"{len(reached) - len(wave):,}",
                ),
                len(reached),
            )
    labels[:], border[:] = final, ~core & (final != NOISE)
    noise = trn(
        "{count} row was never reached, and is noise.",
        "{count} rows were never reached, and are noise.",
        result.noise,
    )
    yield scene(noise if result.noise else tr("Every row has been reached."))
    yield scene("")


def in_visiting_order(result: Clustering) -> Iterator[Scene]:
    """OPTICS."""
    assert result.ordering is not None
    caption = tr("The walk always goes on to the row that is easiest to reach from those visited.")
    return _revealed(result, result.ordering, lambda _: caption)


def by_falling_density(result: Clustering) -> Iterator[Scene]:
    """HDBSCAN."""
    radii = result.core_distances
    assert radii is not None
    return _revealed(
        result,
        np.argsort(radii, kind="stable"),
        lambda row: tr(
            "The densest rows come first. These have enough neighbours within {radius}.",
            radius=number(radii[row]),
        ),
    )


def _revealed(result: Clustering, order: Ints, caption: Callable[[int], str]) -> Iterator[Scene]:
    labels = np.full(len(order), UNPLACED, np.int32)
    yield Scene(0, labels.copy(), objective=0.0, caption=tr("No row has a cluster yet."))
    for step, rows in enumerate(np.array_split(order, min(_BATCHES, len(order))), 1):
        labels[rows] = result.labels[rows]
        placed = float(np.count_nonzero(labels >= 0))
        yield Scene(step, labels.copy(), objective=placed, caption=caption(int(rows[-1])))
