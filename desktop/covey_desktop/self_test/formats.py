"""A small file in each format that Covey reads, and what must be found in it."""

import bz2
import gzip
import lzma
import shutil
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import networkx
import numpy as np
import polars as pl
import xlsxwriter
from PIL import Image
from PySide6.QtGui import QPainter, QPdfWriter

from covey.algorithms.catalog import method_named
from covey.core.messages import tr
from covey.core.monitor import Monitor
from covey.data.inspection import inspection
from covey.data.options import ReadOptions
from covey.inputs.image.reading import IMAGE_SUFFIXES
from covey.inputs.opening import open_dataset
from covey.runs.recipe import Recipe, run_recipe
from covey_desktop.self_test.driver import require

_ROWS = 6
_TABLE = pl.DataFrame(
    {
        "height": [1.5, 2.25, 3.0, 7.5, 8.0, 9.25],
        "width": [4.5, 3.5, 4.0, 1.25, 0.5, 1.0],
        "kind": ["low", "low", "low", "high", "high", "high"],
    }
)
_MEAN_HEIGHT = 5.25
_CSV = _TABLE.write_csv()
_ARFF_HEAD = """@relation shapes
@attribute height numeric
@attribute width numeric
@attribute kind {low,high}
@data
"""


def _text(text: str) -> Callable[[Path], object]:
    return lambda path: path.write_text(text, encoding="utf-8")


def _packed(compress: Callable[[bytes], bytes]) -> Callable[[Path], object]:
    return lambda path: path.write_bytes(compress(_CSV.encode()))


def _zipped(path: Path) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("table.csv", _CSV)


def _workbook(path: Path) -> None:
    with xlsxwriter.Workbook(path) as workbook:
        sheet = workbook.add_worksheet()
        for line, cells in enumerate([_TABLE.columns, *_TABLE.rows()]):
            sheet.write_row(line, 0, cells)


def _web_page(path: Path) -> None:
    lines = ("<tr><td>" + line.replace(",", "<td>") for line in _CSV.splitlines())
    path.write_text(f"<table>{''.join(lines)}</table>", encoding="utf-8")


def _specimen(path: Path) -> None:
    """`_TABLE` as LibreOffice, ReadStat or SciPy saved it."""
    shutil.copyfile(Path(__file__).with_name("specimens") / path.name, path)


def _network(write: Callable[[Any, Path], object]) -> Callable[[Path], object]:
    return partial(write, networkx.cycle_graph(_ROWS))


def _market(path: Path) -> None:
    head = f"%%MatrixMarket matrix coordinate real general\n{_ROWS} {2 * _ROWS} {_ROWS}\n"
    path.write_text(head + "".join(f"{n} {n} 1.5\n" for n in range(1, _ROWS + 1)), encoding="utf-8")


_TABLES: dict[str, Callable[[Path], object]] = {
    ".csv": _text(_CSV),
    ".tsv": _text(_CSV.replace(",", "\t")),
    ".txt": lambda path: path.write_text(_CSV.replace(",", ";"), encoding="utf-16"),
    ".csv.gz": _packed(gzip.compress),
    ".csv.bz2": _packed(bz2.compress),
    ".csv.xz": _packed(lzma.compress),
    ".zip": _zipped,
    ".xlsx": _workbook,
    ".xls": _specimen,
    ".ods": _specimen,
    ".parquet": _TABLE.write_parquet,
    ".json": _TABLE.write_json,
    ".jsonl": _TABLE.write_ndjson,
    ".html": _web_page,
    ".arff": _text(_ARFF_HEAD + _TABLE.write_csv(include_header=False)),
    ".sav": _specimen,
    ".zsav": _specimen,
    ".por": _specimen,
    ".dta": _specimen,
    ".sas7bdat": _specimen,
    ".xpt": _specimen,
    ".mat": _specimen,
}
FORMATS: dict[str, Callable[[Path], object]] = {
    **_TABLES,
    ".edges": _network(partial(networkx.write_edgelist, data=False)),
    ".gml": _network(networkx.write_gml),
    ".graphml": _network(networkx.write_graphml),
    ".gexf": _network(networkx.write_gexf),
    ".mtx": _market,
    **dict.fromkeys(IMAGE_SUFFIXES, lambda path: Image.new("RGB", (_ROWS, 1), "teal").save(path)),
}


def check_format(suffix: str, folder: Path) -> None:
    path = folder / f"table{suffix}"
    FORMATS[suffix](path)
    dataset = open_dataset(path, ReadOptions(), Monitor())
    require(len(dataset) == _ROWS, tr("The wrong number of rows was read."))
    if suffix in _TABLES:
        mean = inspection(dataset)["columns"][0]["mean"]
        require(np.isclose(mean, _MEAN_HEIGHT), tr("The mean is wrong: {mean}.", mean=mean))


def check_documents(folder: Path) -> None:
    """A folder with the same word as plain text, in Word and as a PDF."""
    (folder := folder / "documents").mkdir()
    (folder / "a.txt").write_text("partridge", encoding="utf-8")
    with zipfile.ZipFile(folder / "b.docx", "w") as archive:
        archive.writestr("word/document.xml", "<document><p><t>partridge</t></p></document>")
    with QPainter(page := QPdfWriter(str(folder / "c.pdf"))) as painter:
        painter.drawText(page.width() // 4, page.height() // 4, "partridge")
    table = open_dataset(folder, ReadOptions(), Monitor()).table
    texts = [each.texts(range(len(table))) for each in table.columns if each.type == "text"]
    require(texts == [["partridge"] * 3], tr("The documents were misread."))


def check_similarities(folder: Path) -> None:
    """The one kind of input that has no sample."""
    path, pairs = folder / "similarities.csv", np.arange(_ROWS) // 3
    np.savetxt(path, 0.1 + 0.7 * (pairs == pairs[:, None]) + 0.2 * np.eye(_ROWS), "%.1f", ",")
    dataset = open_dataset(path, ReadOptions(kind="similarities"), Monitor())
    run = run_recipe(dataset, Recipe(method_named("spectral").build({"k": 2})), Monitor())
    require(np.array_equal(run.labels, pairs), tr("The clusters are wrong."))
