"""Steps that get a table into shape. A new one is a module here and an entry in `STEPS`."""

from covey.data.step import ColumnParam, Step, applied, replayed
from covey.data.steps.compute import Compute
from covey.data.steps.filter import DropRows, Filter
from covey.data.steps.group import Group
from covey.data.steps.join import Join
from covey.data.steps.pivot import Pivot
from covey.data.steps.recode import Recode, Retype
from covey.data.steps.topics import Topics
from covey.data.steps.transpose import Transpose

__all__ = [
    "STEPS", "ColumnParam", "Compute", "DropRows", "Filter", "Group", "Join", "Pivot", "Recode",
    "Retype", "Step", "Topics", "Transpose", "applied", "replayed",
]  # fmt: skip

_ALL: tuple[type[Step], ...] = (
    Filter, DropRows, Retype, Compute, Recode, Topics, Join, Group, Pivot, Transpose,
)  # fmt: skip
STEPS = {each.name: each for each in _ALL}
