"""The layout of `project.json`, which docs/project-format.md describes.

Saved projects must open in every later release. A change to these models, or to the dataclasses
in them, needs a new `FORMAT` and a migration; a new field with a default does not.
"""

from typing import Any

from pydantic import BaseModel, ConfigDict, NonNegativeInt

from covey.core.clustering import Candidate, Verdict
from covey.core.notice import Notice
from covey.data.dataset import Reshape
from covey.data.options import Kind, ReadOptions
from covey.prepare.settings import Preparation

FORMAT = 1
MANIFEST = "project.json"

Member = str
"""The name of a file in the archive."""


class _Model(BaseModel):
    model_config = ConfigDict(extra="forbid", ser_json_inf_nan="strings")


class SavedTable(_Model):
    description: dict[str, Any]
    cells: Member


class SavedSparse(_Model):
    shape: tuple[NonNegativeInt, NonNegativeInt]
    data: Member
    indices: Member
    indptr: Member


class SavedDataset(_Model):
    name: str
    kind: Kind
    table: SavedTable | None
    """None for an image, whose pixels are the matrix."""
    notices: tuple[Notice, ...]
    attributes: SavedTable | None
    matrix: Member | SavedSparse | None
    feature_names: tuple[str, ...]
    source: str | None
    """Relative to the project, so that a shared project does not give away the folders above."""
    reading: ReadOptions
    sheets: tuple[str, ...]
    reshapes: tuple[Reshape, ...]


class SavedPreparation(_Model):
    dataset: NonNegativeInt
    settled: Preparation
    """With Covey's own decisions written in, so that changed defaults cannot change the result."""
    reasons: tuple[str, ...]
    rows: Member
    description: str
    notices: tuple[Notice, ...]


class SavedClustering(_Model):
    """A `Clustering`: its arrays by field name, then its other fields."""

    arrays: dict[str, Member]
    details: dict[str, Member]
    objective: float | None
    iterations: int | None
    given_names: tuple[str, ...] | None
    verdict: Verdict | None
    explanation: str
    candidates: tuple[Candidate, ...]
    chosen: dict[str, Any]
    figures: dict[str, float]
    notices: tuple[Notice, ...]


class SavedRun(_Model):
    method: str
    settings: dict[str, Any]
    preparation: Preparation
    prepared: NonNegativeInt
    clustering: SavedClustering
    names: dict[NonNegativeInt, str]
    edits: tuple[str, ...]
    note: str


class Manifest(_Model):
    format: int
    saved_by: str
    datasets: list[SavedDataset]
    """The first is the one on show."""
    preparation: Preparation
    prepared: list[SavedPreparation]
    runs: list[SavedRun]
    current: NonNegativeInt | None
    window: dict[str, Any]
