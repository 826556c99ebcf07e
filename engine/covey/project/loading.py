"""Reading a project, which may be damaged."""

import json
import zlib
from dataclasses import replace
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import numpy as np
import polars as pl

from covey.algorithms.catalog import method_named
from covey.core.arrays import Array
from covey.core.clustering import Clustering
from covey.core.errors import CoveyError
from covey.core.files import InputFile
from covey.core.memory import require_memory
from covey.core.monitor import Monitor
from covey.data.dataset import Dataset
from covey.data.storing import restored
from covey.data.table import Table
from covey.inputs.kind import kind_named
from covey.prepare.prepared import Prepared
from covey.project import manifest
from covey.project.checks import require_consistent
from covey.project.contents import Project
from covey.runs.recipe import Recipe, Run, prepare_for

_LARGEST_MANIFEST = 500_000_000
_SIGNS_OF_DAMAGE = (
    BadZipFile,
    zlib.error,
    EOFError,
    LookupError,
    MemoryError,
    OSError,
    RuntimeError,
    TypeError,
    ValueError,
    pl.exceptions.PolarsError,
)


class _Refusal(CoveyError):
    """A reason, other than damage, why a project cannot be opened."""


def load_project(path: Path, monitor: Monitor) -> Project:
    """The project as it was saved. Results are read, not computed again."""
    monitor.stage("Opening the project")
    try:
        file = path.open("rb")
    except OSError as error:
        raise CoveyError(f"{path.name} could not be opened: {error.strerror}.") from error
    try:
        with file, monitor.active(), ZipFile(file) as archive:
            return _Reader(archive, path, monitor).project()
    except _Refusal:
        raise
    except _SIGNS_OF_DAMAGE as error:
        raise CoveyError(
            f"{path.name} is damaged, or is not a Covey project. It has not been changed; "
            "try another copy of it."
        ) from error


class _Reader:
    def __init__(self, archive: ZipFile, path: Path, monitor: Monitor) -> None:
        self._archive, self._path, self._monitor = archive, path, monitor

    def project(self) -> Project:
        saved = self._manifest()
        datasets = [self._dataset(each) for each in saved.datasets]
        prepared: dict[int, Prepared] = {}
        runs = []
        for each in saved.runs:
            recipe = Recipe(method_named(each.method).build(each.settings), each.preparation)
            preparation = saved.prepared[each.prepared]
            dataset = datasets[preparation.dataset]
            if each.prepared not in prepared:
                prepared[each.prepared] = self._prepared(preparation, dataset, recipe)
            clustering = self._clustering(each.clustering)
            require_consistent(clustering, len(prepared[each.prepared].space))
            numbering = np.arange(clustering.clusters, dtype=np.int32)
            run = Run(dataset, recipe, prepared[each.prepared], clustering, numbering)
            runs.append(replace(run, names=each.names, edits=each.edits, reopened=True))
        if saved.current is not None and saved.current >= len(runs):
            raise ValueError("the run on show is not among the runs")
        notes = [each.note for each in saved.runs]
        return Project(datasets[0], saved.preparation, runs, saved.current, notes, saved.window)

    def _manifest(self) -> manifest.Manifest:
        unpacked = sum(each.file_size for each in self._archive.infolist())
        try:
            require_memory(2 * unpacked, f"Opening {self._path.name}", "Close other programs.")
        except CoveyError as error:
            raise _Refusal(str(error)) from None
        if self._archive.getinfo(manifest.MANIFEST).file_size > _LARGEST_MANIFEST:
            raise ValueError("the manifest is larger than any that Covey writes")
        content = json.loads(self._archive.read(manifest.MANIFEST))
        if content["format"] > manifest.FORMAT:
            raise _Refusal(f"{self._path.name} was saved by a newer Covey. Update to open it.")
        return manifest.Manifest.model_validate(content)

    def _dataset(self, saved: manifest.SavedDataset) -> Dataset:
        matrix = self._matrix(saved.matrix)
        if saved.table is None:
            table = kind_named(saved.kind).table_of(matrix)  # type: ignore[misc]
        else:
            table = self._table(saved.table)
        return Dataset(
            name=saved.name,
            kind=saved.kind,
            table=replace(table, notices=saved.notices),
            matrix=matrix,
            feature_names=saved.feature_names,
            attributes=self._table(saved.attributes) if saved.attributes else None,
            sources=self._sources(saved.source),
            reading=saved.reading,
            sheets=saved.sheets,
            reshapes=saved.reshapes,
        )

    def _sources(self, name: str | None) -> tuple[InputFile, ...]:
        return (InputFile.of(self._path.resolve().parent / name),) if name else ()

    def _prepared(
        self, saved: manifest.SavedPreparation, dataset: Dataset, recipe: Recipe
    ) -> Prepared:
        try:
            prepared = prepare_for(dataset, Recipe(recipe.algorithm, saved.settled), self._monitor)
        except CoveyError as error:
            raise _Refusal(f"{self._path.name} could not be opened. {error}") from error
        if not np.array_equal(prepared.rows, self._array(saved.rows)):
            raise ValueError("the data does not give the rows that were clustered")
        plan = tuple(
            replace(planned, reason=reason)
            for planned, reason in zip(prepared.plan, saved.reasons, strict=True)
        )
        return replace(prepared, plan=plan, description=saved.description, notices=saved.notices)

    def _clustering(self, saved: manifest.SavedClustering) -> Clustering:
        held: dict[str, Any] = dict(saved)
        held |= {name: self._array(member) for name, member in held.pop("arrays").items()}
        held["details"] = {name: self._array(member) for name, member in saved.details.items()}
        return Clustering(**held)

    def _matrix(self, saved: manifest.Member | manifest.SavedSparse | None) -> Any:
        if not isinstance(saved, manifest.SavedSparse):
            return None if saved is None else self._array(saved)
        from scipy.sparse import csr_array

        parts = tuple(map(self._array, (saved.data, saved.indices, saved.indptr)))
        matrix = csr_array(parts, shape=saved.shape)
        matrix.check_format(full_check=True)
        return matrix

    def _table(self, saved: manifest.SavedTable) -> Table:
        return restored(saved.description, self._archive.read(saved.cells))

    def _array(self, name: manifest.Member) -> Array:
        self._monitor.check()
        with self._archive.open(name) as member:
            values = np.lib.format.read_array(member, allow_pickle=False)
            member.read()  # the checksum is compared on reaching the end
        if values.dtype.kind not in "biuf":
            raise TypeError("an array holds something other than numbers")
        return values
