"""A run against its label column, or against another run."""

from dataclasses import dataclass

import numpy as np

from covey.core.arrays import Ints
from covey.core.clustering import NOISE, UNPLACED
from covey.core.errors import CoveyError
from covey.core.wording import counted
from covey.runs.recipe import Run
from covey.scores.agreement import MOST_LINES, Agreement, agreement, cells_of

_MOST_MOVES = 50


@dataclass(frozen=True)
class Move:
    source: int
    """A label of the first run."""
    target: int
    """A label of the second."""
    rows: int


@dataclass(frozen=True, eq=False)
class Comparison:
    agreement: Agreement
    """The first run's clusters down, the second's across."""
    matches: Ints
    """For each cluster of the second run, its counterpart in the first, or -1 if it is new."""
    moved: Ints
    """The table rows that are not in their cluster's counterpart."""
    moves: tuple[Move, ...]
    """Where most of them went, largest first."""
    sentence: str


def cluster_names(run: Run) -> tuple[str, ...]:
    return tuple(run.name_of(label) for label in range(run.clustering.clusters))


def against_labels(run: Run) -> Agreement | None:
    """The run's clusters against its label column, if it has one."""
    known = run.prepared.space.known
    if known is None:
        return None
    codes = np.where(known.codes < 0, UNPLACED, known.codes)
    return agreement(run.clustering.labels, codes, cluster_names(run), known.names)


def compare(first: Run, second: Run) -> Comparison:
    """Two runs on the same table: their agreement, and where rows moved."""
    from scipy.optimize import linear_sum_assignment

    before, after = first.labels, second.labels
    if len(before) != len(after):
        raise CoveyError("These runs were made on different rows, so they cannot be compared.")
    crossed = agreement(before, after, cluster_names(first), cluster_names(second))
    clusters = [min(run.clustering.clusters, MOST_LINES) for run in (first, second)]
    shared = crossed.table[: clusters[0], : clusters[1]]
    sources, targets = linear_sum_assignment(shared, maximize=True)
    matches = np.full(second.clustering.clusters, -1)
    matches[targets] = np.where(shared[sources, targets] > 0, sources, -1)
    expected = np.append(np.where(matches < 0, UNPLACED, matches), (UNPLACED, NOISE))[after]
    placed = (before != UNPLACED) & (after != UNPLACED)
    moved = np.flatnonzero(placed & (expected != before))
    cells = cells_of(before[moved] + 1, after[moved] + 1)
    moves = tuple(
        Move(int(cells.first[cell]) - 1, int(cells.second[cell]) - 1, int(cells.counts[cell]))
        for cell in np.argsort(-cells.counts, kind="stable")[:_MOST_MOVES]
    )
    sentence = "Both runs group the rows in the same way."
    if not placed.any():
        sentence = "The two runs have no rows in common."
    elif moves:
        sentence = (
            f"{counted(len(moved), 'row')} of {int(placed.sum()):,} moved. The largest move is "
            f"{counted(moves[0].rows, 'row')} from “{first.name_of(moves[0].source)}” to "
            f"“{second.name_of(moves[0].target)}”."
        )
    return Comparison(crossed, matches, moved, moves, sentence)
