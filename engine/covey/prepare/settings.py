"""The user's choices about preparing the data. Whatever is left unset, Covey decides."""

from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

from covey.core.messages import tr
from covey.core.params import Param
from covey.data.steps import Filter
from covey.data.table import ShownType
from covey.prepare.input_options import ImageOptions, NetworkOptions, TextOptions
from covey.prepare.scaling import Scaler

Role = Literal["use", "label", "name", "weight", "ignore"]
Scale = Literal["auto", "none", "standard", "robust", "range"]


ONE_TO_A_TABLE: tuple[Role, ...] = ("label", "name", "weight")
INPUT_SETTINGS = ("text", "network", "image")
"""The fields of a `Preparation` that have settings of their own."""


@dataclass(frozen=True)
class ColumnChoice:
    """What the user has said about one column."""

    name: str
    role: Role | None = None
    type: ShownType | None = None
    log: bool | None = None
    weight: float = 1.0
    missing_codes: tuple[float, ...] | None = None
    """Values that stand for a missing cell. `()` says that there are none."""
    scaler: Scaler | None = None
    """In a saved project: the scaling exactly as it was fitted."""
    title: str = ""
    order: tuple[str, ...] = ()
    """For the type `ordered`: the answers from low to high. Any others count as missing."""
    period: float | None = None
    """After how much the numbers wrap round, or 0. Covey judges, unless a type is given."""


@dataclass(frozen=True)
class Preparation:
    columns: tuple[ColumnChoice, ...] = ()
    scale: Annotated[
        Scale,
        Param(
            tr("Scaling"),
            tr("Puts columns on a common footing, so that large units do not decide the groups."),
            captions={
                "auto": tr("Automatic"),
                "none": tr("None"),
                "standard": tr("Standardise"),
                "robust": tr("Robust"),
                "range": tr("Range 0 to 1"),
            },
        ),
    ] = "auto"
    scale_rows: Annotated[
        Literal["none", "center", "standard"],
        Param(
            tr("Each row"),
            tr(
                "Takes away each row’s own level, or its level and its spread, to compare patterns."
            ),
            advanced=True,
            captions={
                "none": tr("As it is"),
                "center": tr("Centre"),
                "standard": tr("Standardise"),
            },
        ),
    ] = "none"
    most_variable: Annotated[
        int,
        Param(
            tr("Most variable columns"),
            tr("Cluster on this many number columns, those that vary most. 0 keeps them all."),
            minimum=0,
            advanced=True,
        ),
    ] = 0
    components: Annotated[
        int,
        Param(
            tr("Principal components"),
            tr("Cluster on this many principal components. 0 keeps the columns as they are."),
            minimum=0,
            advanced=True,
        ),
    ] = 0
    learn: Annotated[
        Literal["none", "weights", "lda"],
        Param(
            tr("Learn from labels"),
            tr("Stretches the distance along whatever tells the label column's classes apart."),
            advanced=True,
            captions={"none": tr("No"), "weights": tr("Weights"), "lda": tr("Discriminants")},
        ),
    ] = "none"
    least_filled: Annotated[
        float,
        Param(
            tr("Fewest cells"),
            tr("A row with less than this share of the cells that a full row has gets no cluster."),
            minimum=0,
            maximum=1,
            share=True,
            advanced=True,
        ),
    ] = 0.5
    metric: str | None = None
    """A key of `METRICS`; None takes the one that fits the kind of data."""
    filters: tuple[Filter, ...] = ()
    """Only rows that meet every filter are clustered."""
    left_out: tuple[int, ...] = ()
    """Rows that the user selected and left out."""
    text: TextOptions = TextOptions()
    network: NetworkOptions = NetworkOptions()
    image: ImageOptions = ImageOptions()

    def choice(self, name: str) -> ColumnChoice:
        return next((each for each in self.columns if each.name == name), ColumnChoice(name))

    def with_role(self, role: Role, *names: str) -> "Preparation":
        """A table has one label, one row name and one row weight: an earlier one makes way."""
        if role not in ONE_TO_A_TABLE:
            return self.with_columns(*names, role=role)
        earlier = [each.name for each in self.columns if each.role == role]
        return self.with_columns(*earlier, role="ignore").with_columns(*names[:1], role=role)

    def with_columns(self, *names: str, **changes: Any) -> "Preparation":
        """The same, with `changes` made to each named column's choice."""
        choices = {each.name: each for each in self.columns}
        for name in names:
            choices[name] = replace(choices.get(name, ColumnChoice(name)), **changes)
        return replace(self, columns=tuple(choices.values()))
