"""Saving over a project that another window may have saved since, and losing neither's runs."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, repeat
from pathlib import Path

import numpy as np

from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.core.params import values_of
from covey.project.contents import Project
from covey.project.loading import load_project
from covey.project.saving import save_project
from covey.runs.recipe import Run

Stamp = tuple[int, int, int] | None


@dataclass(frozen=True)
class Revision:
    """A project's file as one window last read or wrote it."""

    stamp: Stamp
    runs: frozenset[bytes]


def load_revision(path: Path, monitor: Monitor) -> tuple[Project, Revision]:
    stamp = _stamp(path)  # first: a save during the reading must count as a change
    project = load_project(path, monitor)
    return project, Revision(stamp, _digests(project.runs))


def save_revision(
    path: Path, project: Project, known: Revision | None, monitor: Monitor
) -> tuple[list[tuple[Run, str]], Revision]:
    """Save `project` with the runs that the file has gained since `known`; give those, noted."""
    gained = []
    if known and _stamp(path) not in (None, known.stamp):
        theirs, held = _changed(path, monitor), known.runs | _digests(project.runs)
        gained = [each for each in _noted(theirs) if _digest(each[0]) not in held]
        both = [*_noted(project), *gained]
        current = project.current
        project = replace(
            project,
            runs=[run for run, _ in both],
            notes=[note for _, note in both],
            current=current % len(project.runs) if project.runs and current is not None else None,
        )
    save_project(path, project, monitor)
    return gained, Revision(_stamp(path), _digests(project.runs))


def _changed(path: Path, monitor: Monitor) -> Project:
    try:
        return load_project(path, monitor)
    except CoveyError as refusal:
        message = tr(
            "{file} has been changed by another program, and was left as it is. "
            "Save your work under another name.",
            file=path.name,
        )
        raise CoveyError(message) from refusal


def _noted(project: Project) -> list[tuple[Run, str]]:
    return list(zip(project.runs, chain(project.notes, repeat("")), strict=False))


def _stamp(path: Path) -> Stamp:
    try:
        facts = path.stat()
    except OSError:
        return None
    return facts.st_ino, facts.st_mtime_ns, facts.st_size


def _digests(runs: Sequence[Run]) -> frozenset[bytes]:
    return frozenset(map(_digest, runs))


def _digest(run: Run) -> bytes:
    """Equal for two runs with the same method, settings, columns, clusters and names."""
    settings = [np.asarray(each).tolist() for each in values_of(run.recipe.algorithm).values()]
    facts = (run.recipe.method.name, settings, run.prepared.columns, sorted(run.names.items()))
    digest = hashlib.sha256(repr(facts).encode())
    digest.update(run.clustering.labels.astype(np.int32).tobytes())
    return digest.digest()
