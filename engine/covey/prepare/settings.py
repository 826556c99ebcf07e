"""The user's choices about preparing the data. Whatever is left unset, Covey decides."""

from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

from covey.core.params import Param
from covey.data.table import ColumnType
from covey.prepare.input_options import ImageOptions, NetworkOptions, TextOptions
from covey.prepare.scaling import Scaler

Role = Literal["use", "label", "name", "weight", "ignore"]
Scale = Literal["auto", "none", "standard", "robust", "range"]
Comparison = Literal["=", "!=", "<", "<=", ">", ">=", "contains", "missing", "present"]

INPUT_SETTINGS = ("text", "network", "image")
"""The fields of a `Preparation` that have settings of their own."""


@dataclass(frozen=True)
class ColumnChoice:
    """What the user has said about one column."""

    name: str
    role: Role | None = None
    type: ColumnType | None = None
    log: bool | None = None
    weight: float = 1.0
    missing_codes: tuple[float, ...] | None = None
    """Values that stand for a missing cell. `()` says that there are none."""
    scaler: Scaler | None = None
    """In a saved project: the scaling exactly as it was fitted."""


@dataclass(frozen=True)
class RowFilter:
    """Only rows that meet every filter are clustered."""

    column: str
    comparison: Comparison
    value: str = ""


@dataclass(frozen=True)
class Preparation:
    columns: tuple[ColumnChoice, ...] = ()
    scale: Annotated[
        Scale,
        Param(
            "Scaling",
            "Puts columns on a common footing, so that large units do not decide the groups.",
            captions={
                "auto": "Automatic",
                "none": "None",
                "standard": "Standardise",
                "robust": "Robust",
                "range": "Range 0 to 1",
            },
        ),
    ] = "auto"
    components: Annotated[
        int,
        Param(
            "Principal components",
            "Cluster on this many principal components. 0 keeps the columns as they are.",
            minimum=0,
            advanced=True,
        ),
    ] = 0
    learn: Annotated[
        Literal["none", "weights", "lda"],
        Param(
            "Learn from labels",
            "Stretches the distance along whatever tells the label column's classes apart.",
            advanced=True,
            captions={"none": "No", "weights": "Weights", "lda": "Discriminants"},
        ),
    ] = "none"
    metric: str | None = None
    """A key of `METRICS`; None takes the one that fits the kind of data."""
    filters: tuple[RowFilter, ...] = ()
    left_out: tuple[int, ...] = ()
    """Rows that the user selected and left out."""
    text: TextOptions = TextOptions()
    network: NetworkOptions = NetworkOptions()
    image: ImageOptions = ImageOptions()

    def choice(self, name: str) -> ColumnChoice:
        return next((each for each in self.columns if each.name == name), ColumnChoice(name))

    def with_columns(self, *names: str, **changes: Any) -> "Preparation":
        """The same, with `changes` made to each named column's choice."""
        choices = {each.name: each for each in self.columns}
        for name in names:
            choices[name] = replace(choices.get(name, ColumnChoice(name)), **changes)
        return replace(self, columns=tuple(choices.values()))
