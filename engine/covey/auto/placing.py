"""From the labels of a survey's rows to those of every row."""

import numpy as np

from covey.auto.families import Proposal, inner_rows
from covey.auto.search_sample import SearchSample
from covey.centers.nearest import nearest_center
from covey.core.arrays import Floats, Ints
from covey.core.clustering import Clustering
from covey.core.monitor import Monitor
from covey.core.sampling import compacted, members
from covey.kernels import in_chunks
from covey.mixtures.gaussian import likeliest
from covey.neighbors.nearest import nearest_among
from covey.scores.spread import spread_of_points
from covey.spaces.dense import DenseSpace
from covey.spaces.space import Space

_MODELLED_COLUMNS = 30
_TREE_COLUMNS = 4
_WORK_PER_CHUNK = 1 << 26


def placed(space: Space, survey: SearchSample, proposal: Proposal, monitor: Monitor) -> Clustering:
    """Equal rows always get the same cluster."""
    if proposal.family in ("kmeans", "segments"):
        return _by_centers(space.vectors(), survey, proposal, monitor)
    points = space.vectors()
    if space.mixed is not None:
        points = np.ascontiguousarray(points[:, : space.mixed.numbers.shape[1]])
    modelled = np.isfinite(proposal.misfit) and len(survey) < len(space)
    if modelled and points.shape[1] <= _MODELLED_COLUMNS:
        labels = likeliest(points, _bells(points[survey.rows], proposal))
    elif modelled:
        means = spread_of_points(points[survey.rows], proposal.labels).means
        labels = _nearest(points, means, monitor)
    elif points.shape[1] <= _TREE_COLUMNS:
        every = np.arange(len(points))
        nearest = nearest_among(DenseSpace(points), every, survey.rows, 1, monitor)[0]
        labels = proposal.labels[nearest[:, 0]]
    else:
        labels = proposal.labels[_nearest(points, points[survey.rows], monitor)]
    return Clustering(compacted(labels))


def _by_centers(
    points: Floats, survey: SearchSample, proposal: Proposal, monitor: Monitor
) -> Clustering:
    labels = proposal.labels
    if proposal.family == "segments":
        inner = np.full(len(labels), -1, np.int32)
        inner[inner_rows(survey)] = labels[inner_rows(survey)]
        labels = inner if len(np.unique(inner[inner >= 0])) == proposal.k else labels
    centers = spread_of_points(points[survey.rows], labels, survey.weights).means
    labels = _nearest(points, centers, monitor)
    used = np.bincount(labels, minlength=len(centers)) > 0
    return Clustering(compacted(labels), centers=centers[used])


def _nearest(points: Floats, centers: Floats, monitor: Monitor) -> Ints:
    parts = in_chunks(
        lambda start, stop: nearest_center(points[start:stop], centers)[0],
        len(points),
        chunk=int(np.clip(_WORK_PER_CHUNK // centers.size, 256, 1 << 16)),
        monitor=monitor,
    )
    return np.concatenate(parts)


def _bells(points: Floats, proposal: Proposal) -> Clustering:
    """A Gaussian for each cluster, drawn a little towards the shape that they have in common."""
    means, width = spread_of_points(points, proposal.labels).means, points.shape[1]
    offsets, sizes = points - means[proposal.labels], np.bincount(proposal.labels)
    scatters = np.array([offsets[rows].T @ offsets[rows] for rows in members(proposal.labels)])
    common = scatters.sum(axis=0) / len(points)
    common += np.diag(1e-6 * common.diagonal() + 1e-12 * common.trace() + 1e-300)
    own = float(proposal.family == "mixture")
    covariances = (own * scatters + width * common) / (own * sizes + width)[:, None, None]
    shares = sizes / len(points)
    return Clustering(proposal.labels, centers=means, covariances=covariances, proportions=shares)
