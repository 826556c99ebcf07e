"""Every kind of input, by name. `covey.inputs.kind.InputKind` says what each declares."""

from typing import Literal, NamedTuple

from covey.core.errors import CoveyError
from covey.core.messages import tr


class KindEntry(NamedTuple):
    declaration: str
    """Where its `InputKind` is, under `covey.inputs`."""
    columns: Literal["measures", "texts", "descriptions", "pixels"]
    """What its table holds. Beside a matrix, which is what is clustered, columns only describe."""
    title: str


KINDS = {
    "table": KindEntry("table:TABLE", "measures", tr("Table")),
    "text": KindEntry("text:TEXT", "texts", tr("Text")),
    "items": KindEntry("items:ITEMS", "descriptions", tr("Items")),
    "edges": KindEntry("network:NETWORK", "descriptions", tr("Network")),
    "distances": KindEntry("matrix:DISTANCES", "descriptions", tr("Distances")),
    "similarities": KindEntry("matrix:SIMILARITIES", "descriptions", tr("Similarities")),
    "image": KindEntry("image:IMAGE", "pixels", tr("Image")),
}
"""A file is taken for the last kind here that recognises it."""


def kind_entry(name: str) -> KindEntry:
    if name not in KINDS:
        raise CoveyError(tr("Covey knows no kind of input called “{name}”.", name=name))
    return KINDS[name]
