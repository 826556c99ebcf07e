"""Writing a project."""

import os
from dataclasses import replace
from itertools import chain, repeat
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

import numpy as np

from covey.core.arrays import Array
from covey.core.clustering import Clustering
from covey.core.files import atomic_write
from covey.core.monitor import Monitor
from covey.core.params import values_of
from covey.core.version import __version__
from covey.data.dataset import Dataset
from covey.data.storing import stored
from covey.data.table import Table
from covey.inputs.kind import kind_of
from covey.prepare.settings import ColumnChoice, Preparation
from covey.project import manifest
from covey.project.contents import Project
from covey.runs.recipe import Run


def save_project(path: Path, project: Project, monitor: Monitor) -> None:
    """Write the project; an earlier one at `path` stays whole until this one is."""
    monitor.stage("Saving the project")
    runs = project.runs
    datasets = list(dict.fromkeys([project.dataset, *(run.dataset for run in runs)]))
    sharing = {run.prepared: run for run in runs}
    with (
        monitor.active(),
        atomic_write(path, *(each.sources for each in datasets)) as scratch,
        ZipFile(scratch, "w", ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        writer = _Writer(archive, path, monitor)
        saved = manifest.Manifest(
            format=manifest.FORMAT,
            saved_by=f"Covey {__version__}",
            datasets=[writer.dataset(each) for each in datasets],
            preparation=project.preparation,
            prepared=[writer.prepared(run, datasets) for run in sharing.values()],
            runs=[
                writer.run(run, list(sharing).index(run.prepared), note)
                for run, note in zip(runs, chain(project.notes, repeat("")), strict=False)
            ],
            current=project.current % len(runs) if runs and project.current is not None else None,
            window=dict(project.window),
        )
        text = saved.model_dump_json(warnings=False, fallback=lambda value: value.tolist())
        archive.writestr(manifest.MANIFEST, text)


class _Writer:
    def __init__(self, archive: ZipFile, path: Path, monitor: Monitor) -> None:
        self._archive, self._path, self._monitor = archive, path, monitor

    def dataset(self, dataset: Dataset) -> manifest.SavedDataset:
        return manifest.SavedDataset(
            name=dataset.name,
            kind=dataset.kind,
            table=self._table(dataset.table) if kind_of(dataset).lists_rows else None,
            notices=dataset.notices,
            attributes=self._table(dataset.attributes) if dataset.attributes else None,
            matrix=self._matrix(dataset.matrix),
            feature_names=dataset.feature_names,
            source=self._relative(dataset.source) if dataset.source else None,
            reading=dataset.reading,
            sheets=dataset.sheets,
            reshapes=dataset.reshapes,
        )

    def prepared(self, run: Run, datasets: list[Dataset]) -> manifest.SavedPreparation:
        return manifest.SavedPreparation(
            dataset=datasets.index(run.dataset),
            settled=_settled(run),
            reasons=tuple(each.reason for each in run.prepared.plan),
            rows=self._array(run.prepared.rows),
            description=run.prepared.description,
            notices=run.prepared.notices,
        )

    def run(self, run: Run, prepared: int, note: str) -> manifest.SavedRun:
        return manifest.SavedRun(
            method=run.recipe.method.name,
            settings=values_of(run.recipe.algorithm),
            preparation=run.recipe.preparation,
            prepared=prepared,
            clustering=self._clustering(run.clustering),
            names=dict(run.names),
            edits=run.edits,
            note=note,
        )

    def _clustering(self, clustering: Clustering) -> manifest.SavedClustering:
        held = {name: getattr(clustering, name) for name in Clustering.__dataclass_fields__}
        plain = {name: held.get(name) for name in manifest.SavedClustering.model_fields}
        arrays = {name: each for name, each in held.items() if isinstance(each, np.ndarray)}
        return manifest.SavedClustering.model_validate(
            plain
            | {
                "arrays": {name: self._array(each) for name, each in arrays.items()},
                "details": {name: self._array(each) for name, each in clustering.details.items()},
            }
        )

    def _matrix(self, matrix: Any) -> manifest.Member | manifest.SavedSparse | None:
        if matrix is None or isinstance(matrix, np.ndarray):
            return None if matrix is None else self._array(matrix)
        return manifest.SavedSparse(
            shape=matrix.shape,
            data=self._array(matrix.data),
            indices=self._array(matrix.indices),
            indptr=self._array(matrix.indptr),
        )

    def _table(self, table: Table) -> manifest.SavedTable:
        description, cells = stored(table)
        name = self._next_name(".parquet")
        self._archive.writestr(name, cells, ZIP_STORED)
        return manifest.SavedTable(description=description, cells=name)

    def _array(self, values: Array) -> manifest.Member:
        name = self._next_name(".npy")
        with self._archive.open(name, "w", force_zip64=True) as member:
            np.save(member, values, allow_pickle=False)
        return name

    def _next_name(self, suffix: str) -> manifest.Member:
        self._monitor.check()
        return f"{len(self._archive.filelist)}{suffix}"

    def _relative(self, source: Path) -> str:
        try:
            return Path(os.path.relpath(source.resolve(), self._path.resolve().parent)).as_posix()
        except ValueError:  # on another drive
            return source.name


def _settled(run: Run) -> Preparation:
    choices = tuple(
        ColumnChoice(
            name=each.name,
            role=each.role,
            type=each.column.type,
            log=each.log,
            weight=each.weight,
            missing_codes=each.missing_codes,
            scaler=run.prepared.scalers.get(each.name),
        )
        for each in run.prepared.plan
    )
    return replace(run.recipe.preparation, columns=choices)
