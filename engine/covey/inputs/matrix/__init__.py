"""Square matrices of distances or similarities."""

from functools import partial

import numpy as np

from covey.core.arrays import Floats
from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.wording import paragraph
from covey.data.dataset import Dataset
from covey.data.options import Kind
from covey.inputs.kind import InputKind, Task
from covey.inputs.matrix.reading import matrix_of
from covey.inputs.readings import Readings
from covey.prepare.prepared import Prepared
from covey.spaces.matrix import MatrixSpace


def _from_table(kind: Kind, readings: Readings) -> Dataset:
    if not readings.matrix:
        raise CoveyError(
            tr(
                "{file} is not a square or triangular matrix of numbers, so it cannot be opened "
                "as {kind}. Open it as a table, or as edges if each line names a pair.",
                file=readings.table.name,
                kind=kind,
            )
        )
    return matrix_of(*readings.matrix[:2], kind)


def _kept(task: Task) -> Floats:
    square = np.asarray(task.dataset.matrix)
    return square if len(task.rows) == len(square) else square[np.ix_(task.rows, task.rows)]


def _by_distances(task: Task) -> Prepared:
    description = tr("The distances were those in the file.")
    return Prepared(MatrixSpace(_kept(task)), task.rows, task.plan, (), description=description)


def _by_similarities(task: Task) -> Prepared:
    from scipy.sparse import csr_array

    square = _kept(task)
    own = square.diagonal()
    if own.min() > 0 and np.ptp(own):  # covariances become correlations
        square = square / np.sqrt(np.outer(own, own))
    top = square.max()
    distances, links = top - square, np.maximum(square, 0)
    np.fill_diagonal(distances, 0)
    np.fill_diagonal(links, 0)
    description = tr("Each distance was {top:.6g} less the similarity in the file.", top=top)
    if np.ptp(own) and own.min() > 0:
        description = paragraph(
            description, tr("Similarities were first scaled to 1 on the diagonal.")
        )
    space = MatrixSpace(distances).having(graph=csr_array(links))
    return Prepared(space, task.rows, task.plan, (), description=description)


DISTANCES = InputKind(
    _by_distances,
    lambda dataset: tr("{size:,} × {size:,} distances", size=len(dataset)),
    from_table=partial(_from_table, "distances"),
    recognizes=lambda readings: readings.shape == "distances",
    layout="scaling",
    cell_title=tr("Distance"),
    cells_are_distances=True,
)
SIMILARITIES = InputKind(
    _by_similarities,
    lambda dataset: tr("{size:,} × {size:,} similarities", size=len(dataset)),
    from_table=partial(_from_table, "similarities"),
    recognizes=lambda readings: readings.shape == "similarities",
    layout="scaling",
    cell_title=tr("Similarity"),
)
