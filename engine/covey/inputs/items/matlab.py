"""MATLAB files whose matrix is sparse, such as documents by words with their classes."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from covey.core.monitor import Monitor, active_monitor
from covey.data.dataset import Dataset
from covey.data.formats.matlab import MATLAB_MARK, holds_sparse, workspace_of
from covey.data.inference import typed
from covey.data.options import ReadOptions
from covey.data.source import Source, refusing
from covey.data.table import Table
from covey.inputs.items.market import sparse_dataset


def is_sparse_matlab(path: Path, options: ReadOptions) -> bool:
    """Other files of that name are read as any table is."""
    with refusing(path):
        source = Source(path, active_monitor())
        return source.start.startswith(MATLAB_MARK) and holds_sparse(source.read(), options)


def read_sparse_matlab(path: Path, options: ReadOptions, monitor: Monitor) -> Dataset:
    from scipy.sparse import coo_array

    with refusing(path):
        found = workspace_of(Source(path, monitor).read(), options)
    cells = coo_array(found.matrix)
    is_square = cells.shape[0] == cells.shape[1]
    if options.kind is None and is_square and not (cells != cells.T).nnz:
        options = replace(options, kind="edges")
    read = sparse_dataset(path.name, cells, options)
    described = typed(found.vectors, options, monitor.quiet()).columns if found.vectors else ()
    if read.kind == "items":
        names = tuple(found.feature_names[place] for place in np.unique(cells.col).tolist())
        read = replace(read, feature_names=names)
    return replace(
        read,
        table=replace(read.table, notices=(*found.notices, *read.notices)),
        attributes=Table(described) if described and len(read) == cells.shape[0] else None,
        reading=replace(read.reading, sheet=found.sheet),
        sheets=found.sheets,
    )
