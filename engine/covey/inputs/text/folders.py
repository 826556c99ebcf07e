"""A folder of documents."""

from collections import Counter
from pathlib import Path

from covey.core.errors import CoveyError
from covey.core.files import InputFile
from covey.core.messages import tr, trn
from covey.core.monitor import Monitor
from covey.core.notice import Notice
from covey.core.wording import listed
from covey.data.columns import retyped
from covey.data.dataset import Dataset
from covey.data.options import ReadOptions
from covey.data.table import Column, Table
from covey.inputs.text.extraction import EXTRACTORS

MOST_FILES = 200_000

_HOUSEKEEPING = (".", "~$", "Thumbs.db", "desktop.ini", "__MACOSX")


def read_folder(folder: Path, options: ReadOptions, monitor: Monitor) -> Dataset:
    """One row for each document, here or below. Subfolders are taken for known groups."""
    paths, others = _files_in(folder, monitor)
    texts: dict[str, str] = {}
    refused: dict[str, str] = {}
    for done, path in enumerate(paths):
        monitor.progress(done, len(paths))
        # A name that is not valid Unicode could be neither shown nor saved.
        name = path.relative_to(folder).as_posix().encode(errors="replace").decode()
        try:
            extract = EXTRACTORS[path.suffix.lower()]
            texts[name] = extract(path, options.encoding) if path.stat().st_size else ""
        except (CoveyError, OSError) as error:
            refused[name] = str(error)
    if not texts:
        name, cause = next(iter(refused.items()))
        raise CoveyError(
            tr(
                "No file in {folder} could be read. {file}: {cause}",
                folder=folder.name,
                file=name,
                cause=cause,
            )
        )
    columns = [
        Column.of_texts("file", [*texts], "identifier"),
        Column.of_texts("text", [*texts.values()]),
    ]
    groups = [name.rpartition("/")[0] for name in texts]
    if len(set(groups)) > 1:
        columns.insert(1, retyped(Column.of_texts("group", groups), "category"))
    blank = [name for name, text in texts.items() if not text.strip()]
    table = Table(tuple(columns), _notices(others, list(refused), blank))
    source, reading = InputFile.of(folder, paths), ReadOptions("text", encoding=options.encoding)
    return Dataset(source.name, "text", table, sources=(source,), reading=reading)


def _files_in(folder: Path, monitor: Monitor) -> tuple[list[Path], Counter[str]]:
    """The documents, in order, and how many other files there are of each suffix."""
    paths, others = [], Counter[str]()
    for path in folder.rglob("*"):
        monitor.check()
        parts = path.relative_to(folder).parts
        if path.is_dir() or any(part.startswith(_HOUSEKEEPING) for part in parts):
            continue
        if path.suffix.lower() in EXTRACTORS and path.is_file():
            paths.append(path)
        else:
            others[(path.suffix.lower() or path.name).encode(errors="replace").decode()] += 1
        if len(paths) > MOST_FILES:
            raise CoveyError(
                tr(
                    "{folder} has more than {most:,} documents. Open a smaller folder, or put "
                    "the texts in one column of a table.",
                    folder=folder.name,
                    most=MOST_FILES,
                )
            )
    if not paths:
        raise CoveyError(
            tr(
                "The folder {folder} has no .txt files, PDFs or Word (.docx) files. Open a file "
                "in it instead.",
                folder=folder.name,
            )
        )
    return sorted(paths), others


def _notices(others: Counter[str], refused: list[str], blank: list[str]) -> tuple[Notice, ...]:
    notices = []
    if others:
        kinds = listed([suffix for suffix, _ in others.most_common()])
        text = trn(
            "{count} file was skipped ({kinds}): only .txt, .pdf and .docx files are read.",
            "{count} files were skipped ({kinds}): only .txt, .pdf and .docx files are read.",
            others.total(),
            kinds=kinds,
        )
        notices.append(Notice(text, code="skipped-files"))
    if refused:
        text = trn(
            "{count} file is damaged, locked or too large, and was skipped: {files}.",
            "{count} files are damaged, locked or too large, and were skipped: {files}.",
            len(refused),
            files=listed(refused),
        )
        notices.append(Notice(text, code="unreadable-files"))
    if blank:
        text = trn(
            "{count} file has no text, as a scanned page has none: {files}.",
            "{count} files have no text, as scanned pages have none: {files}.",
            len(blank),
            files=listed(blank),
        )
        notices.append(Notice(text, code="blank-files"))
    return tuple(notices)
