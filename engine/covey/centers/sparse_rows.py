"""k-means' rows, kept sparse. Centres are dense, over the same columns."""

from collections.abc import Callable
from functools import cached_property
from typing import TypeVar

import numpy as np

from covey.centers.rows import Rows, Summary
from covey.core.arrays import Floats, Ints
from covey.kernels import in_chunks, kernel
from covey.kernels.simd import LANES, add_product, aligned, item, load, plus, store
from covey.spaces.sparse_tiles import Lines

R = TypeVar("R")

_WORK_PER_CHUNK = 1 << 22


class SparseRows(Rows):
    @property
    def cells(self) -> int:
        return int(self.points.nnz + self.columns)

    @cached_property
    def lines(self) -> Lines:
        return Lines.of(self.points)

    @cached_property
    def squared_lengths(self) -> Floats:
        return _squared_lengths(self.lines)

    def at(self, rows: Ints) -> Floats:
        alone = np.arange(len(rows), dtype=np.int32)
        return _sums(
            self.lines, rows.astype(np.int64), alone, np.ones(len(rows)), self._blank(rows)
        )

    def costs(self, rows: Ints) -> Floats:
        blocks = self._by_block(self.at(rows), lambda _, squares: squares)
        return np.ascontiguousarray(np.concatenate(blocks).T)

    def nearest(self, centers: Floats) -> tuple[Ints, Floats]:
        def least(_: slice, squares: Floats) -> tuple[Ints, Floats]:
            labels = squares.argmin(axis=1).astype(np.int32)
            return labels, squares[np.arange(len(labels)), labels]

        labels, squares = zip(*self._by_block(centers, least), strict=True)
        return np.concatenate(labels), np.concatenate(squares)

    def gaps(self, centers: Floats, labels: Ints) -> Floats:
        def own(span: slice, squares: Floats) -> Floats:
            return squares[np.arange(len(squares)), labels[span]]

        return np.concatenate(self._by_block(centers, own))

    def summarise(self, labels: Ints, near: Floats) -> Summary:
        masses = np.bincount(labels, self.weights, len(near)).astype(np.float64)
        shares = self.weights / masses[labels]
        means = _sums(self.lines, np.arange(self.count), labels, shares, self._blank(near))
        means[masses == 0] = near[masses == 0]
        squares = (self.weights * self.squared_lengths).sum()
        squares -= (masses * np.einsum("ij,ij->i", means, means)).sum()
        return Summary(means, masses, max(float(squares), 0.0))

    def along(self, axis: Floats, origin: Floats) -> Floats:
        return np.asarray(self.points @ axis - (origin * axis).sum())

    def combined(self, amounts: Floats, origin: Floats) -> Floats:
        return np.asarray(amounts @ self.points - amounts.sum() * origin)

    def _blank(self, centers: Floats | Ints) -> Floats:
        return np.zeros((len(centers), self.columns))

    def _by_block(self, centers: Floats, use: Callable[[slice, Floats], R]) -> list[R]:
        """`use` of each block of rows and their squared distances to the centres."""
        lines, own = self.lines, self.squared_lengths
        factors = with_spare_lines(centers.T, -2.0)
        lengths = np.einsum("ij,ij->i", centers, centers)

        def block(start: int, stop: int) -> R:
            squares = np.add.outer(own[start:stop], lengths)
            add_products(lines, start, factors, squares)
            return use(slice(start, stop), np.maximum(squares, 0, out=squares))

        work = (self.cells / self.count + 8) * (len(centers) + 4)
        return in_chunks(block, self.count, chunk=int(_WORK_PER_CHUNK / work) + 1)


def with_spare_lines(factors: Floats, times: float = 1.0) -> Floats:
    """A multiple of `factors` for `add_products`, which reads whole lanes, even past the end."""
    roomy = aligned(len(factors) + LANES, factors.shape[1])
    roomy[len(factors) :] = 0
    np.multiply(factors, times, out=roomy[: len(factors)])
    return roomy


@kernel
def add_products(lines: Lines, start: int, factors: Floats, out: Floats) -> None:
    """Add `lines[start : start + len(out)] @ factors` to `out`; see `with_spare_lines`."""
    starts, indices, values = lines
    k, products = out.shape[1], np.zeros(2 * LANES)
    zero = load(products, 0)
    for row in range(len(out)):
        for first in range(0, k, 2 * LANES):
            one = other = zero
            if k - first > LANES:  # both halves of a line in one visit
                for entry in range(starts[start + row], starts[start + row + 1]):
                    at, value = item(indices, entry) * k + first, item(values, entry)
                    one = add_product(one, load(factors, at), value)
                    other = add_product(other, load(factors, at + LANES), value)
            else:
                for entry in range(starts[start + row], starts[start + row + 1]):
                    line = load(factors, item(indices, entry) * k + first)
                    # Two sums, to overlap in time.
                    one, other = other, add_product(one, line, item(values, entry))
                one = plus(one, other)
            store(products, 0, one)
            store(products, LANES, other)
            for lane in range(min(2 * LANES, k - first)):
                out[row, np.uint64(first + lane)] += products[lane]


@kernel(reorder=True)
def _squared_lengths(lines: Lines) -> Floats:
    starts, _, values = lines
    lengths = np.empty(len(starts) - 1)
    for row in range(len(lengths)):
        total = 0.0
        for entry in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            total += values[entry] ** 2
        lengths[row] = total
    return lengths


@kernel
def _sums(lines: Lines, rows: Ints, labels: Ints, weights: Floats, out: Floats) -> Floats:
    starts, indices, values = lines
    for place in range(len(rows)):
        label, weight = np.uint32(labels[place]), weights[place]
        for entry in range(np.uint64(starts[rows[place]]), np.uint64(starts[rows[place] + 1])):
            out[label, np.uint32(indices[entry])] += weight * values[entry]
    return out
