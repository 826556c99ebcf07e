"""Products of tall, narrow arrays, with the same result on any number of threads."""

import numpy as np

from covey.core.arrays import Floats
from covey.core.blas import serial_blas
from covey.kernels import in_chunks

_CHUNK = 8192


def gram(left: Floats, right: Floats) -> Floats:
    """`left.T @ right`."""
    shares = in_chunks(
        lambda start, stop: left[start:stop].T @ right[start:stop], len(left), chunk=_CHUNK
    )
    total: Floats = np.sum(shares, axis=0)
    return total


def mixed(block: Floats, mixture: Floats, out: Floats | None = None) -> Floats:
    """`block @ mixture`."""
    product = np.empty((len(block), mixture.shape[1])) if out is None else out
    in_chunks(
        lambda start, stop: np.matmul(block[start:stop], mixture, out=product[start:stop]),
        len(block),
        chunk=_CHUNK,
    )
    return product


def orthonormaliser(products: Floats, floor: float = 1e-13) -> Floats:
    """From columns' inner products, their principal mixtures of length 1, longest first.

    Directions in which the columns have next to no length are dropped.
    """
    lengths, axes = np.linalg.eigh(products)
    real = np.flatnonzero(lengths > max(lengths[-1] * floor, 0))[::-1]
    mixture: Floats = axes[:, real] / np.sqrt(lengths[real])
    return mixture


def leading_axes(block: Floats) -> Floats:
    """The left singular vectors of a tall array; at least one column."""
    with serial_blas():
        mixture = orthonormaliser(gram(block, block))
        return mixed(block, mixture) if mixture.size else np.zeros((len(block), 1))


def signed(vectors: Floats, among: int | None = None) -> Floats:
    """Each column turned so that its largest entry, `among` the first rows, is positive."""
    largest = vectors[np.abs(vectors[:among]).argmax(axis=0), np.arange(vectors.shape[1])]
    return np.ascontiguousarray(vectors * np.where(largest < 0, -1.0, 1.0))


def directions(vectors: Floats) -> Floats:
    """Each row at length 1, unless it is zero."""
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return np.asarray(vectors / np.maximum(lengths, 1e-300)[:, None])
