"""Several answers read as one, so that a row needs a third as many look-ups."""

import numpy as np

from covey.core.arrays import Floats, Ints
from covey.kernels import kernel
from covey.kernels.simd import LANES
from covey.mixtures.measurements import Scheme

_MOST_PATTERNS = 64  # of a bundle, so that the table stays in the cache
_ROWS_PER_PATTERN = 64


class Bundles:
    """Consecutive answers in bundles. A pattern is one combination of a bundle's levels."""

    def __init__(self, scheme: Scheme, rows: int) -> None:
        most = min(_MOST_PATTERNS, rows // _ROWS_PER_PATTERN)
        answers = scheme.answers()
        self._levels = int(scheme.starts[-1])
        self._bundle, self._stride = np.zeros((2, len(answers)), np.int32)
        sizes, totals = np.diff(scheme.starts)[answers], [1]
        for place, size in enumerate(sizes + 1):  # "missing" is one more level
            if place and totals[-1] * size > most:
                totals.append(1)
            self._bundle[place], self._stride[place] = len(totals) - 1, totals[-1]
            totals[-1] *= size
        self._firsts = np.cumsum([0, *totals]).astype(np.int32)
        links = [np.empty((0, 2), np.int64)]
        for place, column in enumerate(answers):
            bundle = self._bundle[place]
            levels = np.arange(totals[bundle]) // self._stride[place] % (sizes[place] + 1)
            given = np.flatnonzero(levels < sizes[place])
            links.append(
                np.column_stack(
                    (self._firsts[bundle] + given, scheme.starts[column] + levels[given])
                )
            )
        self._patterns, self._parts = np.ascontiguousarray(np.concatenate(links).T)

    def patterns(self, codes: Ints) -> Ints:
        """Rows × bundles: each row's lines in `table`."""
        lines = np.repeat(self._firsts[:-1, None], len(codes), axis=1)
        for column, bundle, stride in zip(codes.T, self._bundle, self._stride, strict=True):
            lines[bundle] += column * stride
        return np.ascontiguousarray(lines.T)

    def table(self, log_chances: Floats) -> Floats:
        """Patterns × classes, padded to whole lanes, from levels × classes."""
        table = np.zeros((self._firsts[-1], -(-log_chances.shape[1] // LANES) * LANES))
        _add_lines(log_chances, self._parts, table, self._patterns)
        return table

    def by_level(self, counts: Floats, k: int) -> tuple[Floats, Floats]:
        """From the counts of patterns: each class's mass, and levels × classes."""
        levels = np.zeros((self._levels, k))
        _add_lines(counts, self._patterns, levels, self._parts)
        return counts[: self._firsts[1], :k].sum(axis=0), levels

    def counted(self, patterns: Ints, shares: Floats) -> Floats:
        """Levels × classes, for rows with these shares in the classes."""
        counts = np.zeros((self._firsts[-1], shares.shape[1]))
        rows = np.repeat(np.arange(len(patterns)), patterns.shape[1])
        _add_lines(shares, rows, counts, patterns.ravel().astype(np.int64))
        return self.by_level(counts, shares.shape[1])[1]


@kernel
def _add_lines(source: Floats, taken: Ints, target: Floats, given: Ints) -> None:
    for link in range(len(taken)):
        for label in range(min(source.shape[1], target.shape[1])):
            target[given[link], label] += source[taken[link], label]
