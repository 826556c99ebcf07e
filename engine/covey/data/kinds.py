"""Every kind of input, by name. `covey.inputs.kind.InputKind` says what each declares."""

from typing import Literal, NamedTuple

from covey.core.errors import CoveyError
from covey.core.messages import tr


class KindEntry(NamedTuple):
    declaration: str
    """Where its `InputKind` is, under `covey.inputs`."""
    columns: Literal["measures", "texts", "descriptions", "pixels"]
    """What its table holds. Beside a matrix, which is what is clustered, columns only describe."""


KINDS = {
    "table": KindEntry("table:TABLE", "measures"),
    "text": KindEntry("text:TEXT", "texts"),
    "items": KindEntry("items:ITEMS", "descriptions"),
    "edges": KindEntry("network:NETWORK", "descriptions"),
    "distances": KindEntry("matrix:DISTANCES", "descriptions"),
    "similarities": KindEntry("matrix:SIMILARITIES", "descriptions"),
    "image": KindEntry("image:IMAGE", "pixels"),
}
"""A file is taken for the last kind here that recognises it."""


def kind_entry(name: str) -> KindEntry:
    if name not in KINDS:
        raise CoveyError(tr("Covey knows no kind of input called “{name}”.", name=name))
    return KINDS[name]
