"""Covering rows with balls around some of them."""

from collections.abc import Iterator

import numpy as np

from covey.centers.pairwise import coordinates_of, distances_from
from covey.centers.steps import Step
from covey.core.arrays import Floats, Ints
from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.monitor import active_monitor
from covey.core.sampling import members
from covey.core.wording import number
from covey.kernels import in_parallel, kernel
from covey.spaces.space import Space

MOST_BALLS = 10_000
_STEP_GROWTH = 1.05  # with many balls, one step shows several
_MOST_RECENTRINGS = 10
_RECENTRING_BUDGET = 3_000_000  # rows × rounds
_MOST_WITNESSES = 12
_WORTH_A_THREAD = 5_000  # rows in a cluster


class Balls:
    """Centres, added one at a time, and each row's nearest."""

    def __init__(self, space: Space) -> None:
        self.space = space
        self.centers: list[int] = []
        self.labels = np.zeros(len(space), np.int32)
        self.gaps = np.full(len(space), np.inf)

    def add(self, row: int) -> int:
        """Make the row a centre; gives how many rows it takes."""
        active_monitor().check()
        line = distances_from(self.space, np.array([row]))[0]
        line[row] = -1  # a centre keeps its own row, even if at no distance from another
        self.centers.append(row)
        return _claim(line, len(self.centers) - 1, self.labels, self.gaps)

    def most_central(self) -> list[int]:
        groups = members(self.labels)

        def find(label: int) -> int:
            rows = groups[label]
            central = _most_central(self.space, rows, self.gaps[rows])
            return self.centers[label] if central is None else int(rows[central])

        if len(self.space) < _WORTH_A_THREAD * len(groups):
            return [find(label) for label in range(len(groups))]
        return in_parallel(find, range(len(groups)))

    def step(self, moved: int) -> Step:
        radii, rows = np.zeros(len(self.centers)), np.array(self.centers)
        np.maximum.at(radii, self.labels, self.gaps)
        centers = coordinates_of(self.space, rows)
        return Step(self.labels, centers, float(radii.max()), moved, rows, radii)


def farthest_first_steps(space: Space, first: int, k: int, recentre: bool) -> Iterator[Step]:
    balls = Balls(space)
    farthest = (int(balls.gaps.argmax()) if place else first for place in range(k))
    yield from _growing(balls, farthest)
    affordable = min(max(_RECENTRING_BUDGET // len(space), 2), _MOST_RECENTRINGS)
    for _ in range(affordable if recentre else 0):
        better = Balls(space)
        for center in balls.most_central():
            better.add(center)
        if better.gaps.max() > balls.gaps.max() or better.centers == balls.centers:
            return
        yield better.step(max(int((better.labels != balls.labels).sum()), 1))
        balls = better


def cover_steps(space: Space, order: Ints, radius: float) -> Iterator[Step]:
    """Centre a ball on each row, in `order`, that none covers yet."""
    balls = Balls(space)

    def uncovered() -> Iterator[int]:
        place = 0
        while (place := _next_uncovered(order, place, balls.gaps, radius)) < len(order):
            if len(balls.centers) == MOST_BALLS:
                raise CoveyError(
                    tr(
                        "A radius of {radius} needs more than {most:,} clusters. Choose a larger "
                        "one.",
                        radius=number(radius),
                        most=MOST_BALLS,
                    )
                )
            yield int(order[place])

    return _growing(balls, uncovered())


def _growing(balls: Balls, centers: Iterator[int]) -> Iterator[Step]:
    shown = moved = 0
    for row in centers:
        moved += balls.add(row)
        if len(balls.centers) >= shown * _STEP_GROWTH:
            yield balls.step(moved)
            shown, moved = len(balls.centers), 0
    if moved:
        yield balls.step(moved)


def _most_central(space: Space, rows: Ints, gaps: Floats) -> int | None:
    """Which of `rows` has about the nearest farthest fellow, if one beats the present `gaps`.

    Distances to a few far rows bound every row's radius from below; the row of least bound is
    measured, and its own farthest fellow tightens the bounds.
    """
    cluster = space.take(rows)
    central, radius, bounds = None, gaps.max(), np.zeros(len(rows))
    for _ in range(_MOST_WITNESSES):
        active_monitor().check()
        np.maximum(bounds, cluster.distances_from(int(gaps.argmax())), out=bounds)
        rival = int(bounds.argmin())
        if bounds[rival] >= radius:
            break
        gaps = cluster.distances_from(rival)
        if gaps.max() < radius:
            central, radius = rival, gaps.max()
    return central


@kernel
def _claim(line: Floats, label: int, labels: Ints, gaps: Floats) -> int:
    claimed = 0
    for row in range(len(line)):
        nearer = line[row] < gaps[row]
        labels[row] = label if nearer else labels[row]
        gaps[row] = line[row] if nearer else gaps[row]
        claimed += nearer
    return claimed


@kernel
def _next_uncovered(order: Ints, place: int, gaps: Floats, radius: float) -> int:
    while place < len(order) and gaps[order[place]] <= radius:
        place += 1
    return place
