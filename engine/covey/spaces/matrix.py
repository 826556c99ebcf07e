"""Things known only by the distances between them."""

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.core.blas import serial_blas
from covey.core.errors import CoveyError
from covey.core.messages import tr, trn
from covey.core.monitor import active_monitor
from covey.core.notice import Notice
from covey.linalg.blocks import signed
from covey.spaces.embedded import EmbeddedSpace, Embedding, Once
from covey.spaces.metrics import PRECOMPUTED
from covey.spaces.space import RowChoice

_LANDMARKS = 700
_MOST_DIMENSIONS = 50
_ROUNDING = 1e-6


class MatrixSpace(EmbeddedSpace):
    """A square, symmetric matrix of distances. They need not obey the triangle inequality."""

    def __init__(self, distances: Floats) -> None:
        self.metric = PRECOMPUTED
        self._distances = square = _checked(distances)
        self._embedding = Once(lambda: classical_scaling(square))

    def __len__(self) -> int:
        return len(self._distances)

    def fill(self, rows: RowChoice, others: RowChoice, out: Floats) -> None:
        if isinstance(rows, slice) or isinstance(others, slice):
            out[:] = self._distances[rows, others]
        else:
            out[:] = self._distances[np.ix_(rows, others)]

    def distinct_rows(self, enough: int) -> int:
        unseen, found = np.ones(len(self), np.bool_), 0
        while found < enough and unseen.any():
            unseen &= self._distances[unseen.argmax()] > 0
            found += 1
        return found

    def _keep(self, rows: Ints) -> None:
        super()._keep(rows)
        self._distances = self._distances[np.ix_(rows, rows)]


def _checked(distances: Floats) -> Floats:
    if distances.ndim != 2 or distances.shape[0] != distances.shape[1]:
        shape = " × ".join(f"{side:,}" for side in distances.shape)
        raise CoveyError(
            tr("A matrix of distances must be square, and this one is {shape}.", shape=shape)
        )
    if not np.isfinite(distances).all():
        raise CoveyError(tr("A matrix of distances cannot have missing or infinite cells."))
    slack = _ROUNDING * distances.max(initial=0)
    if distances.min(initial=0) < -slack:
        raise CoveyError(tr("Distances cannot be negative. These may be correlations."))
    if distances.diagonal().max(initial=0) > slack:
        raise CoveyError(
            tr(
                "A matrix of distances has zeros on its diagonal, and this one does not. "
                "It may hold similarities."
            )
        )
    square = np.subtract(distances, distances.T, dtype=np.float64, order="C")
    if square.max(initial=0) > slack:
        row, column = np.unravel_index(square.argmax(), square.shape)
        raise CoveyError(
            tr(
                "A matrix of distances must be symmetric, but row {first} is {there:g} from row "
                "{second}, which is {back:g} from it.",
                first=row + 1,
                second=column + 1,
                there=distances[row, column],
                back=distances[column, row],
            )
        )
    np.maximum(distances, distances.T, out=square)
    np.maximum(square, 0, out=square)
    np.fill_diagonal(square, 0)
    return square


def classical_scaling(distances: Floats) -> Embedding:
    count = len(distances)
    landmarks = np.sort(np.random.default_rng(0).permutation(count)[:_LANDMARKS])
    return landmark_scaling(distances[:, landmarks], landmarks, count)


def landmark_scaling(distances: Floats, landmarks: Ints, fitted: int) -> Embedding:
    """Coordinates from each row's distances to the landmarks. Only `fitted` rows turn the axes.

    Torgerson (1952), through landmarks as de Silva and Tenenbaum (2004).
    """
    active_monitor().check()
    unit = distances[:fitted].max() or 1.0
    squares = (distances / unit) ** 2
    squares -= squares[landmarks].mean(axis=0)
    squares -= squares.mean(axis=1, keepdims=True)
    with serial_blas():
        spreads, axes = np.linalg.eigh(-0.5 * squares[landmarks])
        # An axis no longer than the longest imaginary one is noise (Sibson, 1979).
        real = int((spreads > 1e-10 * spreads[-1]).sum())
        clear = int((spreads > -spreads[0]).sum())
        kept = min(max(clear, 2), real, _MOST_DIMENSIONS)
        if kept == 0:
            return Embedding(np.zeros((len(distances), 1)))
        leading = slice(-1, -kept - 1, -1)
        points = squares @ (axes[:, leading] / np.sqrt(spreads[leading])) * (-0.5 * unit)
    notice = Notice(
        trn(
            "This method needs coordinates, so the distances were turned into {count} dimension "
            "by multidimensional scaling. It holds {share:.0%} of their variation.",
            "This method needs coordinates, so the distances were turned into {count} dimensions "
            "by multidimensional scaling. They hold {share:.0%} of their variation.",
            kept,
            share=spreads[leading].sum() / np.abs(spreads).sum(),
        ),
        code="distances-embedded",
    )
    return Embedding(signed(points, fitted), (notice,))
