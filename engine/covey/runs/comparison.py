"""A run against its label column, or against another run."""

from dataclasses import dataclass

import numpy as np

from covey.core.arrays import Ints
from covey.core.clustering import NOISE, UNPLACED
from covey.core.errors import CoveyError
from covey.core.messages import tr, trn
from covey.core.wording import paragraph
from covey.runs.recipe import Run
from covey.scores.agreement import Agreement, agreement, cells_of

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


def counterparts(before: Ints, after: Ints, clusters: int) -> Ints:
    """For each label of `after`, that of `before` in the pairing that shares most rows, or -1."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    matches, both = np.full(clusters, -1), (before >= 0) & (after >= 0)
    if not both.any():
        return matches
    cells, count = cells_of(after[both], before[both]), int(before.max()) + 1
    # Each cluster may also pair with a stand-in of its own, so that a full matching exists.
    own = np.arange(clusters)
    places = np.append(cells.first, own), np.append(cells.second, count + own)
    gains = csr_array((np.append(cells.counts + 1.0, np.ones(clusters)), places))
    labels, found = min_weight_full_bipartite_matching(gains, maximize=True)
    matches[labels] = np.where(found < count, found, -1)
    return matches


def compare(first: Run, second: Run) -> Comparison:
    """Two runs on the same table: their agreement, and where rows moved."""
    before, after = first.labels, second.labels
    if len(before) != len(after):
        raise CoveyError(tr("These runs were made on different rows, so they cannot be compared."))
    crossed = agreement(before, after, cluster_names(first), cluster_names(second))
    matches = counterparts(before, after, second.clustering.clusters)
    expected = np.append(np.where(matches < 0, UNPLACED, matches), (UNPLACED, NOISE))[after]
    placed = (before != UNPLACED) & (after != UNPLACED)
    moved = np.flatnonzero(placed & (expected != before))
    cells = cells_of(before[moved] + 1, after[moved] + 1)
    moves = tuple(
        Move(int(cells.first[cell]) - 1, int(cells.second[cell]) - 1, int(cells.counts[cell]))
        for cell in np.argsort(-cells.counts, kind="stable")[:_MOST_MOVES]
    )
    sentence = tr("Both runs group the rows in the same way.")
    if not placed.any():
        sentence = tr("The two runs have no rows in common.")
    elif moves:
        some = trn(
            "{count} row of {all} moved.",
            "{count} rows of {all} moved.",
            len(moved),
            all=f"{int(placed.sum()):,}",
        )
        largest = trn(
            "The largest move is {count} row from “{source}” to “{target}”.",
            "The largest move is {count} rows from “{source}” to “{target}”.",
            moves[0].rows,
            source=first.name_of(moves[0].source),
            target=second.name_of(moves[0].target),
        )
        sentence = paragraph(some, largest)
    return Comparison(crossed, matches, moved, moves, sentence)
