"""Trees as Newick text, which phylogeny programs read."""

from collections.abc import Sequence

from covey.core.arrays import Floats
from covey.core.monitor import active_monitor

_PIECES_PER_BATCH = 4096


def newick(linkage: Floats, names: Sequence[str]) -> str:
    """The tree on one line. A branch's length is the fall in height along it."""
    rows, monitor = len(linkage) + 1, active_monitor()
    batches: list[str] = []
    pieces: list[str] = []
    # Text still to write, or a node with the height of its parent.
    pending: list[str | tuple[int, float | None]] = [";\n", (2 * rows - 2, None)]
    while pending:
        if len(pieces) >= _PIECES_PER_BATCH:
            monitor.check()
            batches.append("".join(pieces))
            pieces.clear()
        item = pending.pop()
        if isinstance(item, str):
            pieces.append(item)
            continue
        node, above = item
        left, right, height, _ = linkage[node - rows].tolist() if node >= rows else (0, 0, 0, 0)
        branch = "" if above is None else f":{above - height:.15g}"
        if node < rows:
            pieces.append(_quoted(names[node]) + branch)
        else:
            pieces.append("(")
            pending += [")" + branch, (int(right), height), ",", (int(left), height)]
    return "".join(batches + pieces)


def _quoted(name: str) -> str:
    """Newick doubles a quote inside quotes, and has no way to write a line break."""
    return "'" + " ".join(str(name).splitlines()).replace("'", "''") + "'"
