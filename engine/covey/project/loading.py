"""Reading a project, which may be damaged."""

import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, get_type_hints
from zipfile import BadZipFile, ZipFile

import numpy as np
import polars as pl
from pydantic import ValidationError

from covey.algorithms.catalog import CATALOG
from covey.core.errors import CoveyError
from covey.core.files import InputFile
from covey.core.memory import require_memory
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.core.version import __version__
from covey.data.dataset import Dataset
from covey.data.limits import MOST_COLUMNS
from covey.inputs.kind import kind_of
from covey.inputs.pipeline import restored
from covey.prepare.prepared import Fitted, Prepared
from covey.prepare.settings import Preparation
from covey.project.checks import require_consistent, require_restorable, require_roster
from covey.project.contents import Placing, Project
from covey.project.manifest import MANIFEST, REBUILT, SavedPreparation
from covey.project.migrations import FORMAT, migrated
from covey.project.reader import Reader, UnknownPart, json_in, validated
from covey.runs.movers import Roster
from covey.runs.recipe import Recipe, Run, prepare_for

_SIGNS_OF_DAMAGE = (
    BadZipFile, zlib.error, ArithmeticError, AssertionError, AttributeError, EOFError, LookupError,
    MemoryError, OSError, RuntimeError, TypeError, ValueError, pl.exceptions.PolarsError,
)  # fmt: skip


class _Refusal(CoveyError):
    """A reason, other than damage, why a project cannot be opened."""


def load_project(path: Path, monitor: Monitor) -> Project:
    """The project as it was saved. Results are read, not computed again."""
    with _opened(path, monitor) as contents:
        return contents.project()


def load_for_placing(path: Path, monitor: Monitor) -> Placing:
    """Only the run on show and, if that is very large, only a part of it."""
    with _opened(path, monitor) as contents:
        return contents.placing()


@contextmanager
def _opened(path: Path, monitor: Monitor) -> Iterator["_Contents"]:
    monitor.stage(tr("Opening the project"))
    try:
        file = path.open("rb")
    except OSError as error:
        raise CoveyError(
            tr("{file} could not be opened: {cause}.", file=path.name, cause=error.strerror)
        ) from error
    newer = False
    try:
        with file, monitor.active(), ZipFile(file) as archive:
            manifest = json_in(archive, MANIFEST)
            if manifest["format"] > FORMAT:
                raise UnknownPart
            newer = _release(manifest["saved_by"]) > _release(__version__)
            yield _Contents(archive, manifest, path, monitor)
    except _Refusal:
        raise
    except (UnknownPart, *_SIGNS_OF_DAMAGE) as error:
        if newer or _is_unknown(error):
            message = tr("{file} was saved by a newer Covey. Update to open it.", file=path.name)
        else:
            message = tr(
                "{file} is damaged, or is not a Covey project. It has not been changed; try "
                "another copy of it.",
                file=path.name,
            )
        raise CoveyError(message) from error


def _release(text: str) -> list[int]:
    return [int(each) for each in re.findall(r"[0-9]{1,9}", text)[:3]]


def _is_unknown(error: Exception) -> bool:
    if isinstance(error, ValidationError):
        listed = error.errors() if error.error_count() <= MOST_COLUMNS else []
        return {each["type"] for each in listed} == {"unexpected_keyword_argument"}
    return isinstance(error, UnknownPart)


