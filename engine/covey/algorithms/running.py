"""Running a method on a space: the step that the window, command line and library share."""

from covey.algorithms.base import Algorithm
from covey.algorithms.catalog import method_of
from covey.core.blas import serial_blas
from covey.core.clustering import Clustering
from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.core.notice import Notice
from covey.spaces.space import Space


def run_algorithm(algorithm: Algorithm, space: Space, monitor: Monitor) -> Clustering:
    title = method_of(algorithm).title
    if len(space) < 2:
        raise CoveyError(tr("At least two rows are needed to find groups."))
    with monitor.active(), serial_blas():
        monitor.stage(title)
        try:
            clustering = algorithm.run(space, monitor)
        except MemoryError:
            raise CoveyError(
                tr(
                    "{method} ran out of memory. Use fewer rows or columns, or k-means.",
                    method=title,
                )
            ) from None
    monitor.progress(1, 1)
    if space.weights is not None and not algorithm.uses_row_weights:
        text = tr("{method} counts every row once, whatever its weight.", method=title)
        return clustering.with_notices(Notice(text, code="weights-unused"))
    return clustering
