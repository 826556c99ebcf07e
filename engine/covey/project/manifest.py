"""The parts of `project.json`, which docs/project-format.md describes.

Saved projects must open in every later release. A change to these classes, or to the dataclasses
in them, needs a new `FORMAT` and a migration; a new field with a default does not.
"""

from dataclasses import dataclass, field
from typing import Any

from covey.core.arrays import Ints
from covey.core.notice import Notice
from covey.data.dataset import Dataset
from covey.prepare.prepared import PlannedColumn
from covey.prepare.settings import Preparation

MANIFEST = "project.json"

REBUILT = ("dataset", "recipe", "prepared", "numbering", "reopened")
"""The fields of a `Run` that are not saved as they are. Every other one is."""


@dataclass(frozen=True)
class SavedPreparation:
    """It has either `fitted` and `plan`, or `settled` and `reasons` to prepare again from."""

    dataset: Dataset
    rows: Ints
    description: str
    notices: tuple[Notice, ...]
    fitted: tuple[str, dict[str, Any]] | None = None
    """A key of `InputKind.fitted`, and that class's fields."""
    plan: tuple[PlannedColumn, ...] = ()
    stored: dict[str, Any] = field(default_factory=dict)
    settled: Preparation | None = None
    """With Covey's own decisions written in, so that changed defaults cannot change the result."""
    reasons: tuple[str, ...] = ()