class _Contents:
    def __init__(
        self, archive: ZipFile, manifest: dict[str, Any], path: Path, monitor: Monitor
    ) -> None:
        unpacked = sum(each.file_size for each in archive.infolist())
        try:
            job = tr("Opening {file}", file=path.name)
            require_memory(2 * unpacked, job, tr("Close other programs."))
        except CoveyError as error:
            raise _Refusal(str(error)) from None
        self._manifest = migrated(manifest, path.resolve().parent)
        self._reader = Reader(archive, self._manifest, path.resolve().parent)
        self._path, self._monitor = path, monitor
        self._ready: dict[int, tuple[Dataset, Prepared]] = {}

    def project(self) -> Project:
        saved = self._manifest
        runs = [self._run(each, saved["prepared"][each["prepared"]]) for each in saved["runs"]]
        current: int | None = validated(int | None, saved["current"])
        if current is not None and not 0 <= current < len(runs):
            raise ValueError("the run on show is not among the runs")
        return Project(
            self._read(Dataset, saved["dataset"]),
            self._read(Preparation, saved["preparation"]),
            runs,
            current,
            validated(list[str], [each["note"] for each in saved["runs"]]),
            self._read(dict[str, Any], saved["window"]),
        )

    def placing(self) -> Placing:
        saved = self._manifest
        sources = self._read(tuple[InputFile, ...], saved["sources"])
        if part := saved["placing"]:
            run, roster = (
                self._run(part["run"], part["prepared"]),
                self._read(Roster, part["roster"]),
            )
            require_roster(roster, run.clustering.clusters)
            return Placing(run, roster, sources)
        if not saved["runs"]:
            return Placing(None, None, sources)
        shown = saved["runs"][-1 if saved["current"] is None else saved["current"]]
        return Placing(self._run(shown, saved["prepared"][shown["prepared"]]), None, sources)

    def _read(self, kind: Any, saved: Any) -> Any:
        return validated(kind, self._reader.value(saved))

    def _run(self, saved: dict[str, Any], preparing: dict[str, Any]) -> Run:
        held = {name: each for name, each in saved.items() if name not in ("prepared", "note")}
        method, settings, types = held.pop("method"), held.pop("settings"), get_type_hints(Run)
        preparation = self._read(Preparation, held.pop("preparation"))
        if method not in CATALOG or not held.keys() <= types.keys() - REBUILT:
            raise UnknownPart
        recipe = Recipe(CATALOG[method].build(self._reader.value(settings)), preparation)
        if (index := id(preparing)) not in self._ready:
            stored = self._read(SavedPreparation, preparing)
            self._ready[index] = stored.dataset, self._prepared(stored, recipe)
        dataset, prepared = self._ready[index]
        held = {name: self._read(types[name], each) for name, each in held.items()}
        for clustering in filter(None, (held["clustering"], held.get("unedited"))):
            require_consistent(clustering, len(prepared.space))
        numbering = np.arange(held["clustering"].clusters, dtype=np.int32)
        return Run(dataset, recipe, prepared, numbering=numbering, reopened=True, **held)

    def _prepared(self, saved: SavedPreparation, recipe: Recipe) -> Prepared:
        try:
            prepared = self._restored(saved) if saved.fitted else self._made_again(saved, recipe)
        except CoveyError as error:
            raise _Refusal(
                tr("{file} could not be opened. {cause}", file=self._path.name, cause=error)
            ) from error
        if not np.array_equal(prepared.rows, saved.rows):
            raise ValueError("the data does not give the rows that were clustered")
        return replace(prepared, description=saved.description, notices=saved.notices)

    def _restored(self, saved: SavedPreparation) -> Prepared:
        require_restorable(saved)
        (key, held), known = saved.fitted or ("", {}), kind_of(saved.dataset, saved.plan).fitted
        if key not in known:
            raise UnknownPart
        fitted: Fitted = validated(known[key], held)
        return restored(fitted, saved.dataset, saved.plan, saved.rows, saved.stored, self._monitor)

    def _made_again(self, saved: SavedPreparation, recipe: Recipe) -> Prepared:
        settled = Recipe(recipe.algorithm, validated(Preparation, saved.settled))
        prepared = prepare_for(saved.dataset, settled, self._monitor)
        reasons = zip(prepared.plan, saved.reasons, strict=True)
        return replace(prepared, plan=tuple(replace(each, reason=why) for each, why in reasons))
