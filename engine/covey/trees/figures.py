"""The numbers shown beside a tree."""

from covey.core.arrays import Floats
from covey.core.monitor import Monitor
from covey.spaces.space import Space
from covey.trees.cophenetic import FIGURE, cophenetic_correlation
from covey.trees.linkage import coefficient

_MOST_ROWS_TO_CORRELATE = 1000  # past this it would slow the run, so a view asks for it instead


def tree_figures(kind: str, space: Space, linkage: Floats, monitor: Monitor) -> dict[str, float]:
    """`kind` is "Agglomerative" or "Divisive"."""
    figures = {f"{kind} coefficient": coefficient(linkage)}
    if len(space) <= _MOST_ROWS_TO_CORRELATE:
        correlation = cophenetic_correlation(linkage, space, monitor.quiet()).value
        if correlation is not None:
            figures[FIGURE] = correlation
    return figures
