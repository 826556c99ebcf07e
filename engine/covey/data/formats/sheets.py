"""Choosing among the tables of a file that holds several."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from covey.core.errors import CoveyError
from covey.core.messages import tr
from covey.core.notice import Notice
from covey.core.wording import listed
from covey.data.content import Looks

_SURELY_DATA = 5000
_SURELY_NOTES = 10
_SHARE_OF_LARGEST = 0.25


def choose_sheet(
    names: Sequence[str], wanted: str | None, size_of: Callable[[str], float]
) -> tuple[str, tuple[Notice, ...]]:
    """The sheet `wanted`, by name or number; or else the first that is not much the smallest."""
    if wanted is not None:
        found = [name for name in names if name == wanted]
        found += [name for name in names if name.strip().casefold() == wanted.strip().casefold()]
        found += [name for place, name in enumerate(names, 1) if str(place) == wanted]
        if not found:
            raise CoveyError(
                tr(
                    "It has no sheet called “{wanted}”, only {names}.",
                    wanted=wanted,
                    names=listed(names, 30),
                )
            )
        return found[0], ()
    sizes: dict[str, float] = {}
    for name in names:
        sizes[name] = size_of(name)
        if sizes[name] >= _SURELY_DATA:
            break
    enough = max(sizes.values(), default=0) * _SHARE_OF_LARGEST
    if not enough:
        raise CoveyError(tr("It is empty."))
    chosen = next(name for name in sizes if sizes[name] >= enough)
    # A page of notes after the data is no rival.
    least = [0] * names.index(chosen) + [min(enough, _SURELY_NOTES)] * len(names)
    others = [
        name
        for name, size in zip(names, least, strict=False)
        if name != chosen and sizes.get(name, _SURELY_DATA) > size
    ]
    text = tr(
        "The sheet “{sheet}” was read. You can choose another: {others}.",
        sheet=chosen,
        others=listed(others, last="or"),
    )
    return chosen, (Notice(text, code="other-sheets"),) if others else ()


def with_merges_filled(rows: Iterable[list[Any]], looks: Looks) -> Iterator[list[Any]]:
    """A cell that is merged down over rows belongs to each of them."""
    starting = defaultdict(list)
    for top, bottom, column in looks.merges:
        starting[top].append((column, bottom))
    carried: dict[int, tuple[Any, int, int]] = {}
    for index, row in enumerate(rows):
        if carried and any(cell not in (None, "") for cell in row):
            carried = {column: each for column, each in carried.items() if index <= each[2]}
            for column, (value, top, _) in carried.items():
                row += [None] * (column + 1 - len(row))
                row[column] = value
                if column in looks.formats:
                    formats = looks.column(column, index + 1)
                    formats[index] = formats[top]
        for column, bottom in starting.get(index, ()):
            if column < len(row):
                carried[column] = row[column], index, bottom
        yield row
