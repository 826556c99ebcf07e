"""Opening any file, as the kind of data it holds or the kind that the user names."""

from dataclasses import replace
from pathlib import Path

from covey.core.errors import CoveyError
from covey.core.files import InputFile
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.data.dataset import Dataset
from covey.data.kinds import KINDS
from covey.data.options import ReadOptions
from covey.data.reading import TABLE_SUFFIXES
from covey.inputs.kind import kind_named
from covey.inputs.pairs import EDGE_SUFFIXES
from covey.inputs.readings import Readings

_FORMATS = [(name, each) for name in KINDS for each in kind_named(name).formats]
OPEN_SUFFIXES = (
    *TABLE_SUFFIXES,
    *EDGE_SUFFIXES,
    *(suffix for _, each in _FORMATS for suffix in each.suffixes),
)


def open_dataset(source: Path | bytes, options: ReadOptions, monitor: Monitor) -> Dataset:
    """Read a file, a folder of texts or a paste."""
    with monitor.active():
        if isinstance(source, Path) and (special := _own_format(source, options, monitor)):
            return replace(special, sources=special.sources or (InputFile.of(source),))
        readings = Readings(source, options, monitor)
        name = options.kind or next(
            each for each in reversed(KINDS) if kind_named(each).recognizes(readings)
        )
        from_table = kind_named(name).from_table
        if from_table is None:
            raise CoveyError(tr("A pasted table cannot be opened as {kind}.", kind=name))
        return from_table(readings)


def _own_format(path: Path, options: ReadOptions, monitor: Monitor) -> Dataset | None:
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    for name, each in _FORMATS:
        is_named = not each.suffixes if path.is_dir() else suffix in each.suffixes
        if is_named and each.claims(path, options):
            if options.kind not in (None, name, *each.also_as):
                raise CoveyError(
                    tr(
                        "{file} can be opened as {kind}, but not as {other}.",
                        file=path.name,
                        kind=name,
                        other=options.kind,
                    )
                )
            return each.read(path, options, monitor)
    if options.kind and (wanted := kind_named(options.kind)).from_table is None:
        return wanted.formats[0].read(path, options, monitor)
    return None
